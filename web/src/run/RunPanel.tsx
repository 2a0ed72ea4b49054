import { X } from "lucide-preact";
import { useEffect, useId, useLayoutEffect, useRef } from "preact/hooks";
import { IconButton } from "../ui/IconButton";
import { Segments } from "../ui/Segments";
import { BeforeAndAfter } from "./BeforeAndAfter";
import { Compare } from "./Compare";
import { RUN_BUTTON_ID } from "./RunButton";
import { isOpen, isStale, mode } from "./state";

export function RunPanel() {
  return isOpen.value ? <OpenPanel /> : null;
}

function hide() {
  isOpen.value = false;
}

function OpenPanel() {
  const titleId = useId();
  const panel = useRef<HTMLElement>(null);
  // On a phone this also brings the panel into view.
  useEffect(() => panel.current?.focus(), []);
  // Another view takes the panel's place, and so ends what it runs.
  useLayoutEffect(() => hide, []);

  function close() {
    hide();
    document.getElementById(RUN_BUTTON_ID)?.focus();
  }

  return (
    <section
      class="pane run-panel"
      aria-labelledby={titleId}
      tabIndex={-1}
      ref={panel}
      data-outdated={isStale.value || undefined}
    >
      <div class="pane-header">
        <h2 id={titleId}>Run</h2>
        <Segments
          label="What to run"
          segments={[
            { value: "passes", label: "Before and after" },
            { value: "compare", label: "Check your SSA" },
          ]}
          chosen={mode.value}
          onChoose={(chosen) => (mode.value = chosen)}
        />
        {isStale.value && (
          <span class="badge warning" title="Something has changed since this ran.">
            stale
          </span>
        )}
        <div class="pane-controls">
          <IconButton icon={X} label="Close the panel" onClick={close} />
        </div>
      </div>
      {mode.value === "passes" ? <BeforeAndAfter /> : <Compare />}
    </section>
  );
}
