import type { ComponentChild } from "preact";
import { useState } from "preact/hooks";

const INITIAL_COUNT = 40;
const COUNT_STEP = 200;

/** Shows the first few `items` and a button for more, since a large module has thousands of slots. */
export function Capped<T>({
  items,
  children,
}: {
  items: T[];
  children: (item: T, index: number) => ComponentChild;
}) {
  const [limit, setLimit] = useState(INITIAL_COUNT);
  const hidden = items.length - limit;
  return (
    <>
      {items.slice(0, limit).map(children)}
      {hidden > 0 && (
        <li>
          <button type="button" class="button more" onClick={() => setLimit(limit + COUNT_STEP)}>
            Show more ({hidden.toLocaleString("en")} left)
          </button>
        </li>
      )}
    </>
  );
}
