// The page's examples, as inputs for tests.

import { readdirSync, readFileSync } from "node:fs";

const folder = new URL("../../web/src/examples/", import.meta.url);

const files = new Map(
  readdirSync(folder)
    .filter((file) => /\.(mlir|ll|tac)$/.test(file))
    .map((file) => [file.replace(/\.\w+$/, ""), file]),
);

export const exampleIds = [...files.keys()];

export const example = (id) => readFileSync(new URL(files.get(id), folder), "utf8");
