import { X } from "lucide-preact";
import { useEffect, useId, useRef } from "preact/hooks";
import { latest } from "../compiler/results";
import { NoOutput } from "../panes/NoOutput";
import { IconButton } from "../ui/IconButton";
import { Segments } from "../ui/Segments";
import { StaleBadge } from "../ui/StaleBadge";
import { BeforeAndAfter } from "./BeforeAndAfter";
import { Compare } from "./Compare";
import { isOpen, mode, RUN_BUTTON_ID } from "./RunButton";
import { isStale } from "./state";
import "../styles/run.css";

export function RunPanel() {
  const titleId = useId();
  const panel = useRef<HTMLElement>(null);
  // Focusing the panel also scrolls it into view on a phone.
  useEffect(() => panel.current?.focus(), []);

  function close() {
    isOpen.value = false;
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
        {isStale.value && <StaleBadge />}
        <div class="pane-controls">
          <IconButton icon={X} label="Close the panel" onClick={close} />
        </div>
      </div>
      {mode.value === "compare" && !latest.value && <NoOutput />}
      {mode.value === "passes" ? <BeforeAndAfter /> : <Compare />}
    </section>
  );
}
