import { expose, transfer } from "comlink";
import { compare, compile, functions, type Options, passes, type RunOptions, run } from "phiground";
import { loaded } from "./loaded";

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

  async functions(text: string) {
    await loaded();
    return functions(text);
  },

  async run(text: string, options: RunOptions) {
    await loaded();
    return run(text, options);
  },

  async compare(original: string, candidate: string) {
    await loaded();
    return compare(original, candidate);
  },

  async passes() {
    await loaded();
    return passes();
  },
};

export type WorkerApi = typeof api;

expose(api);
