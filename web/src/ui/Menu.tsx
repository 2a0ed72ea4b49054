import { ChevronDown } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useId, useRef, useState } from "preact/hooks";

interface Props {
  label: string;
  /** Text that follows the label on the button. */
  detail?: string;
  /** Renders the content. The function is called only while the menu is open, so the content is always fresh. */
  children: (close: () => void) => ComponentChildren;
}

/** A button with a popover, which the browser dismisses on Escape or a click outside. */
export function Menu({ label, detail, children }: Props) {
  const id = useId();
  const button = useRef<HTMLButtonElement>(null);
  const popover = useRef<HTMLDivElement>(null);
  const [anchor, setAnchor] = useState<DOMRect>();

  function moveFocus(event: KeyboardEvent) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!step || !anchor) return;
    event.preventDefault();
    const items = [...(popover.current?.querySelectorAll<HTMLElement>("[data-item]") ?? [])];
    const at = items.findIndex((item) => item.closest("li")?.contains(document.activeElement));
    items.at(at < 0 ? 0 : (at + step) % items.length)?.focus();
  }

  return (
    <>
      <button type="button" class="button menu-button" ref={button} popovertarget={id} onKeyDown={moveFocus}>
        {label}
        {detail && <code>{detail}</code>}
        <ChevronDown />
      </button>
      <div
        id={id}
        class="menu"
        role="dialog"
        aria-label={label}
        popover="auto"
        ref={popover}
        style={anchor && { "--left": `${anchor.left}px`, "--top": `${anchor.bottom}px` }}
        onBeforeToggle={({ newState }) =>
          newState === "open" && setAnchor(button.current?.getBoundingClientRect())
        }
        // The content is removed only after closing, since the browser gives the focus back only if the focus is
        // still inside the popover.
        onToggle={({ newState }) => newState === "closed" && setAnchor(undefined)}
        onKeyDown={moveFocus}
      >
        {anchor && children(() => popover.current?.hidePopover())}
      </div>
    </>
  );
}
