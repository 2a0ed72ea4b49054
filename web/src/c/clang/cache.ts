// Keeps clang in the browser's cache storage, apart from the offline copy, so that it is downloaded once.
//
// The cache also takes the worker's script. The service worker looks for assets in every cache, and so a
// visitor who has clang can use it with no network.

import { path } from "virtual:clang-asset";
import workerUrl from "./clang-worker?worker&url";

/** Several copies of the site may share an origin, and each clears out only its own cache. */
const CACHE_NAME = `phiground-clang ${new URL(".", location.href)}`;

/** Undefined if the archive is not there, or if the browser has no cache storage, as on a plain HTTP site. */
export async function cachedArchive(): Promise<Blob | undefined> {
  try {
    return await (await caches.match(path, { cacheName: CACHE_NAME }))?.blob();
  } catch {
    return undefined;
  }
}

/** Stores the archive in place of any earlier clang, and tells whether the browser took it. */
export async function keepArchive(archive: Blob): Promise<boolean> {
  try {
    const cache = await caches.open(CACHE_NAME);
    const wanted = [path, workerUrl].map((address) => new URL(address, location.href).href);
    for (const request of await cache.keys()) if (!wanted.includes(request.url)) await cache.delete(request);
    if (!(await cache.match(path))) await cache.put(path, new Response(archive));
    // Without the script, the archive still spares the next visit its download.
    if (!(await cache.match(workerUrl))) await cache.add(workerUrl).catch(() => {});
    return true;
  } catch {
    return false;
  }
}

export async function forgetArchive(): Promise<void> {
  await globalThis.caches?.delete(CACHE_NAME).catch(() => {});
}
