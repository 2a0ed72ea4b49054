// A list of rows that scrolls to a row on request. A long list draws only the rows in sight, with code that is fetched
// later.

import type { ComponentChild } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { lazy } from "./lazy";

const MOST_DRAWN_WHOLE = 40;

/** A request to scroll. Each request is a new object, so the same row can be asked for twice. */
export interface RowTarget {
  index: number;
  /** With "auto", a row that is in sight stays where it is. */
  align: "start" | "auto";
}

/** The list must be the first child of the element that scrolls. */
export interface ListProps {
  class: string;
  /** A key for each row, by which the list keeps its place when rows come and go. */
  keys: string[];
  target: RowTarget | null;
  children: (index: number) => ComponentChild;
}

export const VirtualList = lazy(async () => (await import("./VirtualList")).VirtualList, {
  scrollsToNote: false,
});

export function List(props: ListProps) {
  return props.keys.length > MOST_DRAWN_WHOLE ? <VirtualList {...props} /> : <WholeList {...props} />;
}

function WholeList({ class: look, keys, target, children }: ListProps) {
  const list = useRef<HTMLUListElement>(null);

  useLayoutEffect(() => {
    const scroller = list.current?.parentElement;
    const row = target && list.current?.children[target.index];
    if (!scroller || !row) return;
    // The browser's scrollIntoView would also move the stacked page of a phone.
    const outer = scroller.getBoundingClientRect();
    const inner = row.getBoundingClientRect();
    if (target.align === "start" || inner.top < outer.top || inner.bottom > outer.bottom)
      scroller.scrollTop += inner.top - outer.top;
  }, [target]);

  return (
    <ul class={look} ref={list}>
      {keys.map((key, index) => (
        <li key={key}>{children(index)}</li>
      ))}
    </ul>
  );
}
