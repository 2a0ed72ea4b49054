import { useLayoutEffect, useRef } from "preact/hooks";

/**
 * The element that holds a CodeMirror view. `mount` puts the view into the element, and returns the function that
 * removes the view.
 */
export function Editor({ mount }: { mount: (parent: HTMLElement) => () => void }) {
  const parent = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => (parent.current ? mount(parent.current) : undefined), [mount]);
  return <div class="editor" ref={parent} />;
}
