import { defaultKeymap } from "@codemirror/commands";
import { search, searchKeymap } from "@codemirror/search";
import { Compartment, type Extension } from "@codemirror/state";
import { drawSelection, EditorView, highlightSpecialChars, keymap, lineNumbers } from "@codemirror/view";
import { hangingIndent } from "./hanging-indent";
import { highlighting, type LanguageName, languages } from "./languages";
import { markLayers } from "./marks";

const language = new Compartment();

/** What the input and the outputs have in common. */
export function commonSetup(label: string): Extension {
  return [
    lineNumbers(),
    drawSelection(),
    highlightSpecialChars(),
    hangingIndent,
    highlighting,
    language.of(languages.mlir),
    markLayers,
    search({ top: true }),
    keymap.of([...defaultKeymap, ...searchKeymap]),
    EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
  ];
}

export function setLanguage(view: EditorView, name: LanguageName): void {
  if (language.get(view.state) !== languages[name])
    view.dispatch({ effects: language.reconfigure(languages[name]) });
}
