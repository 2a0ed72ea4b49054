import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

interface Props {
  title: string;
  class?: string;
  controls?: ComponentChildren;
  children?: ComponentChildren;
}

/** The pane beside the graphs. It scrolls to keep what is marked as current in sight. */
export function SidePane({ title, class: look = "", controls, children }: Props) {
  const body = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const pane = body.current;
    const current = pane?.querySelector(".current");
    if (!pane || !current) return;
    const outer = pane.getBoundingClientRect();
    const inner = current.getBoundingClientRect();
    if (inner.top < outer.top || inner.bottom > outer.bottom)
      pane.scrollTop += inner.top - outer.top - outer.height / 3;
  });
  return (
    <section class={`pane side ${look}`} aria-label={title}>
      <div class="pane-header">
        <h2>{title}</h2>
        <div class="pane-controls">{controls}</div>
      </div>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the pane scrolls, and the keyboard must reach it. */}
      <div class="side-body" ref={body} tabIndex={0}>
        {children}
      </div>
    </section>
  );
}
