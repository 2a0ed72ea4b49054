// Makes the assembly easier to read, by hiding its directives and demangling its symbols.

import type { Result } from "../compiler/live";
import type { PageOptions } from "../document/snapshot";
import type { Change } from "../editor/difference";
import { type PaneText, rewritten, wholeText } from "../editor/pane-text";

export function listingOf(result: Result, switches: Pick<PageOptions, "directives" | "demangle">): PaneText {
  const { asm, maps, symbols } = result.compilation;
  const changes: Change[] = [];
  for (let at = 0; !switches.directives && at < maps.directives.length; at += 2) {
    const from = maps.directives[at] as number;
    const to = maps.directives[at + 1] as number;
    // Directives that stand between two blank lines take one of those lines with them.
    const isParagraph = (from === 0 || asm[from - 2] === "\n") && asm[to] === "\n";
    changes.push({ from, to: isParagraph ? to + 1 : to, insert: "" });
  }

  const hiddenCount = changes.length;
  const mentions = maps.asm.symbols;
  for (let at = 0, next = 0; switches.demangle && at < mentions.length; at += 3) {
    const from = mentions[at] as number;
    while (next < hiddenCount && (changes[next] as Change).to <= from) next += 1;
    if (next < hiddenCount && (changes[next] as Change).from <= from) continue;
    const insert = symbols[mentions[at + 2] as number]?.shortName ?? "";
    changes.push({ from, to: mentions[at + 1] as number, insert });
  }
  return rewritten(
    wholeText(result, "asm"),
    changes.sort((one, other) => one.from - other.from),
  );
}
