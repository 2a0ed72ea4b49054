import type { Signal } from "@preact/signals";
import { X } from "lucide-preact";
import { useEffect, useRef } from "preact/hooks";
import { type Notice, notice, siteNotice, storageNotice } from "../notice";
import { IconButton } from "./IconButton";

const BRIEF_MS = 2500;
const WITH_ACTION_MS = 8000;

export function NoticeBar() {
  return (
    <div class="notices" aria-live="polite">
      {siteNotice.value && <NoticeLine shown={siteNotice.value} place={siteNotice} />}
      {storageNotice.value && <NoticeLine shown={storageNotice.value} place={storageNotice} />}
      {notice.value && <NoticeLine shown={notice.value} place={notice} />}
    </div>
  );
}

function NoticeLine({ shown, place }: { shown: Notice; place: Signal<Notice | null> }) {
  const line = useRef<HTMLDivElement>(null);
  function dismiss() {
    place.value = null;
  }

  // An "info" notice is dismissed after a while, unless the keyboard focus is inside it.
  useEffect(() => {
    if (shown.kind !== "info") return;
    const dismissUnlessFocused = () => line.current?.querySelector(":focus-visible") || dismiss();
    const timer = setInterval(
      dismissUnlessFocused,
      shown.action || shown.otherAction ? WITH_ACTION_MS : BRIEF_MS,
    );
    return () => clearInterval(timer);
  }, [shown]);

  return (
    <div ref={line} class={`notice ${shown.kind}`} role={shown.kind === "problem" ? "alert" : undefined}>
      <p>{shown.message}</p>
      {shown.selectable && (
        <input
          readOnly
          aria-label="Text to copy"
          value={shown.selectable}
          onFocus={(event) => event.currentTarget.select()}
        />
      )}
      {[shown.action, shown.otherAction].map(
        (action) =>
          action && (
            <button key={action.label} type="button" class="button" onClick={action.run}>
              {action.label}
            </button>
          ),
      )}
      <IconButton icon={X} label="Dismiss" onClick={dismiss} />
    </div>
  );
}
