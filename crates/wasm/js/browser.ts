import { load } from "./instance.js";

export * from "./api.js";

/**
 * Loads the WebAssembly module. Await it before any other call. Calling it again does no harm.
 * A page with several workers can compile the module once and pass it here, and then nothing is fetched.
 */
export function init(module?: WebAssembly.Module): Promise<void> {
  return load(module instanceof WebAssembly.Module ? async () => module : undefined);
}
