// Times the WebAssembly build against the native build on one thread.

import { input } from "./inputs.js";
import { showSize, showTime, time, timeCommands } from "./measure.js";
import { call, nativeCompile, phiground } from "./tools.js";

/** Imports the npm package. The import comes late, since the package may have only just been built. */
export async function loadPackage() {
  const api = await import("phiground");
  await api.init();
  return api;
}

/** `secondsOf(text)` times `compile` in the host. `asm` does less: no IR text, no report and no source maps. */
export async function* overNative(host, secondsOf) {
  const oneThread = ["env", "RAYON_NUM_THREADS=1"];
  for (const source of ["mlir", "stb"].map(input)) {
    const native = Number(call([...oneThread, nativeCompile, source.path]).stdout);
    const [asm] = timeCommands([[...oneThread, phiground, "asm", source.path]], 1);
    const seconds = await secondsOf(source.text);
    const row = (peer, peerSeconds) => ({
      name: `compile() in ${host} over ${peer}: ${source.name}`,
      value: seconds / peerSeconds,
      unit: "x",
      detail: `${showTime(seconds)} against ${showTime(peerSeconds)}, for ${showSize(source)}`,
    });
    yield { ...row("native", native), atMost: 2 };
    yield row("asm", asm);
  }
}

export async function* node() {
  const { compile } = await loadPackage();
  yield* overNative("Node", (text) => time([() => compile(text)], 2)[0]);
}
