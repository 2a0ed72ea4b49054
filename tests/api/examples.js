// The page's examples, as inputs for tests.

import { readdirSync, readFileSync } from "node:fs";

const folder = new URL("../../web/src/examples/", import.meta.url);

export const exampleIds = readdirSync(folder)
  .filter((file) => file.endsWith(".mlir"))
  .map((file) => file.replace(".mlir", ""));

export const example = (id) => readFileSync(new URL(`${id}.mlir`, folder), "utf8");
