/** The gzipped archive of clang. web/clang-asset.js makes it. */
declare module "virtual:clang-asset" {
  /** The archive's address, relative to the page. */
  export const path: string;
  export const licencesPath: string;
  /** The size of the archive in bytes, which not every host sends. */
  export const size: number;
}
