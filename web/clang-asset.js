// A Vite plugin that ships clang as one gzipped archive, in the folder `clang` of the site, beside its licences.
// The page imports the archive's address and size from "virtual:clang-asset".

import { createHash } from "node:crypto";
import {
  copyFileSync,
  createReadStream,
  existsSync,
  mkdirSync,
  readFileSync,
  renameSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { gzipSync } from "node:zlib";
import { createTar, parseTar } from "nanotar";

const ID = "virtual:clang-asset";
const FOLDER = "clang";

const BINDINGS = createRequire(import.meta.url).resolve("@yowasp/clang");
const PACKAGE_FILES = dirname(BINDINGS);
const MODULES = ["llvm.core.wasm", "llvm.core2.wasm", "llvm.core3.wasm", "llvm.core4.wasm"];

/** The headers that belong to the compiler. The package's others are for WASI, C++ or vector instructions. */
const FREESTANDING_HEADER =
  /^include\/(float|iso646|limits|std(align|arg|atomic|bool|ckdint|def|int|noreturn)|__(float|stdarg|stddef)_\w+)\.h$/;

/** The name depends only on what the archive holds, so a browser's copy outlives a release with the same clang. */
function archiveName() {
  const { version } = JSON.parse(readFileSync(join(PACKAGE_FILES, "../package.json"), "utf8"));
  const hash = createHash("sha256").update(`${version} ${MODULES} ${FREESTANDING_HEADER}`).digest("hex");
  // Some hosts label a `.gz` file as encoded, and the browser then unpacks it. Every host leaves a `.bin` alone.
  return `clang-${hash.slice(0, 8)}.bin`;
}

export function clangAsset() {
  const name = archiveName();
  let archive;
  return {
    name: "clang-asset",
    config: () => ({
      optimizeDeps: { exclude: ["@yowasp/clang"] },
      worker: { plugins: () => [{ name: "clang-bindings", transform: detachFromFiles }] },
    }),
    configResolved({ cacheDir }) {
      archive = join(cacheDir, name);
    },
    transform: detachFromFiles,
    resolveId: (id) => (id === ID ? `\0${ID}` : null),
    load(id) {
      if (id !== `\0${ID}`) return null;
      // Compressing takes longer than the rest of the site's build, so the archive is kept between builds.
      if (!existsSync(archive)) writeArchive(archive);
      return `export const path = "${FOLDER}/${name}";
        export const licencesPath = "${FOLDER}/LICENSES.txt";
        export const size = ${statSync(archive).size};`;
    },
    writeBundle({ dir }) {
      mkdirSync(join(dir, FOLDER), { recursive: true });
      copyFileSync(archive, join(dir, FOLDER, name));
      writeFileSync(join(dir, FOLDER, "LICENSES.txt"), licences());
    },
    configureServer({ middlewares }) {
      middlewares.use(`/${FOLDER}/${name}`, (_, response) => createReadStream(archive).pipe(response));
      middlewares.use(`/${FOLDER}/LICENSES.txt`, (_, response) => response.end(licences()));
    },
  };
}

function writeArchive(path) {
  const modules = MODULES.map((name) => ({ name, data: readFileSync(join(PACKAGE_FILES, name)) }));
  const headers = parseTar(readFileSync(join(PACKAGE_FILES, "llvm-resources.tar")))
    .filter(({ name }) => FREESTANDING_HEADER.test(name))
    .map(({ name, data }) => ({ name: name.replace("include/", ""), data }));
  const tar = createTar([...modules, ...headers], { attrs: { mtime: 0 } });

  // A build that is interrupted must not leave half an archive for the next one.
  const unfinished = `${path}.${process.pid}`;
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(unfinished, gzipSync(tar));
  renameSync(unfinished, path);
}

function licences() {
  const files = ["./clang-notice.txt", "../LICENSE"];
  return files.map((file) => readFileSync(new URL(file, import.meta.url), "utf8")).join("\n");
}

/**
 * The package's bindings name their files by `import.meta.url`, and Vite would copy all 104 MB of those into the
 * site. With another base they are plain addresses, which src/c/clang/archive.ts answers.
 */
const detachFromFiles = {
  filter: { id: /@yowasp\/clang\/gen\/bundle\.js/ },
  handler: (code) =>
    code.replaceAll("import.meta.url", '"clang:/"').replaceAll('import("node:fs/promises")', "undefined"),
};
