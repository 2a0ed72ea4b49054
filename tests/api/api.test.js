import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { homedir } from "node:os";
import { resolve } from "node:path";
import { test } from "node:test";
import { compile, init, passes } from "phiground";
import { example } from "./examples.js";

await init();

const diamond = example("diamond");

test("promotes by default", () => {
  const { language, ir, asm, verifier, codegen } = compile(diamond);
  assert.equal(language, "mlir");
  assert.match(ir, /\^join\(%gap_1: i32\)/);
  assert.doesNotMatch(ir, /memref/);
  assert.match(asm, /^distance:/m);
  assert.equal(codegen.memoryAccesses, 0);
  assert.deepEqual(verifier.diagnostics, []);
  assert.deepEqual(
    verifier.stages.map(({ name, ok }) => [name, ok]),
    [
      ["input", true],
      ["sroa", true],
      ["mem2reg", true],
    ],
  );
});

test("an empty list of passes leaves the loads and stores", () => {
  const { ir, codegen } = compile(diamond, { passes: [] });
  assert.match(ir, /memref\.load %gap/);
  // The back end copies the short join block into both arms, so each arm has one store and one load.
  assert.equal(codegen.memoryAccesses, 4);
});

test("prints Intel syntax and the generic form", () => {
  const { ir, asm } = compile(diamond, { syntax: "intel", emit: "generic" });
  assert.match(asm, /\.intel_syntax/);
  assert.match(ir, /"arith\.subi"\(/);
});

test("an option that is undefined takes its default", () => {
  assert.deepEqual(
    compile(diamond, { passes: undefined, syntax: undefined, emit: undefined }),
    compile(diamond),
  );
});

test("gives a verdict for each slot", () => {
  const text = example("escape");
  const [input, scale] = compile(text).verifier.slots;
  assert.deepEqual(
    [input.name, input.outcome, scale.name, scale.outcome],
    ["%input", "kept", "%scale", "promoted"],
  );
  assert.match(text.split("\n")[input.blocker.line - 1], /call @read/);
});

test("bad IR is a result", () => {
  const text = example("dominance-error");
  const { ir, asm, verifier } = compile(text);
  assert.deepEqual([verifier.ok, ir, asm], [false, "", ""]);
  const [error] = verifier.diagnostics;
  assert.equal(error.severity, "error");
  assert.deepEqual([error.line, text.slice(error.from, error.to).includes("%negated")], [15, true]);
  assert.match(error.notes.map(({ message }) => message).join("\n"), /\^keep/);
});

test("a fault that LLVM would refuse is tolerated and named, and is an error under strict", () => {
  const text = "define void @f() {\n  call void @undeclared()\n  ret void\n}";
  const { ok, diagnostics, toleratedFaults } = compile(text).verifier;
  assert.equal(ok, true);
  assert.deepEqual(
    toleratedFaults.map(({ line, refusedBy }) => [line, refusedBy]),
    [[2, "LLVM 22"]],
  );
  assert.deepEqual(diagnostics, toleratedFaults);

  const strict = compile(text, { strict: true }).verifier;
  assert.deepEqual([strict.ok, strict.diagnostics[0].severity], [false, "error"]);
});

test("an unknown pass is a result", () => {
  const { verifier } = compile(diamond, { passes: ["mem3reg"] });
  assert.equal(verifier.ok, false);
  assert.match(verifier.diagnostics[0].message, /mem3reg/);
});

test("arguments of the wrong type throw, and do no harm", () => {
  assert.throws(() => compile(diamond, { syntax: "motorola" }), /motorola/);
  assert.throws(() => compile(42), TypeError);
  assert.equal(compile(diamond).verifier.ok, true);
});

test("positions count UTF-16 units", () => {
  const text = '// φ 😀\nfunc.func @f() -> i32 attributes {s = "é😀"} { return %missing : i32 }';
  const [{ from, to, line, column }] = compile(text).verifier.diagnostics;
  assert.equal(text.slice(from, to), "%missing");
  assert.deepEqual([line, column], [2, text.split("\n")[1].indexOf("%missing") + 1]);
});

test("text nested far too deep is refused, and the instance lives on", () => {
  const nested = (depth) =>
    `func.func @f(%c: i1) {\n${"scf.if %c {\n".repeat(depth)}${"}\n".repeat(depth)}return\n}`;
  assert.equal(compile(nested(100_000)).verifier.ok, false);
  assert.equal(compile(nested(500)).verifier.ok, true);
});

test("every listed pass has a summary and runs", () => {
  assert.ok(passes().some(({ name }) => name === "mem2reg"));
  for (const { name, summary, steps } of passes()) {
    assert.notEqual(summary, "");
    const { verifier } = compile(example("iter-args"), { passes: [name] });
    assert.equal(verifier.ok, true);
    const stages = verifier.stages.slice(1).map((stage) => stage.name);
    assert.deepEqual(stages, steps.length > 0 ? steps : [name]);
  }
});

test("the wasm names no folder of the machine that built it", () => {
  const root = resolve(import.meta.dirname, "../..");
  const wasm = readFileSync(`${root}/crates/wasm/pkg/phiground_bg.wasm`);
  for (const folder of [`${root}/crates`, `${homedir()}/.`])
    assert.equal(wasm.includes(folder), false, folder);
});
