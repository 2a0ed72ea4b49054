// The keys that step through a lesson, wherever the focus is.

import { useEffect } from "preact/hooks";
import { view } from "../document/state";
import { mode, switchMode } from "../mode";
import { choose, chosen } from "./pointing";
import { goToStep, jumpPhase, lastStep, stepBy, togglePlaying } from "./stepping";

// A presenter's clicker sends PageDown and PageUp.
const STEPPING: Partial<Record<string, () => void>> = {
  ArrowRight: () => stepBy(1),
  ArrowLeft: () => stepBy(-1),
  PageDown: () => stepBy(1),
  PageUp: () => stepBy(-1),
  "Shift+ArrowRight": () => jumpPhase(1),
  "Shift+ArrowLeft": () => jumpPhase(-1),
  Home: () => goToStep(0),
  End: () => goToStep(lastStep()),
  " ": togglePlaying,
};

export function useLessonKeys(): void {
  useEffect(() => {
    const unmounted = new AbortController();
    // After a click on a control, the arrows still step. A control that was reached by Tab keeps its own keys.
    let cameByPointer = !document.activeElement?.matches(":focus-visible");
    addEventListener("pointerdown", () => (cameByPointer = true), {
      signal: unmounted.signal,
      capture: true,
    });
    addEventListener("keydown", onKeyDown, { signal: unmounted.signal });

    function onKeyDown(event: KeyboardEvent) {
      const { key, target } = event;
      if (key === "Tab") cameByPointer = false;
      if (event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
      if (document.querySelector(":popover-open") || !(target instanceof Element)) return;
      if (target.closest(".cm-editor, .notice")) return;
      if (key === "Escape") return backOut();

      const ownsKey = key === " " ? "button, input:not([type=range]), select, a" : "[type=radio], select";
      const action = STEPPING[event.shiftKey ? `Shift+${key}` : key];
      if (!action || view.value !== "lesson" || (!cameByPointer && target.matches(ownsKey))) return;
      event.preventDefault();
      action();
    }
    return () => unmounted.abort();
  }, []);
}

function backOut(): void {
  if (chosen.value !== null) choose(null);
  else if (mode.value === "present") switchMode("page");
}
