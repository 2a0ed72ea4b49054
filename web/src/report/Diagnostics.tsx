import type { Diagnostic, Place } from "phiground";
import type { ComponentChild } from "preact";
import { useState } from "preact/hooks";
import type { Result } from "../compiler/live";
import { Capped } from "../ui/Capped";
import { Excerpt } from "./Excerpt";
import { remarkingPass } from "./remarks";
import { kindOf } from "./text";

interface Props {
  result: Result;
  diagnostics: Diagnostic[];
}

/** Diagnostics behind one line, which are drawn only once that line is opened. */
export function FoldedDiagnostics({
  summary,
  startsOpen = false,
  ...list
}: Props & { summary: string; startsOpen?: boolean }) {
  const [isOpen, setOpen] = useState(startsOpen);
  return (
    <details class="folded" open={isOpen} onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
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
            <Message diagnostic={diagnostic} />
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

/** A remark is labelled with its pass, and any other diagnostic with its kind. */
function Message({ diagnostic }: { diagnostic: Diagnostic }) {
  const pass = remarkingPass(diagnostic);
  return (
    <p>
      <strong>{pass ?? kindOf(diagnostic).word}:</strong>{" "}
      {pass ? diagnostic.message.slice(`${pass}: `.length) : diagnostic.message}
    </p>
  );
}
