// Creates a CodeMirror view with the extensions that all of the page's editors share.

import type { Extension } from "@codemirror/state";
import { EditorView, highlightSpecialChars, lineNumbers } from "@codemirror/view";
import { effect } from "@preact/signals";
import { lineDecorations } from "./lines";
import { markLayers } from "./marks";
import { fetchTools, tools } from "./toolbox";
import "./style-sheet";

/**
 * A text of more lines than this fetches the editor's tools at once. The browser's own keys serve until the tools
 * arrive, but they reach only the lines that are drawn.
 */
const MOST_DRAWN_WHOLE = 50;

/** A follower brings a view up to date, and runs again whenever a signal that it has read changes. */
export type Follower = (view: EditorView) => void;

export interface EditorSetup {
  label: string;
  doc?: string;
  extensions: Extension;
  followers: Follower[];
}

export function mountEditor(parent: HTMLElement, { label, doc, extensions, followers }: EditorSetup) {
  const view = new EditorView({
    parent,
    doc,
    // `drawSelection` is left out: its blinking cursor keeps frames coming, and a key then waits for the next frame.
    extensions: [
      lineNumbers(),
      highlightSpecialChars(),
      lineDecorations,
      markLayers,
      EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
      EditorView.domEventObservers({ focus: fetchTools }),
      extensions,
    ],
  });
  const original = view.state.doc;
  if (original.lines > MOST_DRAWN_WHOLE) fetchTools();

  const stops = [
    tools.subscribe((loaded) => loaded?.equip(view, original)),
    ...followers.map((follow) => effect(() => follow(view))),
  ];
  function unmount() {
    for (const stop of stops) stop();
    view.destroy();
  }
  return { view, unmount };
}
