// CodeMirror writes its rules into a style element, which a strict Content-Security-Policy refuses. It uses a
// constructed style sheet only in a root with no head, so it is handed such a stand-in for the document.

import { StyleModule } from "style-mod";

const headless = {
  ownerDocument: document,
  get adoptedStyleSheets() {
    return document.adoptedStyleSheets;
  },
  set adoptedStyleSheets(sheets) {
    document.adoptedStyleSheets = sheets;
  },
};

const { mount } = StyleModule;
StyleModule.mount = (_root, modules) => mount(headless as ShadowRoot, modules);
