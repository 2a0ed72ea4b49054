// Runs clang on one file of C, in a file system that exists only in memory.

import "./archive";
import { commands, Exit, type Tree } from "@yowasp/clang";
import { expose } from "comlink";
import type { Diagnostic } from "phiground";
import { SOURCE_FILE } from "../positions";
import { withAdvice } from "./advice";
import { files, unpack } from "./archive";
import { readDiagnostics } from "./diagnostics";

const ARGUMENTS = [
  ...["--target=x86_64-linux-gnu", "-O0", "-g", "-S", "-emit-llvm", "-fno-discard-value-names", "-Wall"],
  // At -O0 clang would mark each function `optnone`, which asks that no pass touch it.
  ...["-Xclang", "-disable-O0-optnone"],
  ...["-nostdinc", "-isystem", "/include"],
  // Each diagnostic is then one line, with its place in the text as it is, whatever `#line` says.
  ...["-fno-caret-diagnostics", "-fdiagnostics-print-source-range-info"],
  ...["-Xclang", "-fno-diagnostics-use-presumed-location"],
  ...["-o", "-", SOURCE_FILE],
];

/** Our own headers, which declare what the interpreter's C library has. */
const LIBRARY_HEADERS = import.meta.glob<string>("./*.h", {
  base: "./include",
  query: "?raw",
  import: "default",
  eager: true,
});

/** The text of each header that a program can include, by name. */
const headers: Record<string, string> = {};

export interface ClangOutput {
  /** The LLVM IR, or undefined if the C has errors. */
  ir: string | undefined;
  diagnostics: Diagnostic[];
}

const api = {
  /** The page calls this first. The answer is false if the archive is damaged. */
  async load(archive: Blob): Promise<boolean> {
    try {
      await unpack(archive);
    } catch {
      return false;
    }
    for (const [path, content] of Object.entries(LIBRARY_HEADERS)) headers[path.replace("./", "")] = content;
    for (const [name, bytes] of files)
      if (name.endsWith(".h")) headers[name] = new TextDecoder().decode(bytes);
    // With no arguments, the bindings only compile their modules.
    await commands.clang(undefined, undefined, { fetchProgress() {} });
    files.clear();
    return true;
  },

  async compile(source: string): Promise<ClangOutput> {
    const stdout = new Capture();
    const stderr = new Capture();
    const tree: Tree = { [SOURCE_FILE]: source, include: headers };
    let hasSucceeded = true;
    try {
      await commands.clang(ARGUMENTS, tree, { stdout: stdout.write, stderr: stderr.write });
    } catch (error) {
      if (!(error instanceof Exit)) throw error;
      hasSucceeded = false;
    }

    const diagnostics = readDiagnostics(stderr.text, source).map((each) => withAdvice(each, headers));
    if (!hasSucceeded && !diagnostics.some(({ severity }) => severity === "error"))
      throw new Error(stderr.text.trim() || "it gave no reason");
    return { ir: hasSucceeded ? stdout.text : undefined, diagnostics };
  },
};

/** Collects what clang writes to one stream. */
class Capture {
  text = "";
  #decoder = new TextDecoder();

  write = (bytes: Uint8Array | null): void => {
    if (bytes) this.text += this.#decoder.decode(bytes, { stream: true });
  };
}

export type ClangApi = typeof api;

expose(api);
