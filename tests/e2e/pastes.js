// Real compilers' output for the sources in `pastes`, and a page that is driven round it.

import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { brotliDecompressSync } from "node:zlib";
import { expect } from "./playground.js";

const pathOf = (name) => fileURLToPath(new URL(`pastes/${name}`, import.meta.url));
const unpacked = (name) => brotliDecompressSync(readFileSync(pathOf(`${name}.ll.br`))).toString();

/** C++ with neither names nor debug information. */
export const cpp = () => unpacked("shop");

/** C++ with names and debug information, of more than 20,000 lines. */
export const cppWithDebugInfo = () => unpacked("shop-g");

export function rust() {
  const flags = ["--crate-type=lib", "--emit=llvm-ir=-", pathOf("words.rs")];
  return execFileSync("rustc", flags, { encoding: "utf8", maxBuffer: 2 ** 25 });
}

/** Opens the page, pastes `text` over the first example, and waits for its functions. */
export async function paste(app, text) {
  await app.open();
  await app.page.evaluate((pasted) => navigator.clipboard.writeText(pasted), text);
  await app.editor.press("ControlOrMeta+a");
  await app.editor.press("ControlOrMeta+v");
  await expect(app.functionButton).toBeVisible();
}

/** The verdict on the slot whose name is `name`, as the input spells it. */
export function verdictOn(app, name) {
  return app.report
    .locator(".slot")
    .filter({ has: app.page.locator(".slot-heading").getByText(name, { exact: true }) });
}
