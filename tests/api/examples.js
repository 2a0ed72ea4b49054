// The page's examples, as inputs for tests.

import { readdirSync, readFileSync } from "node:fs";

export const [exampleIds, example] = programsIn("examples");
export const [guidedIds, guided] = programsIn("guide");

/** The ids of a folder's programs, and a function that reads one. */
function programsIn(name) {
  const folder = new URL(`../../web/src/${name}/`, import.meta.url);
  const files = new Map(
    readdirSync(folder)
      .filter((file) => /\.(mlir|ll|tac)$/.test(file))
      .map((file) => [file.replace(/\.\w+$/, ""), file]),
  );
  return [[...files.keys()], (id) => readFileSync(new URL(files.get(id), folder), "utf8")];
}
