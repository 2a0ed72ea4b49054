import { effect, signal, untracked } from "@preact/signals";
import { Play } from "lucide-preact";
import { draft } from "../document/autosave";
import { opened, options, view } from "../document/state";

export const RUN_BUTTON_ID = "run-button";

/** Whether the Run panel is open. */
export const isOpen = signal(false);

/** The Run panel's tab: "Before and after" the passes, or "Check your SSA". */
export const mode = signal<"passes" | "compare">("passes");

let lastDocument = opened.peek();
effect(() => {
  const isNewDocument = opened.value !== lastDocument;
  lastDocument = opened.value;
  // Another view takes the panel's place. Closing the panel also stops whatever it is running.
  if (view.value !== "playground") isOpen.value = false;
  else if (isNewDocument && untracked(isLinkWithAnswer)) {
    mode.value = "compare";
    isOpen.value = true;
  }
});

function isLinkWithAnswer(): boolean {
  return !draft.value && Boolean(options.value.candidate?.trim());
}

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
