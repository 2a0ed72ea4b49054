import { expose, transfer } from "comlink";
import { compare, compile, functions, init, type Options, passes, type RunOptions, run } from "phiground";

const api = {
  load: init,

  async compile(text: string, options: Options) {
    await init();
    const start = performance.now();
    const compilation = compile(text, options);
    const milliseconds = performance.now() - start;

    const maps = Object.values(compilation.maps);
    const buffers = maps.flatMap(({ ops, values, changed }) => [ops.buffer, values.buffer, changed.buffer]);
    return transfer({ compilation, milliseconds }, buffers);
  },

  async functions(text: string) {
    await init();
    return functions(text);
  },

  async run(text: string, options: RunOptions) {
    await init();
    return run(text, options);
  },

  async compare(original: string, candidate: string) {
    await init();
    return compare(original, candidate);
  },

  async passes() {
    await init();
    return passes();
  },
};

export type WorkerApi = typeof api;

expose(api);
