import { X } from "lucide-preact";
import { useEffect } from "preact/hooks";
import { notice } from "../notice";
import { IconButton } from "./IconButton";

const BRIEF_MS = 2500;
const WITH_ACTION_MS = 8000;

function dismiss() {
  notice.value = null;
}

export function NoticeBar() {
  const current = notice.value;

  // A problem stays until it is dismissed.
  useEffect(() => {
    if (current?.kind !== "info") return;
    const timer = setTimeout(dismiss, current.action ? WITH_ACTION_MS : BRIEF_MS);
    return () => clearTimeout(timer);
  }, [current]);

  return (
    <div class="notices" aria-live="polite">
      {current && (
        <div class={`notice ${current.kind}`} role={current.kind === "problem" ? "alert" : undefined}>
          <p>{current.message}</p>
          {current.selectable && (
            <input
              readOnly
              aria-label="Text to copy"
              value={current.selectable}
              onFocus={(event) => event.currentTarget.select()}
            />
          )}
          {current.action && (
            <button type="button" class="button" onClick={current.action.run}>
              {current.action.label}
            </button>
          )}
          <IconButton icon={X} label="Dismiss" onClick={dismiss} />
        </div>
      )}
    </div>
  );
}
