import { signal } from "@preact/signals";
import type { ComponentType } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { RetryNote } from "../network/RetryNote";
import { onRetry, tryAgain } from "../network/retry";
import { NOT_LOADED } from "../wording";

/** A component whose code is fetched when it is first shown, or before that by its `fetch`. */
export function lazy<Props extends object>(load: () => Promise<ComponentType<Props>>) {
  const Loaded = signal<ComponentType<Props> | null>(null);
  const hasFailed = signal(false);

  function fetch(): void {
    hasFailed.value = false;
    load().then(
      (component) => (Loaded.value = component),
      () => (hasFailed.value = true),
    );
  }

  onRetry(() => hasFailed.peek() && fetch());

  function Lazy(props: Props) {
    // Showing the component again counts as a retry, which also fetches a style sheet that was lost.
    useLayoutEffect(() => (hasFailed.peek() ? tryAgain() : fetch()), []);
    if (Loaded.value) return <Loaded.value {...props} />;
    return (
      <div class="awaited" ref={bringIntoView}>
        {hasFailed.value ? <RetryNote>{NOT_LOADED}</RetryNote> : <p class="pane-note late">Loading…</p>}
      </div>
    );
  }
  return Object.assign(Lazy, { fetch });
}

/** On a phone, the Run panel opens below the screen. */
function bringIntoView(note: HTMLElement | null): void {
  note?.scrollIntoView({ block: "nearest" });
}
