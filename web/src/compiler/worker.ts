import { expose, transfer } from "comlink";
import { compare, functions, init, type Options, type RunOptions, run } from "phiground";
import { withCompiler } from "./starter";

const api = {
  async compile(text: string, options: Options) {
    const { compilation, milliseconds } = await withCompiler(({ compile }) => {
      const start = performance.now();
      return { compilation: compile(text, options), milliseconds: performance.now() - start };
    });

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

  passes() {
    return withCompiler(({ passes }) => passes());
  },
};

export type WorkerApi = typeof api;

expose(api);
