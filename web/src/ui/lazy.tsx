import { signal } from "@preact/signals";
import type { ComponentType } from "preact";
import { useEffect, useLayoutEffect, useState } from "preact/hooks";
import { RetryNote } from "../network/RetryNote";
import { onRetry, STALLED_AFTER_MS, tryAgain } from "../network/retry";
import { NOT_LOADED } from "../wording";

/**
 * A component whose code is fetched when it is first shown, or before that by its `fetch`. Until then a note stands in
 * for it. The page should scroll to that note only if the user has asked for the component.
 */
export function lazy<Props extends object>(
  load: () => Promise<ComponentType<Props>>,
  { scrollsToNote = true } = {},
) {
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
      <div class="awaited" ref={scrollsToNote ? bringIntoView : undefined}>
        {hasFailed.value ? <RetryNote>{NOT_LOADED}</RetryNote> : <Loading />}
      </div>
    );
  }
  return Object.assign(Lazy, { fetch });
}

/**
 * Stands in for a component that is loading. When the wait is long it offers a reload, since a second import would
 * only join the one that hangs.
 */
function Loading() {
  const [isOverdue, setOverdue] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setOverdue(true), STALLED_AFTER_MS);
    return () => clearTimeout(timer);
  }, []);

  if (!isOverdue) return <p class="pane-note late">Loading…</p>;
  return (
    <p class="pane-note">
      This part of the page has still not arrived.{" "}
      <button type="button" class="button more" onClick={() => location.reload()}>
        Reload the page
      </button>
    </p>
  );
}

/** Scrolls to the placeholder, since on a phone the Run panel opens below the screen. */
function bringIntoView(note: HTMLElement | null): void {
  note?.scrollIntoView({ block: "nearest" });
}
