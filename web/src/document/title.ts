// Chooses the title under which the Drafts menu lists a draft.

import type { Draft } from "./drafts";

const LONGEST_TITLE = 60;

/**
 * The number of characters searched for a title. A module's constants and declarations may come before its first
 * function, but rarely fill this many.
 */
const SEARCHED_LENGTH = 1e6;

/** A symbol of LLVM IR or MLIR, plain or quoted. */
const SYMBOL = String.raw`(@[\w$.-]+|@"[^"\n]+")`;

/** The patterns that find a title in a text, best first. The first group of each pattern is the title. */
const TITLE_PATTERNS = [
  // The source's name without its folders. "-" and "<stdin>" mean that the source had none.
  /^source_filename = "(?:[^"\n]*(?:\/|\\\\|\\5C))?(?!-"|<stdin>")([^"\n/\\]+)"/m,
  // A function with a body, in LLVM IR, in MLIR, and in TAC.
  new RegExp(String.raw`^[ \t]*define\b[^@\n]*${SYMBOL}`, "m"),
  new RegExp(String.raw`^[ \t]*(?:\w+\.)?func\b[^@\n(]*${SYMBOL}.*\{[ \t]*(?://.*)?$`, "m"),
  /^[ \t]*func[ \t]+([\p{L}_][\p{L}\p{N}_]*)[ \t]*\(/mu,
  // Any other function of MLIR, in custom or generic form.
  new RegExp(String.raw`^[ \t]*(?:\w+\.)?func\b[^@\n(]*${SYMBOL}`, "m"),
  /\.func".*\bsym_name = "([^"\n]+)"/,
  // The first line that is no comment, or else the first line.
  /^[ \t]*(?!\/\/|[;#])(\S.*)/m,
  /(\S.*)/,
];

/** Clang gives the IR of every C the same source name, so the title is the C's first function, or its first line. */
const C_TITLE_PATTERNS = [/^\w[\w \t*]{0,80}\b(\w+) ?\([^;\n]*(?:\{|$)/m, /(\S.*)/];

export function titleOf({ name, fileName, snapshot }: Draft): string {
  const { c } = snapshot.options;
  return (
    name ?? fileName ?? (c ? titleOfText(c, C_TITLE_PATTERNS) : titleOfText(snapshot.text, TITLE_PATTERNS))
  );
}

function titleOfText(text: string, patterns: RegExp[]): string {
  for (const pattern of patterns) {
    const title = pattern.exec(text.slice(0, SEARCHED_LENGTH))?.[1];
    if (title) return title.length > LONGEST_TITLE ? `${title.slice(0, LONGEST_TITLE)}…` : title;
  }
  return "Empty";
}
