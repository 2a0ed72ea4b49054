// The web worker that runs the compiler off the page's thread. client.ts holds the page's side.

import { expose, transfer } from "comlink";
import { compile, init, type Options, passes } from "phiground";

const api = {
  /** Instantiates the WebAssembly module. The page calls `load` before any other method. */
  load: init,

  compile(text: string, options: Options) {
    const start = performance.now();
    const compilation = compile(text, options);
    const milliseconds = performance.now() - start;

    const maps = [compilation.maps.input, compilation.maps.ir, compilation.maps.asm];
    const buffers = maps.flatMap(({ ops, values, changed }) => [ops.buffer, values.buffer, changed.buffer]);
    return transfer({ compilation, milliseconds }, buffers);
  },

  passes() {
    return passes();
  },
};

export type WorkerApi = typeof api;

expose(api);
