// What every editor has.

import type { Extension } from "@codemirror/state";
import { EditorView, highlightSpecialChars, lineNumbers } from "@codemirror/view";
import { effect } from "@preact/signals";
import { lineLooks } from "./lines";
import { markLayers } from "./marks";
import { fetchTools, tools } from "./toolbox";
import "./style-sheet";

/** In lines. The browser's own keys serve until the tools have come, but they reach only what is drawn. */
const MOST_DRAWN_WHOLE = 50;

/** Brings a view up to date. It runs again whenever a signal that it has read changes. */
export type Follower = (view: EditorView) => void;

export interface Setup {
  label: string;
  doc?: string;
  extensions: Extension;
  followers: Follower[];
}

export function mountEditor(parent: HTMLElement, { label, doc, extensions, followers }: Setup) {
  const view = new EditorView({
    parent,
    doc,
    // No drawSelection: its blinking cursor keeps frames coming, and then a key waits for the next one.
    extensions: [
      lineNumbers(),
      highlightSpecialChars(),
      lineLooks,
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
