import { type ComponentChild, Fragment } from "preact";
import { useRef, useState } from "preact/hooks";
import * as v from "valibot";
import { load, store } from "../storage";

const MIN_SHARE = 12;
const KEY_STEP = 2;

interface Column {
  name: string;
  /** The column's part of the width, in per cent, until the user resizes the column. */
  share: number;
  content: ComponentChild;
}

/** Columns with handles between them. The style sheet rearranges them on narrow screens. */
export function Columns({ columns }: { columns: Column[] }) {
  const initial = columns.map(({ share }) => share);
  const schema = v.pipe(v.array(v.pipe(v.number(), v.minValue(MIN_SHARE))), v.length(columns.length));
  const [shares, setShares] = useState(() => load("columns", schema) ?? initial);
  const grid = useRef<HTMLElement>(null);

  function resize(newShares: number[]) {
    setShares(newShares);
    store("columns", newShares);
  }

  /** Trades width between the column at `index` and the next. */
  function widen(index: number, by: number) {
    const [left = 0, right = 0] = shares.slice(index);
    const newLeft = Math.max(MIN_SHARE, Math.min(left + by, left + right - MIN_SHARE));
    resize(shares.toSpliced(index, 2, newLeft, Math.max(MIN_SHARE, left + right - newLeft)));
  }

  function drag(index: number, { clientX }: PointerEvent) {
    const edge = shares.slice(0, index + 1).reduce((sum, share) => sum + share);
    if (grid.current) widen(index, (100 * clientX) / grid.current.clientWidth - edge);
  }

  return (
    <main
      class="columns"
      ref={grid}
      style={{ "--columns": shares.map((share) => `minmax(0, ${share}fr)`).join(" 1px ") }}
    >
      {columns.map(({ name, content }, index) => (
        <Fragment key={name}>
          {content}
          {index < columns.length - 1 && (
            <hr
              class="handle"
              tabIndex={0}
              aria-label={`Width of the ${name}`}
              aria-orientation="vertical"
              aria-valuenow={Math.round(shares[index] ?? 0)}
              onPointerDown={(event) => {
                event.preventDefault();
                event.currentTarget.setPointerCapture(event.pointerId);
              }}
              onPointerMove={(event) =>
                event.currentTarget.hasPointerCapture(event.pointerId) && drag(index, event)
              }
              onDblClick={() => resize(initial)}
              onKeyDown={({ key }) => {
                const by = { ArrowLeft: -KEY_STEP, ArrowRight: KEY_STEP }[key];
                if (by) widen(index, by);
              }}
            />
          )}
        </Fragment>
      ))}
    </main>
  );
}
