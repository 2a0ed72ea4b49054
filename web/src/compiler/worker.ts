import { expose, transfer } from "comlink";
import { compile, type Options, passes } from "phiground";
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

  async passes() {
    await loaded();
    return passes();
  },
};

export type WorkerApi = typeof api;

expose(api);
