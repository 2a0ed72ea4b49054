import { load } from "./instance.js";

export * from "./api.js";

/** Loads the WebAssembly module. Await it before any other call. Calling it again does no harm. */
export function init(): Promise<void> {
  return load();
}
