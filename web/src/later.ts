// Fetches the parts of the page that the first result does not need. They wait for that result, so that they do not
// compete with the compiler's download.

import { effect } from "@preact/signals";
import { failure, latest } from "./compiler/results";
import { fetchTools } from "./editor/toolbox";
import { FunctionBar } from "./functions/lazy";
import { DraftList } from "./header/DraftsMenu";
import { ExampleList } from "./header/ExamplesMenu";
import { fetchLinks } from "./header/share";
import { PipelineEditor } from "./pipeline/PassesMenu";
import { AllDiagnostics, Excerpt, Refusals, SlotFilter } from "./report/lazy";
import { VirtualList } from "./ui/List";

/**
 * The delays after the first result: the fonts, the editors' tools, the menus and the lists come first, and then the offline
 * copy.
 */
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
  // If the fonts fail to arrive, the fallback fonts stay.
  import("./styles/fonts.css").catch(() => {});
  fetchTools();
  // Sharing asks for this code again, and reports a failure then.
  fetchLinks().catch(() => {});
  const menus = [ExampleList, DraftList, PipelineEditor, FunctionBar];
  const ofReport = [AllDiagnostics, Excerpt, Refusals, SlotFilter, VirtualList];
  for (const part of [...menus, ...ofReport]) part.fetch();
}

/** If the code fails to arrive, the page still works online. */
async function keepForOffline(): Promise<void> {
  const offline = await import("./offline").catch(() => undefined);
  await offline?.keepForOffline();
}
