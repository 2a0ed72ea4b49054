// The WebAssembly build against the native one on one thread.

import { input } from "./inputs.js";
import { showSize, showTime, time, timeCommands } from "./measure.js";
import { phiground } from "./tools.js";

/** The npm package. It is imported late, since it may have only just been built. */
export async function loadPackage() {
  const api = await import("phiground");
  await api.init();
  return api;
}

/**
 * `secondsOf(text)` times `compile` in the host. The native side is `asm`, which does less: `compile` also
 * prints the IR, words the report and makes three source maps.
 */
export async function* overNative(host, secondsOf) {
  for (const source of ["mlir", "stb"].map(input)) {
    const [native] = timeCommands([["env", "RAYON_NUM_THREADS=1", phiground, "asm", source.path]], 1);
    const seconds = await secondsOf(source.text);
    const detail = `${showTime(seconds)} against ${showTime(native)}, for ${showSize(source)}`;
    const name = `compile() in ${host} over native: ${source.name}`;
    yield { name, value: seconds / native, unit: "x", atMost: 2, detail };
  }
}

export async function* node() {
  const { compile } = await loadPackage();
  yield* overNative("Node", (text) => time([() => compile(text)], 2)[0]);
}
