// Runs the examples in README.md and docs/. docs/testing.md says how each kind of block is checked.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { copyFileSync, mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { after, test } from "node:test";
import { root } from "../../scripts/shell.js";

/** The files that the docs' commands name, and the programs that stand for them. */
const FILES = {
  "file.ll": "web/src/examples/clang-loop.ll",
  "program.mlir": "web/src/examples/merge-ifs.mlir",
  "sum.ll": "tests/docs/fib.ll",
  "program.ll": "tests/docs/fib.ll",
  "fib.ll": "tests/docs/fib.ll",
  "my-ssa.ll": "tests/docs/fib.ll",
};

const scratch = mkdtempSync(join(tmpdir(), "phiground-docs-"));
for (const [name, source] of Object.entries(FILES)) copyFileSync(join(root, source), join(scratch, name));
after(() => rmSync(scratch, { recursive: true }));

const env = { ...process.env, PATH: join(root, "target/debug") + delimiter + process.env.PATH };

function shell(command, { cwd = root, input } = {}) {
  return execFileSync("sh", ["-ec", command], { cwd, input, env, encoding: "utf8", stdio: "pipe" });
}

/** Checks a block of IR. `following` is the rest of the page, which may say what the block becomes. */
function checkIr(code, following) {
  const [, command, wanted] = following.match(/^\s*becomes, with `(.+)`:\s*```\w+\n([\s\S]*?)^```/m) ?? [];
  if (following.trimStart().startsWith("becomes"))
    assert.equal(shell(`${command} -`, { input: code }), wanted);
  else shell("phiground opt --verify-diagnostics -", { input: code });
}

const CHECKS = {
  mlir: checkIr,
  llvm: checkIr,
  tac: checkIr,

  sh(code) {
    for (const command of code.match(/^phiground .*/gm)) shell(command, { cwd: scratch });
  },

  console(code) {
    for (const session of code.split(/^\$ /m).slice(1)) {
      const [command, ...lines] = session.split("\n");
      assert.equal(shell(command), lines.join("\n"));
    }
  },

  js(code) {
    const wanted = [...code.matchAll(/console\.log\(.*; \/\/ (.*\n)/g)].map(([, line]) => line);
    assert.equal(shell("node --input-type=module", { input: code }), wanted.join(""));
  },
};

const pages = readdirSync(join(root, "docs")).filter((file) => file.endsWith(".md"));
for (const page of ["README.md", ...pages.map((file) => `docs/${file}`)]) {
  const text = readFileSync(join(root, page), "utf8");
  for (const { 0: block, 1: language, 2: code, index } of text.matchAll(/^```(\w*)\n([\s\S]*?)^```$/gm)) {
    const runsOurCommand = language !== "sh" || /^phiground /m.test(code);
    if (language in CHECKS && runsOurCommand)
      test(`${page}:${text.slice(0, index).split("\n").length}`, () => {
        CHECKS[language](code, text.slice(index + block.length));
      });
  }
}
