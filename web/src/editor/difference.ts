// An editor keeps its scroll position, and the elements of every line that no change touches.

interface Change {
  from: number;
  to: number;
  insert: string;
}

/** Past this, one change is quicker than many. */
const MOST_CHANGES = 100;

export function difference(before: string, after: string): Change[] {
  const shorter = Math.min(before.length, after.length);
  const start = commonLength(shorter, (from, to) => before.slice(from, to) === after.slice(from, to));
  const end = commonLength(
    shorter - start,
    (from, to) => ending(before, from, to) === ending(after, from, to),
  );
  const whole = { from: start, to: before.length - end, insert: after.slice(start, after.length - end) };
  return lineByLine(before.slice(whole.from, whole.to), whole) ?? [whole];
}

/** The same change as `whole`, if it leaves most of the `replaced` lines as they were, as a new name does. */
function lineByLine(replaced: string, whole: Change): Change[] | undefined {
  const [before, after] = [replaced.split("\n"), whole.insert.split("\n")];
  if (before.length !== after.length) return undefined;
  const changes: Change[] = [];
  let from = whole.from;
  for (const [row, line] of before.entries()) {
    if (line !== after[row]) changes.push({ from, to: from + line.length, insert: after[row] as string });
    if (changes.length > MOST_CHANGES) return undefined;
    from += line.length + 1;
  }
  return changes;
}

/** Bisects, since the browser compares two strings far faster than a loop does. */
function commonLength(most: number, agree: (from: number, to: number) => boolean): number {
  let [low, high] = [0, most];
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if (agree(low, middle)) low = middle;
    else high = middle - 1;
  }
  return low;
}

/** A slice whose bounds count from the end. */
function ending(text: string, from: number, to: number): string {
  return text.slice(text.length - to, text.length - from);
}
