import { Play } from "lucide-preact";
import { changeOptions } from "../document/session";
import { options } from "../document/state";
import { isOpen } from "./state";

export const RUN_BUTTON_ID = "run-button";

function toggle() {
  if (options.value.view !== "playground") changeOptions({ view: "playground" });
  isOpen.value = !isOpen.value;
}

export function RunButton() {
  return (
    <button
      type="button"
      id={RUN_BUTTON_ID}
      class="button run-toggle"
      aria-expanded={isOpen.value}
      onClick={toggle}
    >
      <Play />
      Run
    </button>
  );
}
