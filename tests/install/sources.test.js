// Each of these installations builds from nothing, which takes minutes. An installation from git sees only what is
// committed.

import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { root } from "../../scripts/shell.js";
import { PROGRAM, Project } from "./project.js";

const repository = pathToFileURL(root).href;
// How cargo finds the sources is what matters here, and a debug build takes a fraction of the time.
const CARGO_OPTIONS = ["--locked", "--debug"];

test("npm installs from a git URL", () => {
  const project = new Project();
  project.install(`git+${repository}`);
  assert.match(project.assemblyFromNode(), /^twice:/m);
});

for (const [name, source] of [
  ["a path", ["--path", join(root, "crates/cli")]],
  ["a git URL", ["--git", repository, "phiground-cli"]],
]) {
  test(`cargo installs from ${name}`, () => {
    const project = new Project();
    project.run("cargo", "install", ...source, ...CARGO_OPTIONS, "--root", project.folder);
    project.write("twice.tac", PROGRAM);
    assert.match(project.run(join(project.folder, "bin/phiground"), "asm", "twice.tac"), /^twice:/m);
  });
}
