import { readFile } from "node:fs/promises";
import { load } from "./instance.js";

export * from "./api.js";

/** Loads the WebAssembly module. Await it before any other call. Calling it again does no harm. */
export function init(module?: WebAssembly.Module): Promise<void> {
  if (module instanceof WebAssembly.Module) return load(async () => module);
  // Node cannot fetch a file: URL.
  return load(() => readFile(new URL("../pkg/phiground_bg.wasm", import.meta.url)));
}
