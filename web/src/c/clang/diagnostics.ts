// Reads what clang writes to standard error, as diagnostics of the same form as the compiler's own.

import { Text } from "@codemirror/state";
import type { Diagnostic, Place } from "phiground";
import { offsetAt, type Position, SOURCE_FILE } from "../positions";

/** For example `main.c:3:45:{3:41-3:42}{3:45-3:46}: error: too many arguments`. Some messages have no place. */
const MESSAGE =
  /^(?:(?<file>[^:]+):(?<line>\d+):(?<column>\d+):(?<ranges>\S*) )?(?:fatal )?(?<kind>error|warning|note): (?<message>.*)/;
const RANGE = /\{(\d+):(\d+)-(\d+):(\d+)\}/g;
const INCLUDED_FROM = new RegExp(`^In file included from ${SOURCE_FILE}:(\\d+):`);

const NOWHERE: Place = { from: 0, to: 0, line: 1, column: 1 };

export function readDiagnostics(stderr: string, source: string): Diagnostic[] {
  const doc = Text.of(source.split("\n"));
  const diagnostics: Diagnostic[] = [];
  // A fault inside a header is shown at the `#include` that led there.
  let lastInclude = NOWHERE;

  for (const row of stderr.split("\n")) {
    const includeLine = INCLUDED_FROM.exec(row)?.[1];
    if (includeLine) lastInclude = placeOfLine(doc, Number(includeLine));
    const { file, line, column, ranges = "", kind, message } = MESSAGE.exec(row)?.groups ?? {};
    if (!message) continue;

    const caret = { line: Number(line), column: Number(column) };
    const place = file === SOURCE_FILE ? placeAt(doc, caret, ranges) : undefined;
    const fullMessage = file && !place ? `${message} (in ${file.replace("/include/", "")})` : message;
    if (kind === "note") diagnostics.at(-1)?.notes.push({ message: fullMessage, place });
    else {
      const severity = kind === "error" ? "error" : "warning";
      diagnostics.push({
        ...(place ?? (file ? lastInclude : NOWHERE)),
        severity,
        message: fullMessage,
        notes: [],
      });
    }
  }
  return diagnostics;
}

/** The range that holds clang's caret, or else the token there. */
function placeAt(doc: Text, caret: Position, ranges: string): Place {
  const at = offsetAt(doc, caret);
  for (const [, fromLine, fromColumn, toLine, toColumn] of ranges.matchAll(RANGE)) {
    const from = offsetAt(doc, { line: Number(fromLine), column: Number(fromColumn) });
    const to = offsetAt(doc, { line: Number(toLine), column: Number(toColumn) });
    if (from <= at && at < to) return placeOf(doc, from, to);
  }
  const line = doc.lineAt(at);
  const token = /^(?:[\p{L}\p{N}_]+|\S)/u.exec(line.text.slice(at - line.from))?.[0];
  if (token) return placeOf(doc, at, at + token.length);
  // A caret that asks for a missing `;` stands just after the last token.
  return placeOf(doc, Math.max(line.from, at - 1), at);
}

function placeOfLine(doc: Text, number: number): Place {
  const { from, to } = doc.line(Math.min(Math.max(number, 1), doc.lines));
  return placeOf(doc, from, to);
}

function placeOf(doc: Text, from: number, to: number): Place {
  const line = doc.lineAt(from);
  return { from, to, line: line.number, column: from - line.from + 1 };
}
