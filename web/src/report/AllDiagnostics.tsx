import type { Diagnostic } from "phiground";
import type { Result } from "../compiler/live";
import { plural } from "../wording";
import { Diagnostics, FoldedDiagnostics } from "./Diagnostics";
import { hasManyRows } from "./rows";

/** More warnings and notes than this would crowd out the verdicts, so they are folded. */
const MOST_UNFOLDED = 3;

export function AllDiagnostics({ result, diagnostics }: { result: Result; diagnostics: Diagnostic[] }) {
  const mostUnfolded = hasManyRows.value ? 0 : MOST_UNFOLDED;
  if (!result.compilation.verifier.ok || diagnostics.length <= mostUnfolded)
    return <Diagnostics result={result} diagnostics={diagnostics} />;
  const warnings = diagnostics.filter(({ severity }) => severity === "warning").length;
  const notes = diagnostics.length - warnings;
  const counts = [warnings && plural(warnings, "warning"), notes && plural(notes, "note")];
  return (
    <FoldedDiagnostics
      summary={counts.filter(Boolean).join(" and ")}
      result={result}
      diagnostics={diagnostics}
    />
  );
}
