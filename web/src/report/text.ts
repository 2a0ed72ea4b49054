// The report in words, for its headline and for copying.

import type { Diagnostic, Place, Report, Slot, Stage, Tally } from "phiground";
import { plural } from "../wording";

export const COUNTED = ["ops", "slots", "loads", "stores", "merges"] as const;

const OUTCOMES = ["promoted", "split", "kept"] as const;

export function verdictOf({ ok, diagnostics, stages, slots }: Report): { headline: string; detail: string } {
  const tally = (severity: string) => diagnostics.filter((each) => each.severity === severity).length;
  if (!ok) {
    const culprit = stages.slice(1).find((stage) => !stage.ok);
    const detail = culprit
      ? `The input is valid, but ${culprit.name} broke it.`
      : "The passes run once the input is valid.";
    return { headline: plural(tally("error"), "error"), detail };
  }

  const outcomes = OUTCOMES.map((name) => ({
    name,
    count: slots.filter((slot) => slot.outcome === name).length,
  }));
  const fates = nonZero(outcomes).map(({ name, count }) => `${count.toLocaleString("en")} ${name}`);
  const warnings = tally("warning") > 0 ? `, with ${plural(tally("warning"), "warning")}` : "";
  return {
    headline: `Valid${stages.length > 1 ? " at every stage" : ""}${warnings}`,
    detail:
      slots.length > 0
        ? `${plural(slots.length, "slot")}: ${fates.join(", ")}.`
        : "There are no stack slots.",
  };
}

export function nonZero(tallies: Tally[]): Tally[] {
  return tallies.filter(({ count }) => count > 0);
}

export function reportAsText(report: Report): string {
  const { headline, detail } = verdictOf(report);
  const paragraphs = [
    [`${headline}. ${detail}`],
    report.diagnostics.flatMap(diagnosticLines),
    report.slots.flatMap(slotLines),
    report.stages.flatMap(stageLines),
  ];
  return paragraphs
    .filter((lines) => lines.length > 0)
    .map((lines) => `${lines.join("\n")}\n`)
    .join("\n");
}

function diagnosticLines(diagnostic: Diagnostic): string[] {
  const notes = diagnostic.notes.map(({ message, place }) => `  ${place ? `${at(place)}: ` : ""}${message}`);
  return [`${at(diagnostic)}: ${diagnostic.severity}: ${diagnostic.message}`, ...notes];
}

function slotLines(slot: Slot): string[] {
  return [
    `${at(slot.place)}: ${slot.name} in ${slot.function} is ${slot.outcome}: ${slot.reason}`,
    ...(slot.blocker ? [`  blocked at ${at(slot.blocker)}`] : []),
    ...(slot.hint ? [`  hint: ${slot.hint}`] : []),
    ...slot.merges.map(({ name, site }) => `  merge ${name} at ${site}`),
  ];
}

function stageLines({ name, ok, counts, checks, changes }: Stage): string[] {
  return [
    `${name}: ${ok ? "verified" : "invalid"}; ${COUNTED.map((key) => `${key} ${counts[key]}`).join(", ")}`,
    ...(changes.length > 0 ? [`  changed: ${talliesAsText(changes)}`] : []),
    `  checked: ${talliesAsText(checks)}`,
  ];
}

function talliesAsText(tallies: Tally[]): string {
  return tallies.map(({ name, count }) => `${name} ${count}`).join(", ");
}

function at({ line, column }: Place): string {
  return `${line}:${column}`;
}
