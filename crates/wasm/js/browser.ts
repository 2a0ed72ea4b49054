import instantiate from "../pkg/phiground.js";

export * from "./api.js";

/** Loads the WebAssembly module. Await it once, before any other call. */
export async function init(): Promise<void> {
  await instantiate();
}
