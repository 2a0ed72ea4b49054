import type { ComponentChild } from "preact";
import { useState } from "preact/hooks";

const FIRST = 40;
const MORE = 200;

/** The first of `items`, and a button for more: a large module has thousands of slots. */
export function Capped<T>({
  items,
  children,
}: {
  items: T[];
  children: (item: T, index: number) => ComponentChild;
}) {
  const [limit, setLimit] = useState(FIRST);
  const hidden = items.length - limit;
  return (
    <>
      {items.slice(0, limit).map(children)}
      {hidden > 0 && (
        <li>
          <button type="button" class="button more" onClick={() => setLimit(limit + MORE)}>
            Show more ({hidden.toLocaleString("en")} left)
          </button>
        </li>
      )}
    </>
  );
}
