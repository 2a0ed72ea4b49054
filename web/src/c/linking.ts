// Links the C editor to the focus that all panes share: a line or a variable of the C stands for its ops and values.

import { syntaxTree } from "@codemirror/language";
import type { EditorState } from "@codemirror/state";
import { computed } from "@preact/signals";
import { lastGood } from "../compiler/results";
import type { Span } from "../compiler/source-map";
import { text } from "../document/state";
import { focusFollowerBy, pointingBy } from "../editor/linking";
import type { Follower } from "../editor/mount";
import { tools } from "../editor/toolbox";
import { type Focus, idsIn } from "../focus";
import { currentFunction, visits } from "../functions/state";
import { type Correspondence, correspondenceOf, type Use, type Variable } from "./correspondence";
import { offsetAt, SOURCE_FILE } from "./positions";
import { cText, isInputOfC } from "./state";

/** After such a directive, the lines in the debug information are not those of the editor. */
const LINE_DIRECTIVE = /^[ \t]*#[ \t]*(?:line\b|\d)/m;

/** The result that describes the C as it now stands, if there is one. */
const linked = computed(() => {
  const result = lastGood.value;
  if (!isInputOfC.value || result?.text !== text.value || LINE_DIRECTIVE.test(cText.value ?? "")) return null;
  return { result, ...correspondenceOf(result.compilation) };
});

export const pointingInC = pointingBy("c", ({ state }, spot, position): Focus | null => {
  const link = linked.peek();
  if (!link) return null;
  const { result } = link;
  const [name] = identifiersIn(state, spot);
  const variable = name && variableAt(link, state, name);
  if (variable) {
    const { ops, slot, number } = variable;
    return { result, ops, values: new Set([slot]), variable: number, origin: "c" };
  }

  const { number } = state.doc.lineAt(position);
  const ops = new Set<number>();
  for (const [id, { line }] of link.positions) if (line === number) ops.add(id);
  return { result, ops, values: new Set(), origin: "c" };
});

/** Returns a follower that lights the lines and the variables of the C that have the focus. */
export function focusFollowerInC(): Follower {
  return focusFollowerBy("c", (chosen, kind, { state }) => {
    const link = linked.value;
    if (!link) return [];
    const ids = idsIn(link.result, chosen, kind);
    if (kind === "ops") return linesOf(link, state, ids);
    const variables =
      chosen.variable === undefined
        ? variablesWith(link, ids)
        : link.variables.filter(({ number }) => number === chosen.variable);
    return variables.flatMap((variable) => mentionsOf(link, state, variable));
  });
}

/** Returns a follower that scrolls the C to each function that the user goes to. */
export function functionFollowerInC(): Follower {
  let visited = visits.peek();
  return (view) => {
    if (visits.value === visited) return;
    visited = visits.value;
    const { doc } = view.state;
    const { file, line } = currentFunction.peek()?.source ?? {};
    if (linked.peek() && file === SOURCE_FILE && line && line <= doc.lines)
      tools.peek()?.reveal(view, doc.line(line).from, "start");
  };
}

/** The lines that the ops come from, in order. */
function linesOf({ positions }: Correspondence, { doc }: EditorState, ops: ReadonlySet<number>): Span[] {
  const numbers = new Set(Array.from(ops).flatMap((id) => positions.get(id)?.line ?? []));
  const inText = Array.from(numbers).filter((number) => number <= doc.lines);
  return inText.sort((a, b) => a - b).map((number) => doc.line(number));
}

/** A slot stands for its own variable alone, but after `a = b` one value stands for both. */
function variablesWith({ variables }: Correspondence, values: ReadonlySet<number>): Variable[] {
  const bySlot = variables.filter(({ slot }) => values.has(slot));
  if (bySlot.length > 0) return bySlot;
  const ids = Array.from(values);
  return variables.filter((variable) => ids.some((id) => variable.values.has(id)));
}

function mentionsOf(link: Correspondence, state: EditorState, variable: Variable): Span[] {
  return linesOf(link, state, variable.ops)
    .flatMap((line) => identifiersIn(state, line))
    .filter((name) => state.sliceDoc(name.from, name.to) === variable.name)
    .filter((name) => variableAt(link, state, name) === variable);
}

/** Scopes may repeat a name, so the variable is the one of that name that has the nearest op on the same line. */
function variableAt({ usesByLine }: Correspondence, { doc }: EditorState, name: Span): Variable | undefined {
  const spelling = doc.sliceString(name.from, name.to);
  const uses = usesByLine.get(doc.lineAt(name.from).number) ?? [];
  const distance = ({ position }: Use) =>
    position.column === 0 ? Number.MAX_VALUE : Math.abs(offsetAt(doc, position) - name.from);
  const [nearest] = uses
    .filter(({ variable }) => variable.name === spelling)
    .sort((a, b) => distance(a) - distance(b));
  return nearest?.variable;
}

/** The identifiers that share text with a span. The name of a member is none, and nor is a word in a comment. */
function identifiersIn(state: EditorState, within: Span): Span[] {
  const found: Span[] = [];
  syntaxTree(state).iterate({
    from: within.from,
    to: within.to,
    enter({ name, from, to }) {
      if (name === "Identifier" && from < within.to && to > within.from) found.push({ from, to });
    },
  });
  return found;
}
