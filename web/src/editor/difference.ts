// Computes the changes that turn one text into another. Given small changes instead of a whole new text, an editor
// keeps its scroll position and the DOM elements of the untouched lines.

export interface Change {
  from: number;
  to: number;
  insert: string;
}

/** Beyond this many changed lines, the editor applies one large change faster than many small ones. */
const MOST_CHANGES = 100;

export function difference(before: string, after: string): Change[] {
  const shorter = Math.min(before.length, after.length);
  const prefixLength = commonLength(shorter, (from, to) => before.slice(from, to) === after.slice(from, to));
  const suffixLength = commonLength(
    shorter - prefixLength,
    (from, to) => sliceFromEnd(before, from, to) === sliceFromEnd(after, from, to),
  );
  // One change always suffices: it replaces all that lies between the common prefix and the common suffix.
  const singleChange = {
    from: prefixLength,
    to: before.length - suffixLength,
    insert: after.slice(prefixLength, after.length - suffixLength),
  };
  return lineByLine(before.slice(singleChange.from, singleChange.to), singleChange) ?? [singleChange];
}

/**
 * Splits `change`, which replaces the text `replaced`, into one change for each line that differs, as after a value is
 * renamed. Returns undefined if the number of lines changes, or if too many lines differ.
 */
function lineByLine(replaced: string, change: Change): Change[] | undefined {
  const before = replaced.split("\n");
  const after = change.insert.split("\n");
  if (before.length !== after.length) return undefined;
  const changes: Change[] = [];
  let from = change.from;
  for (const [row, line] of before.entries()) {
    if (line !== after[row]) changes.push({ from, to: from + line.length, insert: after[row] as string });
    if (changes.length > MOST_CHANGES) return undefined;
    from += line.length + 1;
  }
  return changes;
}

/**
 * Returns the length of the common prefix or suffix of two texts, which is at most `most`. `areEqual` compares the
 * slices of the texts between two distances from that end. The search bisects, since the browser compares two strings
 * far faster than a loop over their characters does.
 */
function commonLength(most: number, areEqual: (from: number, to: number) => boolean): number {
  let low = 0;
  let high = most;
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if (areEqual(low, middle)) low = middle;
    else high = middle - 1;
  }
  return low;
}

/** Returns a slice of `text` whose bounds count backwards from the end. */
function sliceFromEnd(text: string, from: number, to: number): string {
  return text.slice(text.length - to, text.length - from);
}
