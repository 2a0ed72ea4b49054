// A Vite plugin that ships the compiler's WebAssembly module gzipped, since many hosts compress no such file.
// The page imports the asset's address and size from "virtual:compiler-asset".

import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";

const ID = "virtual:compiler-asset";
const MODULE = new URL("../crates/wasm/pkg/phiground_bg.wasm", import.meta.url);

/** Some hosts label a `.gz` file as encoded, and the browser then unpacks it. Every host leaves a `.bin` alone. */
const FILE_NAME = "compiler.bin";

export function compilerAsset() {
  let folder;
  return {
    name: "compiler-asset",
    enforce: "post",
    configResolved({ cacheDir }) {
      folder = cacheDir;
    },
    resolveId: (id) => (id === ID ? `\0${ID}` : null),
    load(id) {
      if (id !== `\0${ID}`) return null;
      const gzipped = gzipSync(readFileSync(MODULE), { level: 9 });
      const path = join(folder, FILE_NAME);
      mkdirSync(folder, { recursive: true });
      writeFileSync(path, gzipped);
      return `export { default as url } from ${JSON.stringify(`${path}?url`)};
        export const size = ${gzipped.length};`;
    },
    // The package names its own `.wasm` file as a default that the page never uses. The offline copy would fetch it.
    generateBundle(_, bundle) {
      for (const name of Object.keys(bundle)) if (name.endsWith(".wasm")) delete bundle[name];
    },
  };
}
