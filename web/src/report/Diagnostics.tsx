import type { Diagnostic, Place } from "phiground";
import type { ComponentChild } from "preact";
import { useState } from "preact/hooks";
import type { Result } from "../compiler/live";
import { Capped } from "../ui/Capped";
import { Excerpt } from "./Excerpt";
import { kindOf } from "./text";

interface Props {
  result: Result;
  diagnostics: Diagnostic[];
}

/** Diagnostics behind one line, which are drawn only once that line is opened. */
export function FoldedDiagnostics({ summary, ...list }: Props & { summary: string }) {
  const [isOpen, setOpen] = useState(false);
  return (
    <details class="folded" onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary>{summary}</summary>
      {isOpen && <Diagnostics {...list} />}
    </details>
  );
}

export function Diagnostics({ result, diagnostics }: Props) {
  return (
    <DiagnosticList diagnostics={diagnostics}>
      {(place) => <Excerpt result={result} place={place} />}
    </DiagnosticList>
  );
}

export function DiagnosticList({
  diagnostics,
  children: excerpt,
}: {
  diagnostics: Diagnostic[];
  children: (place: Place) => ComponentChild;
}) {
  if (diagnostics.length === 0) return null;
  return (
    <ul class="diagnostics">
      <Capped items={diagnostics}>
        {(diagnostic, index) => (
          <li key={index} class={`diagnostic ${kindOf(diagnostic).tone}`}>
            <p>
              <strong>{kindOf(diagnostic).word}:</strong> {diagnostic.message}
            </p>
            {/* A diagnostic with no place in the text, such as an unknown pass, ends at 0. */}
            {diagnostic.to > 0 && excerpt(diagnostic)}
            {diagnostic.notes.map(({ message, place }) => (
              <div key={`${place?.from} ${message}`} class="diagnostic-note">
                <p>{message}</p>
                {place && excerpt(place)}
              </div>
            ))}
          </li>
        )}
      </Capped>
    </ul>
  );
}
