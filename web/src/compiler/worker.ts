import { expose, transfer } from "comlink";
import { compile, init, type Options, passes } from "phiground";

const ready = init();

const api = {
  async compile(text: string, options: Options) {
    await ready;
    const start = performance.now();
    const compilation = compile(text, options);
    const milliseconds = performance.now() - start;

    const maps = Object.values(compilation.maps);
    const buffers = maps.flatMap(({ ops, values, changed }) => [ops.buffer, values.buffer, changed.buffer]);
    return transfer({ compilation, milliseconds }, buffers);
  },

  async passes() {
    await ready;
    return passes();
  },
};

export type WorkerApi = typeof api;

expose(api);
