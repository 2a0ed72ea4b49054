import type { Diagnostic, Place } from "phiground";
import type { ComponentChild } from "preact";
import type { Result } from "../compiler/live";
import { Capped } from "../ui/Capped";
import { Excerpt } from "./Excerpt";
import { kindOf } from "./text";

export function Diagnostics({ result, diagnostics }: { result: Result; diagnostics: Diagnostic[] }) {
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
