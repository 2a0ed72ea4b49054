import { readFile } from "node:fs/promises";
import instantiate from "../pkg/phiground.js";

export * from "./api.js";

/** Loads the WebAssembly module. Await it once, before any other call. */
export async function init(): Promise<void> {
  // Node cannot fetch a file: URL.
  await instantiate({ module_or_path: readFile(new URL("../pkg/phiground_bg.wasm", import.meta.url)) });
}
