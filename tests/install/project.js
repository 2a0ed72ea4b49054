// A user's project, outside the checkout.

import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after } from "node:test";

export const PROGRAM = "func twice(x) { y = x + x; return y }";

/** A module that leaves the assembly for `PROGRAM` in `asm`. */
export const MAIN_JOB = `
  import { compile, init } from "phiground";
  await init();
  const { asm } = compile(${JSON.stringify(PROGRAM)});`;

export class Project {
  folder = mkdtempSync(join(tmpdir(), "phiground-"));

  constructor() {
    after(() => rmSync(this.folder, { recursive: true }));
    this.write("package.json", '{ "type": "module" }');
  }

  write(name, text) {
    writeFileSync(join(this.folder, name), text);
  }

  /** Runs a program in the project, and returns what it prints. */
  run(program, ...args) {
    return execFileSync(program, args, { cwd: this.folder, encoding: "utf8", stdio: "pipe" });
  }

  install(source) {
    this.run("npm", "install", "--no-audit", "--no-fund", source);
  }

  assemblyFromNode() {
    this.write("job.js", `${MAIN_JOB}\nconsole.log(asm);`);
    return this.run("node", "job.js");
  }
}
