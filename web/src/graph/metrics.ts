// The sizes of blocks, in the units of a drawing. graph.css has the same font sizes.

import type { Extent } from "phiground";
import type { Size } from "./drawing";

/** The height of a line of code. */
export const LINE = 17;
export const PADDING = 5;
/** The margin before each line, for its `+` or `−`. */
export const SIGN = 15;

/** The width of one character of code. */
const CODE_COLUMN = 8.4;
/** The width of one character of a block's name. */
const NAME_COLUMN = 10.2;
/** A longer line does not widen its block, and is cut short. */
const MAX_COLUMNS = 88;
const LONGEST_NAME = 24;
/** A short name stands beside the code, as in a book, which keeps the graph low. */
const LONGEST_NAME_BESIDE = 3;

/** Where a block's code starts, which leaves the room for its name. */
export function codeOrigin(name: string) {
  return name.length <= LONGEST_NAME_BESIDE ? { x: nameWidth(name), y: 0 } : { x: 0, y: LINE + PADDING + 1 };
}

/**
 * The size of a block whose code has this many lines and columns. Without an extent, it shows only its name.
 */
export function blockSize(name: string, extent?: Extent): Size {
  if (!extent) return { width: Math.max(44, nameWidth(name) + 6), height: LINE + 2 * PADDING };
  const { x, y } = codeOrigin(name);
  const code = SIGN + (Math.min(extent.columns, MAX_COLUMNS) + 1) * CODE_COLUMN + PADDING;
  return {
    width: Math.max(x + code, nameWidth(name)),
    height: y + Math.max(extent.lines, 1) * LINE + 2 * PADDING,
  };
}

export function fittedName(name: string): string {
  return cut(name, LONGEST_NAME);
}

export function fittedLine(text: string, width: number): string {
  return cut(text, Math.round((width - SIGN) / CODE_COLUMN));
}

function nameWidth(name: string): number {
  return fittedName(name).length * NAME_COLUMN + 2 * PADDING + 3;
}

function cut(text: string, columns: number): string {
  return text.length > columns ? `${text.slice(0, columns - 1)}…` : text;
}
