// Keeps the site for use offline. A visit asks the host for the page first, so it gets a new release with no
// reload. A tab that stays open goes on with its own release, whose files are kept until every tab has closed.

import { PrecacheController } from "workbox-precaching";

declare const self: ServiceWorkerGlobalScope;

/** How long a visit waits for the host before it takes the stored page. */
const HOST_TIMEOUT_MS = 1500;

const PAGE = "index.html";
const { scope } = self.registration;

const release = new PrecacheController();
// The build puts the list of the release's files here.
release.addToCacheList(self.__WB_MANIFEST);

self.addEventListener("install", (event) => {
  void release.install(event);
  void self.skipWaiting();
});

// The first visit may need the lesson's code after the network has gone.
self.addEventListener("activate", (event) => event.waitUntil(self.clients.claim()));

self.addEventListener("fetch", (event) => {
  const { method, mode, url } = event.request;
  if (method !== "GET" || !url.startsWith(scope)) return;
  // The query is left out, since `?embed` is the same page.
  const path = url.slice(scope.length).replace(/[?#].*/, "") || PAGE;

  if (path === PAGE && mode === "navigate") {
    event.respondWith(newestPage(event.request));
    event.waitUntil(removeEarlierReleases(event));
  } else if (path.startsWith("assets/") || release.getCacheKeyForURL(path)) {
    event.respondWith(storedFile(path).then((stored) => stored ?? fetch(event.request)));
  }
  // Any other address may be another page that lives beside this one.
});

async function newestPage(request: Request): Promise<Response> {
  const fromHost = fetch(request, { cache: "no-cache" });
  const timeout = new Promise<undefined>((resolve) => setTimeout(resolve, HOST_TIMEOUT_MS));
  const answer = await Promise.race([fromHost, timeout]).catch(() => undefined);
  return answer?.ok ? answer : ((await storedFile(PAGE)) ?? fromHost);
}

/** An asset's name holds the hash of its content, so an earlier release's is found under its plain address. */
function storedFile(path: string): Promise<Response | undefined> {
  return caches.match(release.getCacheKeyForURL(path) ?? scope + path, { ignoreVary: true });
}

async function removeEarlierReleases(visit: FetchEvent): Promise<void> {
  const tabs = await self.clients.matchAll({ type: "window" });
  const isOnlyTab = tabs.every(({ id }) => id === visit.resultingClientId);
  // Workbox removes every file that is not of this release, and so would remove those of a later one too.
  const { installing, waiting } = self.registration;
  if (isOnlyTab && !installing && !waiting) await release.activate(visit);
}
