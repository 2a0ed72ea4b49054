// A list that draws only the rows in sight. TanStack Virtual measures the rows and does the scrolling.

import { elementScroll, observeElementOffset, observeElementRect, Virtualizer } from "@tanstack/virtual-core";
import { useCallback, useLayoutEffect, useReducer, useRef, useState } from "preact/hooks";
import type { ListProps } from "./List";

const ESTIMATED_ROW_PIXELS = 64;
/** The rows that are drawn beyond each end of the view, so that Tab and a quick scroll find them. */
const SPARE_ROWS = 4;

type Rows = Virtualizer<HTMLElement, HTMLLIElement>;

export function VirtualList({ class: look, keys, target, children }: ListProps) {
  const list = useRef<HTMLUListElement>(null);
  const [, redraw] = useReducer((count: number, _: unknown) => count + 1, 0);
  const options = {
    count: keys.length,
    getItemKey: useCallback((index: number) => keys[index] as string, [keys]),
    getScrollElement: () => list.current?.parentElement ?? null,
    estimateSize: () => ESTIMATED_ROW_PIXELS,
    overscan: SPARE_ROWS,
    scrollToFn: elementScroll,
    observeElementRect,
    observeElementOffset,
    onChange: redraw,
  };
  const [rows] = useState((): Rows => new Virtualizer(options));

  const topRow = topRowOf(rows);
  rows.setOptions(options);
  useLayoutEffect(() => rows._didMount(), []);
  useLayoutEffect(() => rows._willUpdate());

  // An edit may add or remove rows above the view, and the row at the top must stay there.
  useLayoutEffect(() => {
    const index = topRow ? keys.indexOf(topRow.key) : -1;
    if (!topRow || index < 0 || index === topRow.index) return;
    rows.scrollToOffset((rows.measurementsCache[index]?.start ?? 0) + topRow.hiddenPixels);
  }, [keys]);

  useLayoutEffect(() => {
    if (!target || target.index >= keys.length) return;
    if (target.align === "start" || !isInSight(rows, target.index))
      rows.scrollToIndex(target.index, { align: "start" });
  }, [target]);

  const drawn = rows.getVirtualItems();
  return (
    <ul
      class={`${look} virtual`}
      ref={list}
      style={{ height: `${rows.getTotalSize()}px`, paddingTop: `${drawn[0]?.start ?? 0}px` }}
    >
      {drawn.map(({ key, index }) => (
        <li
          key={String(key)}
          ref={rows.measureElement}
          data-index={index}
          aria-posinset={index + 1}
          aria-setsize={keys.length}
        >
          {children(index)}
        </li>
      ))}
    </ul>
  );
}

function topRowOf(rows: Rows) {
  const offset = rows.scrollOffset ?? 0;
  const row = offset > 0 ? rows.getVirtualItemForOffset(offset) : undefined;
  return row && { key: String(row.key), index: row.index, hiddenPixels: offset - row.start };
}

function isInSight(rows: Rows, index: number): boolean {
  const row = rows.measurementsCache[index];
  const top = rows.scrollOffset ?? 0;
  return row !== undefined && row.start >= top && row.end <= top + (rows.scrollRect?.height ?? 0);
}
