// The mode says whether the page is shown whole, for a presentation, or embedded in another page. The mode belongs
// to the window and not to the document, so the URL's query holds it.

import { effect, signal } from "@preact/signals";

const MODES = ["present", "embed"] as const;

export type Mode = "page" | (typeof MODES)[number];

const modeOfAddress = (): Mode =>
  MODES.find((name) => new URL(location.href).searchParams.has(name)) ?? "page";

export const mode = signal(modeOfAddress());

addEventListener("popstate", () => {
  mode.value = modeOfAddress();
});

effect(() => {
  document.documentElement.dataset.mode = mode.value;
});

export function switchMode(chosen: Mode): void {
  history.replaceState(history.state, "", inMode(location.href, chosen));
  mode.value = chosen;
}

export function inMode(address: string, chosen: Mode): string {
  const url = new URL(address);
  url.search = chosen === "page" ? "" : chosen;
  return url.href;
}
