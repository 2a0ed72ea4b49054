import { useLayoutEffect, useRef } from "preact/hooks";

/** A home for a CodeMirror view. `mount` puts the view there, and returns what to do when the home goes. */
export function Editor({ mount }: { mount: (parent: HTMLElement) => () => void }) {
  const parent = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => (parent.current ? mount(parent.current) : undefined), [mount]);
  return <div class="editor" ref={parent} />;
}
