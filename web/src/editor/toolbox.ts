// Loads tools.ts on demand, so that the first result does not wait for its code.

import { signal } from "@preact/signals";
import { onRetry, tryAgain } from "../network/retry";
import { complain, notice } from "../notice";
import type { Follower } from "./mount";

const NO_TOOLS = "The editor's undo, search and underlines could not be loaded.";

/** The editors' commands, search and underlines, or null until their code has arrived. */
export const tools = signal<typeof import("./tools") | null>(null);

let hasFailed = false;

export function fetchTools(): void {
  import("./tools").then(
    (loaded) => {
      tools.value = loaded;
      if (notice.peek()?.message === NO_TOOLS) notice.value = null;
    },
    () => {
      hasFailed = true;
      complain(NO_TOOLS, { action: { label: "Try again", run: tryAgain } });
    },
  );
}

onRetry(() => hasFailed && fetchTools());

/** Returns a follower that is made from the tools, and does nothing until they have arrived. */
export function toolFollower(make: (loaded: typeof import("./tools")) => Follower): Follower {
  let follower: Follower | undefined;
  return (view) => {
    follower ??= tools.value ? make(tools.value) : undefined;
    follower?.(view);
  };
}
