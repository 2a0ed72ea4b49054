// One lost connection fails several parts of the page, so any "Try again" button retries all that has failed.

import { signal } from "@preact/signals";

/** The time without any data after which the page reports a download as stalled. */
export const STALLED_AFTER_MS = 10_000;

/** The number of times that a retry has been asked for. */
export const retries = signal(0);

export function tryAgain(): void {
  retries.value += 1;
}

/** Calls `listener` at each later retry, until the returned function is called. */
export function onRetry(listener: () => void): () => void {
  const before = retries.peek();
  return retries.subscribe((count) => count > before && listener());
}

addEventListener("online", tryAgain);

// Vite adds the style sheet of a lazy chunk only once, even if the sheet does not arrive.
addEventListener(
  "error",
  ({ target }) => {
    if (!(target instanceof HTMLLinkElement) || target.rel !== "stylesheet") return;
    const stopListening = onRetry(() => {
      stopListening();
      target.replaceWith(target.cloneNode());
    });
  },
  { capture: true },
);
