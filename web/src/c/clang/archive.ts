// Holds clang's files in the worker, and hands them to the bindings of @yowasp/clang.
//
// The bindings can only fetch their files, and they take hold of `fetch` as they load. This module replaces the
// worker's `fetch`, and so it must be imported before them.

import { parseTarGzip } from "nanotar";

/** The WebAssembly modules and the freestanding headers, by name. */
export const files = new Map<string, Uint8Array>();

/** Fills `files`, or rejects if the archive is damaged. */
export async function unpack(archive: Blob): Promise<void> {
  for (const { name, data } of await parseTarGzip(await archive.arrayBuffer()))
    if (data) files.set(name, data);
}

// The bindings also ask for an archive of WASI's headers and libraries, and get an empty one.
globalThis.fetch = async (address) => {
  const name = String(address).replace("clang:/", "");
  const bytes = files.get(name) ?? new Uint8Array();
  return new Response(bytes as Uint8Array<ArrayBuffer>, { headers: { "content-type": "application/wasm" } });
};
