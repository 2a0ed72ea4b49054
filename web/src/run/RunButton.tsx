import { signal } from "@preact/signals";
import { Play } from "lucide-preact";
import { view } from "../document/state";

export const RUN_BUTTON_ID = "run-button";

/** Whether the Run panel is open. */
export const isOpen = signal(false);

// Another view takes the panel's place, and so ends what it runs.
view.subscribe(() => (isOpen.value = false));

export function RunButton() {
  return (
    <button
      type="button"
      id={RUN_BUTTON_ID}
      class="button run-toggle"
      aria-expanded={isOpen.value}
      onClick={() => (isOpen.value = !isOpen.value)}
    >
      <Play />
      Run
    </button>
  );
}
