// Places in the C. Clang counts columns in bytes of UTF-8, and the editor counts UTF-16 units.

import type { Text } from "@codemirror/state";

/** The name under which clang knows the editor's text. */
export const SOURCE_FILE = "main.c";

/** A place as clang names it. Both numbers count from 1. */
export interface Position {
  line: number;
  column: number;
}

/** The offset in `doc` of a position. A position outside the text gives the nearest offset inside. */
export function offsetAt(doc: Text, { line, column }: Position): number {
  const { from, text } = doc.line(Math.min(Math.max(line, 1), doc.lines));
  const bytesBefore = new Uint8Array(Math.max(column - 1, 0));
  return from + new TextEncoder().encodeInto(text, bytesBefore).read;
}
