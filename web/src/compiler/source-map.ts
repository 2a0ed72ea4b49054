// Reads the flat arrays of a source map: (from, to, id) triples and (from, to) pairs, in text order.

export interface Span {
  from: number;
  to: number;
}

/** Returns the pairs that overlap the given span. */
export function pairsWithin(pairs: Uint32Array, span: Span): Span[] {
  return recordsWithin(pairs, 2, span);
}

/** Returns the spans of the triples that overlap the given span. */
export function spansWithin(triples: Uint32Array, span: Span): Span[] {
  return recordsWithin(triples, 3, span);
}

function recordsWithin(records: Uint32Array, width: number, { from, to }: Span): Span[] {
  const spans: Span[] = [];
  for (let at = 0; at < records.length && (records[at] as number) < to; at += width) {
    if ((records[at + 1] as number) > from) spans.push(spanAt(records, at));
  }
  return spans;
}

/** Returns the spans of the triples whose id is among `ids`. */
export function spansWithIds(triples: Uint32Array, ids: ReadonlySet<number>): Span[] {
  const spans: Span[] = [];
  for (let at = 0; ids.size > 0 && at < triples.length; at += 3) {
    if (ids.has(triples[at + 2] as number)) spans.push(spanAt(triples, at));
  }
  return spans;
}

/** Returns the ids of the triples that overlap one of `spans`, which must be in text order. */
export function idsWithin(triples: Uint32Array, spans: Span[]): Set<number> {
  const ids = new Set<number>();
  let at = 0;
  for (const { from, to } of spans) {
    for (; at < triples.length && (triples[at] as number) < to; at += 3) {
      if ((triples[at + 1] as number) > from) ids.add(triples[at + 2] as number);
    }
  }
  return ids;
}

/** Returns the ids that `pairs` of a variable and an id give to `variable`. */
export function idsOfVariable(pairs: Uint32Array, variable: number): number[] {
  const ids: number[] = [];
  for (let at = 0; at < pairs.length; at += 2) if (pairs[at] === variable) ids.push(pairs[at + 1] as number);
  return ids;
}

/** Returns the variables to which `pairs` of a variable and an id give one of `ids`. */
export function variablesWith(pairs: Uint32Array, ids: ReadonlySet<number>): number[] {
  const variables = new Set<number>();
  for (let at = 0; ids.size > 0 && at < pairs.length; at += 2) {
    if (ids.has(pairs[at + 1] as number)) variables.add(pairs[at] as number);
  }
  return [...variables];
}

function spanAt(array: Uint32Array, at: number): Span {
  return { from: array[at] as number, to: array[at + 1] as number };
}
