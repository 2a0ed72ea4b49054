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

export function titleOf({ name, fileName, snapshot }: Draft): string {
  return name ?? fileName ?? titleOfText(snapshot.text.slice(0, SEARCHED_LENGTH));
}

function titleOfText(text: string): string {
  for (const pattern of TITLE_PATTERNS) {
    const title = pattern.exec(text)?.[1];
    if (title) return title.length > LONGEST_TITLE ? `${title.slice(0, LONGEST_TITLE)}…` : title;
  }
  return "Empty";
}
