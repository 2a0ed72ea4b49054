// Scrolls an editor to a position, and keeps the position in sight while the editor learns the heights of its lines.

import { EditorView } from "@codemirror/view";

/** A line goes to the top of the editor, or else to its upper third unless it is in sight. */
type Alignment = "start" | "center";

/** The line that an editor has last been sent to, and the line that was then at its top. */
const aims = new WeakMap<EditorView, { position: number; topLine: number }>();

/** The height of a line that has not been drawn is a guess, so CodeMirror must draw the place before we scroll there. */
export function reveal(view: EditorView, position: number, y: Alignment): void {
  view.dispatch({ effects: EditorView.scrollIntoView(position, { y }) });
}

/** Does the scrolling for `reveal`. CodeMirror's own would also move the stacked page of a phone. */
const scrollEditorAlone = EditorView.scrollHandler.of((view, { head }, { y }) => {
  if (y !== "center" && y !== "start") return false;
  const { scrollDOM, documentPadding } = view;
  const { top } = view.lineBlockAt(head);
  if (y === "start") scrollDOM.scrollTo(0, top);
  else if (!isInSight(view, head))
    scrollDOM.scrollTo(0, documentPadding.top + top - scrollDOM.clientHeight / 3);
  // CodeMirror forbids reading its layout until this update is over.
  aims.delete(view);
  queueMicrotask(() => aims.set(view, { position: head, topLine: topLineOf(view) }));
  return true;
});

/**
 * An editor that is off the screen, as on a phone, measures its lines only when it appears. The lines above the
 * revealed one may then grow and push it out of sight.
 */
const keepAim = EditorView.updateListener.of(({ view, docChanged, heightChanged }) => {
  const aim = aims.get(view);
  if (!aim) return;
  if (docChanged || aim.topLine !== topLineOf(view)) aims.delete(view);
  else if (heightChanged && !isInSight(view, aim.position)) {
    aims.delete(view);
    reveal(view, aim.position, "center");
  }
});

export const revealing = [scrollEditorAlone, keepAim];

function isInSight(view: EditorView, position: number): boolean {
  const line = view.lineBlockAt(position);
  const top = view.documentPadding.top + line.top;
  const { scrollTop, clientHeight } = view.scrollDOM;
  return top >= scrollTop && top + line.height <= scrollTop + clientHeight;
}

function topLineOf(view: EditorView): number {
  return view.lineBlockAtHeight(view.scrollDOM.scrollTop).from;
}
