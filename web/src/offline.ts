// The page's side of the offline copy, which web/service-worker keeps. Nothing here reloads a tab unasked.

import { mode } from "./mode";
import { siteNotice } from "./notice";

/**
 * The elements of this page's head. They identify this release, since they name its files by the hashes of their
 * content.
 */
const ownHead = [...document.head.children].map((element) => element.cloneNode(true));

/** Registers the service worker that stores the whole site, and announces the offline copy or a new release. */
export async function keepForOffline(): Promise<void> {
  const workers = navigator.serviceWorker;
  if (!workers || import.meta.env.DEV) return;
  let hasCopy = workers.controller !== null;

  // A worker takes over once it has stored every file of its release.
  workers.addEventListener("controllerchange", async () => {
    const isFirstCopy = !hasCopy;
    hasCopy = true;
    const isOutdated = !(await isStoredRelease());
    // A lecture, or someone else's course notes, is no place for news of the site.
    if (mode.value !== "page") return;
    if (isOutdated) {
      const action = { label: "Reload", run: () => location.reload() };
      siteNotice.value = { kind: "offer", message: "A new release is ready.", action };
    } else if (isFirstCopy) {
      siteNotice.value = {
        kind: "info",
        message: "The offline copy is ready: this page now works with no network.",
      };
    }
  });
  // Where the browser refuses a service worker, the page still works online.
  await workers.register("./sw.js").catch(() => {});
}

/** Whether this page is of the release that the service worker has stored. */
async function isStoredRelease(): Promise<boolean> {
  const html = await (await fetch("./index.html")).text();
  const { head } = new DOMParser().parseFromString(html, "text/html");
  return [...head.children].every((element) => ownHead.some((own) => own.isEqualNode(element)));
}
