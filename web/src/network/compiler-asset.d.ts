/** The gzipped WebAssembly module. web/compiler-asset.js makes it. */
declare module "virtual:compiler-asset" {
  export const url: string;
  /** The size of the file in bytes, which not every host sends. */
  export const size: number;
}
