// Puts the verifier's report into words, for the pane and for copying. A "tolerated fault" is something that
// LLVM or MLIR would refuse, and that Phiground reads all the same.

import type { Diagnostic, Report, SourceName, Stage, Tally } from "phiground";
import { PROMOTION_PASSES } from "../compiler/passes";
import { plural } from "../wording";

export const COUNTED = ["ops", "slots", "loads", "stores", "merges"] as const;

const OUTCOMES = ["promoted", "split", "kept"] as const;

/** `ok` is null for a verdict that is neither good nor bad. */
export interface VerdictWords {
  ok: boolean | null;
  headline: string;
  detail: string;
}

export function verdictOf(report: Report): VerdictWords {
  const { ok, diagnostics, toleratedFaults, stages } = report;
  const tally = (severity: string) => diagnostics.filter((each) => each.severity === severity).length;
  if (!ok) return { ok, headline: plural(tally("error"), "error"), detail: errorSummary(report) };

  const refusal = refusalOf(toleratedFaults, "this text");
  if (refusal) return { ...refusal, detail: `${refusal.detail} ${slotSummary(report)}` };

  const warnings = tally("warning") > 0 ? `, with ${plural(tally("warning"), "warning")}` : "";
  const headline = `Valid${stages.length > 1 ? " at every stage" : ""}${warnings}`;
  return { ok, headline, detail: slotSummary(report) };
}

/** The verdict on a text that we read although LLVM or MLIR would not. `subject` names that text. */
export function refusalOf([first, ...others]: Diagnostic[], subject: string): VerdictWords | undefined {
  if (!first) return undefined;
  const more = others.length > 0 ? ` (and ${plural(others.length, "more fault")})` : "";
  return {
    ok: null,
    headline: `${first.refusedBy} itself would refuse ${subject}`,
    detail: `Line ${first.line}: ${first.message}${more}. Phiground reads it all the same.`,
  };
}

/** Whether the errors are in the input text, rather than in the options, in a pass, or in the size of an output. */
export function isInputAtFault({ diagnostics, stages }: Report): boolean {
  const hasPlace = diagnostics.some(({ severity, to }) => severity === "error" && to > 0);
  return hasPlace && !stages[0]?.ok;
}

function errorSummary(report: Report): string {
  if (isInputAtFault(report)) return "The passes run once the input is valid.";
  const culprit = report.stages.slice(1).find((stage) => !stage.ok);
  if (!culprit) return "There is no output until that is put right.";
  const input = report.toleratedFaults.length > 0 ? "could be read" : "is valid";
  return `The input ${input}, but ${culprit.name} broke it.`;
}

/** Summarises the slots from the counts of the stages, for when no promotion pass has given verdicts on them. */
function unjudgedSlotSummary(stages: Stage[]): string {
  const before = stages[0]?.counts.slots ?? 0;
  const after = stages.at(-1)?.counts.slots ?? 0;
  if (before === 0) return "There are no stack slots.";
  const left = after === before ? "" : `, and ${after.toLocaleString("en")} after the passes`;
  const promotes = stages.some(({ name }) => PROMOTION_PASSES.includes(name));
  return `${plural(before, "slot")} in the input${left}.${promotes ? "" : " No promotion pass is on."}`;
}

function slotSummary({ slots, stages }: Report): string {
  if (slots.length === 0) return unjudgedSlotSummary(stages);
  const outcomes = OUTCOMES.map((name) => ({
    name,
    count: slots.filter((slot) => slot.outcome === name).length,
  }));
  const fates = nonZero(outcomes).map(({ name, count }) => `${count.toLocaleString("en")} ${name}`);
  // A piece has a verdict of its own, so this count is higher than the input's in the table of stages.
  const pieces = slots.some(({ outcome }) => outcome === "split") ? ", counting the pieces" : "";
  return `${plural(slots.length, "slot")}${pieces}: ${fates.join(", ")}.`;
}

/** Sorts the diagnostics so that those behind the headline come first: the errors, and then the tolerated faults. */
export function orderedDiagnostics({ diagnostics }: Report): Diagnostic[] {
  const rank = ({ severity, refusedBy }: Diagnostic) => (severity === "error" ? 0 : refusedBy ? 1 : 2);
  return diagnostics.toSorted((one, other) => rank(one) - rank(other));
}

/**
 * Returns the label and the colour of a diagnostic. A tolerated fault has its own label, which sets it apart from
 * the notes about text that LLVM and MLIR accept.
 */
export function kindOf({ severity, refusedBy }: Diagnostic): { word: string; tone: string } {
  return refusedBy && severity !== "error"
    ? { word: "tolerated", tone: "warning" }
    : { word: severity, tone: severity };
}

/** Returns the label and the colour of a stage. An input with tolerated faults is not called verified. */
export function outcomeOf(stage: Stage, { stages, toleratedFaults }: Report): { word: string; tone: string } {
  if (!stage.ok) return { word: "invalid", tone: "error" };
  if (stage === stages[0] && toleratedFaults.length > 0) return { word: "tolerated", tone: "warning" };
  return { word: "verified", tone: "good" };
}

export function nonZero(tallies: Tally[]): Tally[] {
  return tallies.filter(({ count }) => count > 0);
}

/** Spells a declaration's place as `file:line`, without the file's directories. */
export function sourcePlace(source: SourceName | undefined): string {
  return source?.file && source.line ? `${source.file.replace(/.*[/\\]/, "")}:${source.line}` : "";
}
