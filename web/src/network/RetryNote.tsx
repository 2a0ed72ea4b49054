import type { ComponentChildren } from "preact";
import { tryAgain } from "./retry";

/** Tells of a failure that another try may mend. */
export function RetryNote({ children }: { children: ComponentChildren }) {
  return (
    <p class="pane-note">
      {children} <TryAgain />
    </p>
  );
}

export function TryAgain() {
  return (
    <button type="button" class="button more" onClick={tryAgain}>
      Try again
    </button>
  );
}
