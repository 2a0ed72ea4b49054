import { fingerprint } from "../c/state";
import adce from "./adce.tac?raw";
import array from "./array.mlir?raw";
import clangLoop from "./clang-loop.ll?raw";
import clangStruct from "./clang-struct.ll?raw";
import deadValues from "./dead-values.mlir?raw";
import diamond from "./diamond.mlir?raw";
import dominanceError from "./dominance-error.mlir?raw";
import escaping from "./escape.mlir?raw";
import { type Example, firstExample } from "./first";
import fromC from "./from-c.c?raw";
import fromCIr from "./from-c.ll?raw";
import gvn from "./gvn.tac?raw";
import inline from "./inline.mlir?raw";
import irreducible from "./irreducible.mlir?raw";
import iterArgs from "./iter-args.mlir?raw";
import licm from "./licm.tac?raw";
import loopConstants from "./loop-constants.mlir?raw";
import mergeIfs from "./merge-ifs.mlir?raw";
import outOfSsa from "./out-of-ssa.tac?raw";
import rustcOption from "./rustc-option.ll?raw";
import sccp from "./sccp.tac?raw";
import simplifycfg from "./simplifycfg.ll?raw";
import straightLine from "./straight-line.mlir?raw";
import strict from "./strict.mlir?raw";
import swap from "./swap.mlir?raw";
import unwritten from "./unwritten.mlir?raw";
import whileLoop from "./while.mlir?raw";

export const examples: Example[] = [
  {
    id: "straight-line",
    title: "Straight line",
    summary: "Each load becomes the value last stored",
    text: straightLine,
  },
  {
    id: "diamond",
    title: "Diamond",
    summary: "Two stores meet in one merge",
    text: diamond,
  },
  firstExample,
  {
    id: "iter-args",
    title: "Structured for and if",
    summary: "Merges as iter_args and results",
    text: iterArgs,
  },
  {
    id: "while",
    title: "Structured while",
    summary: "Two slots carried, and one that needs no merge",
    text: whileLoop,
  },
  {
    id: "swap",
    title: "Swap",
    summary: "Merges that read each other, and the moves they cost",
    text: swap,
  },
  {
    id: "irreducible",
    title: "Irreducible loop",
    summary: "A cycle with two entries",
    text: irreducible,
  },
  {
    id: "array",
    title: "Array split by sroa",
    summary: "One slot for each element, then promotion",
    text: array,
  },
  {
    id: "escape",
    title: "Escaping address",
    summary: "A call keeps a slot in memory",
    text: escaping,
  },
  {
    id: "unwritten",
    title: "Read before write",
    summary: "Poison on the path that has no store",
    text: unwritten,
  },
  {
    id: "from-c",
    title: "Start from C",
    summary: "Edit the C, and follow its lines and variables",
    text: fromCIr,
    options: { c: fromC, compiled: { c: fingerprint(fromC), ir: fingerprint(fromCIr) } },
  },
  {
    id: "clang-loop",
    title: "C loop, from clang",
    summary: "LLVM IR in, LLVM IR with phis out",
    text: clangLoop,
  },
  {
    id: "clang-struct",
    title: "C struct, from clang",
    summary: "A struct is split, and an out-parameter stays",
    text: clangStruct,
  },
  {
    id: "rustc-option",
    title: "Rust Option, from rustc",
    summary: "Byte arrays are split at their accesses",
    text: rustcOption,
  },
  {
    id: "strict",
    title: "Strict promotion",
    summary: "What choir-mem2reg takes and what it leaves",
    text: strict,
    options: { passes: ["choir-mem2reg"] },
  },
  {
    id: "inline",
    title: "Inlining",
    summary: "A slot that escapes into a call is freed once the call is gone",
    text: inline,
    options: { passes: ["inline", "mem2reg"] },
  },
  {
    id: "sccp",
    title: "Constant propagation",
    summary: "A constant survives a loop, since the branch that changes it never runs",
    text: sccp,
    options: { passes: ["mem2reg", "sccp"] },
  },
  {
    id: "gvn",
    title: "Value numbering",
    summary: "Commuted operands, identities and equal φs",
    text: gvn,
    options: { passes: ["mem2reg", "gvn"] },
  },
  {
    id: "licm",
    title: "Loop invariants",
    summary: "A product leaves the loop, and a division that may trap cannot",
    text: licm,
    options: { passes: ["mem2reg", "licm"] },
  },
  {
    id: "adce",
    title: "Aggressive dead code",
    summary: "A branch that decides nothing, and a value that feeds only itself",
    text: adce,
    options: { passes: ["mem2reg", "adce"] },
  },
  {
    id: "simplifycfg",
    title: "Simplifying the graph",
    summary: "Seven blocks become one, and a diamond a select",
    text: simplifycfg,
    options: { passes: ["simplifycfg"] },
  },
  {
    id: "out-of-ssa",
    title: "Leaving SSA form",
    summary: "The swap and the lost copy",
    text: outOfSsa,
    options: { passes: ["out-of-ssa"] },
  },
  {
    id: "dead-values",
    title: "Dead values",
    summary: "An unused result takes a loop value and an argument with it",
    text: deadValues,
    options: { passes: ["remove-dead-values"] },
  },
  {
    id: "merge-ifs",
    title: "Merging ifs",
    summary: "Two ifs become one, and a store keeps the third apart",
    text: mergeIfs,
    options: { passes: ["mem2reg", "merge-ifs"] },
  },
  {
    id: "loop-constants",
    title: "Loop constants",
    summary: "A wide constant gets its register before the loop",
    text: loopConstants,
  },
  {
    id: "dominance-error",
    title: "Dominance error",
    summary: "A use that its definition does not dominate",
    text: dominanceError,
  },
];
