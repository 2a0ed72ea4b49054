import { expose, transfer } from "comlink";
import { compile, init, type Options, passes } from "phiground";

// Started by the first request, so that a failure to load becomes that request's error.
let ready: Promise<void> | undefined;

function loaded(): Promise<void> {
  ready ??= init();
  return ready;
}

const api = {
  async compile(text: string, options: Options) {
    await loaded();
    const start = performance.now();
    const compilation = compile(text, options);
    const milliseconds = performance.now() - start;

    const maps = Object.values(compilation.maps);
    const buffers = maps.flatMap(({ ops, values, changed }) => [ops.buffer, values.buffer, changed.buffer]);
    return transfer({ compilation, milliseconds }, buffers);
  },

  async passes() {
    await loaded();
    return passes();
  },
};

export type WorkerApi = typeof api;

expose(api);
