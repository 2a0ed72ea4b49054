// The pipeline as a list whose passes are moved and removed, with buttons or by dragging.

import { ArrowDown, ArrowUp, GripVertical, X } from "lucide-preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { knownPasses } from "../compiler/results";
import { choosePasses } from "../document/session";
import { options } from "../document/state";
import { IconButton } from "../ui/IconButton";

/** The buttons of a row, in their order. */
const BUTTONS = ["earlier", "later", "remove"] as const;

interface ButtonPlace {
  row: number;
  button: (typeof BUTTONS)[number];
}

export function PassOrder() {
  const { passes } = options.value;
  const list = useRef<HTMLOListElement>(null);
  const [draggedRow, setDraggedRow] = useState<number>();

  // A pass may occur twice, so rows are known only by their positions. The focus has to follow a pass that moves.
  const nextFocus = useRef<ButtonPlace | null>(null);
  useLayoutEffect(() => {
    if (!nextFocus.current) return;
    const { row, button } = nextFocus.current;
    nextFocus.current = null;
    const buttons = list.current?.children[row]?.querySelectorAll("button");
    (buttons?.[BUTTONS.indexOf(button)] ?? list.current)?.focus();
  });

  function move(from: number, to: number) {
    choosePasses(passes.toSpliced(from, 1).toSpliced(to, 0, passes[from] as string));
  }

  function moveByButton(from: number, button: "earlier" | "later") {
    const row = button === "earlier" ? from - 1 : from + 1;
    nextFocus.current = { row, button };
    move(from, row);
  }

  function remove(row: number) {
    nextFocus.current = { row: Math.min(row, passes.length - 2), button: "remove" };
    choosePasses(passes.toSpliced(row, 1));
  }

  /** Moves the dragged pass to the row under the pointer. */
  function drag({ clientY }: PointerEvent) {
    const rows = [...(list.current?.children ?? [])];
    const rowsAbove = rows.filter((row) => row.getBoundingClientRect().bottom < clientY);
    const target = Math.min(rowsAbove.length, rows.length - 1);
    if (draggedRow === undefined || target === draggedRow) return;
    move(draggedRow, target);
    setDraggedRow(target);
  }

  function startDragging(row: number, event: PointerEvent) {
    event.preventDefault();
    list.current?.setPointerCapture(event.pointerId);
    setDraggedRow(row);
  }

  return (
    <>
      <ol
        class="pass-order"
        aria-label="Pipeline"
        tabIndex={-1}
        ref={list}
        onPointerMove={drag}
        onLostPointerCapture={() => setDraggedRow(undefined)}
      >
        {passes.map((name, row) => (
          <li key={row} data-dragged={row === draggedRow || undefined}>
            <span class="grip" onPointerDown={(event) => startDragging(row, event)}>
              <GripVertical />
              <code>{name}</code>
              {!knownPasses.value.some((pass) => pass.name === name) && (
                <span class="badge error">unknown</span>
              )}
            </span>
            <IconButton
              icon={ArrowUp}
              label={`Run ${name} earlier`}
              disabled={row === 0}
              onClick={() => moveByButton(row, "earlier")}
            />
            <IconButton
              icon={ArrowDown}
              label={`Run ${name} later`}
              disabled={row === passes.length - 1}
              onClick={() => moveByButton(row, "later")}
            />
            <IconButton icon={X} label={`Remove ${name}`} isMenuItem onClick={() => remove(row)} />
          </li>
        ))}
      </ol>
      {passes.length === 0 && <p class="menu-note">No pass runs.</p>}
    </>
  );
}
