import type { ComponentChild } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";

const INITIAL_COUNT = 40;
const COUNT_STEP = 200;

interface Props<T> {
  items: T[];
  children: (item: T, index: number) => ComponentChild;
}

/** The rows of a list that may have thousands. More rows are drawn whenever the end scrolls into sight. */
export function Capped<T>({ items, children }: Props<T>) {
  const [limit, setLimit] = useState(INITIAL_COUNT);
  return (
    <>
      {items.slice(0, limit).map(children)}
      {items.length > limit && <ListEnd key={limit} onSeen={() => setLimit(limit + COUNT_STEP)} />}
    </>
  );
}

function ListEnd({ onSeen }: { onSeen: () => void }) {
  const row = useRef<HTMLLIElement>(null);
  useEffect(() => {
    const observer = new IntersectionObserver((entries) => {
      if (entries.some(({ isIntersecting }) => isIntersecting)) onSeen();
    });
    if (row.current) observer.observe(row.current);
    return () => observer.disconnect();
  }, []);
  return <li ref={row}>…</li>;
}
