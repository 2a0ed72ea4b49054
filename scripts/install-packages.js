// Installs the npm packages, unless they are newer than the lock file.

import { statSync } from "node:fs";
import { join } from "node:path";
import { root, run } from "./shell.js";

/** @param {string} file */
const modified = (file) => statSync(join(root, file), { throwIfNoEntry: false })?.mtimeMs ?? 0;

if (modified("node_modules/.package-lock.json") < modified("package-lock.json")) {
  // Our own `prepare` would build the package, which is for the caller to do.
  run("npm", "ci", "--include=dev", "--ignore-scripts");
}
