import { signal } from "@preact/signals";
import type { ComponentType } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { NOT_LOADED } from "../wording";

/** A component whose code is fetched when it is first shown, or before that by its `fetch`. */
export function lazy<Props extends object>(load: () => Promise<ComponentType<Props>>) {
  const Loaded = signal<ComponentType<Props> | null>(null);
  const note = signal("Loading…");

  function fetch(): void {
    load().then(
      (component) => (Loaded.value = component),
      () => (note.value = NOT_LOADED),
    );
  }

  function Lazy(props: Props) {
    useLayoutEffect(fetch, []);
    return Loaded.value ? <Loaded.value {...props} /> : <p class="pane-note late">{note.value}</p>;
  }
  return Object.assign(Lazy, { fetch });
}
