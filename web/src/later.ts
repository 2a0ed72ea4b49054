// What the first result does not need, and so must not share the network with.

import { effect } from "@preact/signals";
import { failure, latest } from "./compiler/results";
import { fetchTools } from "./editor/toolbox";
import { ExampleList } from "./header/ExamplesMenu";
import { keepForOffline } from "./offline";

/** What can be seen or used comes once the result is painted, and the offline copy after that. */
const VISIBLE_AFTER_MS = 250;
const OFFLINE_AFTER_MS = 1000;

export function fetchTheRestLater(): void {
  // On a later visit, everything is in the offline copy.
  if (navigator.serviceWorker?.controller) {
    fetchVisibleParts();
    void keepForOffline();
    return;
  }
  const stopWaiting = effect(() => {
    if (!latest.value && !failure.value) return;
    stopWaiting();
    setTimeout(fetchVisibleParts, VISIBLE_AFTER_MS);
    setTimeout(keepForOffline, OFFLINE_AFTER_MS);
  });
}

function fetchVisibleParts(): void {
  // Without the fonts, their stand-ins stay.
  import("./styles/fonts.css").catch(() => {});
  fetchTools();
  ExampleList.fetch();
}
