// The whole report as plain text, for Copy and Download.

import type { Diagnostic, Place, Report, Slot, Stage, Tally } from "phiground";
import { pipelineInWords } from "../wording";
import { COUNTED, kindOf, orderedDiagnostics, outcomeOf, sourcePlace, verdictOf } from "./text";

export function reportAsText(report: Report): string {
  const { headline, detail } = verdictOf(report);
  const paragraphs = [
    [`${headline}. ${detail}`, ...report.advice],
    orderedDiagnostics(report).flatMap(diagnosticLines),
    report.slots.flatMap(slotLines),
    report.stages.flatMap((stage) => stageLines(stage, report)),
  ];
  return paragraphs
    .filter((lines) => lines.length > 0)
    .map((lines) => `${lines.join("\n")}\n`)
    .join("\n");
}

function diagnosticLines(diagnostic: Diagnostic): string[] {
  const notes = diagnostic.notes.map(({ message, place }) => `  ${place ? `${at(place)}: ` : ""}${message}`);
  return [`${at(diagnostic)}: ${kindOf(diagnostic).word}: ${diagnostic.message}`, ...notes];
}

function slotLines(slot: Slot): string[] {
  return [
    `${at(slot.place)}: ${slot.name} in ${slot.function} is ${slot.outcome}: ${slot.reason}`,
    ...(slot.source ? [`  variable: ${slot.source.name} ${sourcePlace(slot.source)}`.trimEnd()] : []),
    ...(slot.blocker ? [`  blocked at ${at(slot.blocker)}`] : []),
    ...(slot.hint ? [`  hint: ${slot.hint}`] : []),
    ...(slot.fix ? [`  freed by: ${pipelineInWords(slot.fix)}`] : []),
    ...(slot.llvm ? [`  note: ${slot.llvm}`] : []),
    ...slot.merges.map(({ name, site }) => `  merge ${name} at ${site}`),
  ];
}

function stageLines(stage: Stage, report: Report): string[] {
  const { name, counts, checks, changes } = stage;
  return [
    `${name}: ${outcomeOf(stage, report).word}; ${COUNTED.map((key) => `${key} ${counts[key]}`).join(", ")}`,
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
