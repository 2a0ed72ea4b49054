import type { Diagnostic } from "phiground";
import type { Result } from "../compiler/live";
import { currentIn } from "../functions/state";
import { plural } from "../wording";
import { Diagnostics, FoldedDiagnostics } from "./Diagnostics";
import { remarkingPass } from "./remarks";
import { hasManyRows } from "./rows";

/** More warnings and notes than this would crowd out the verdicts, so they are folded. */
const MOST_UNFOLDED = 3;

interface Props {
  result: Result;
  diagnostics: Diagnostic[];
}

export function AllDiagnostics({ result, diagnostics }: Props) {
  if (!result.compilation.verifier.ok) return <Diagnostics result={result} diagnostics={diagnostics} />;
  return (
    <>
      <WarningsAndNotes result={result} diagnostics={diagnostics.filter((each) => !remarkingPass(each))} />
      <Remarks result={result} diagnostics={diagnostics.filter(remarkingPass)} />
    </>
  );
}

function WarningsAndNotes({ result, diagnostics }: Props) {
  const mostUnfolded = hasManyRows.value ? 0 : MOST_UNFOLDED;
  if (diagnostics.length <= mostUnfolded) return <Diagnostics result={result} diagnostics={diagnostics} />;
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

/** A large text gets thousands of remarks, so those on the chosen function are listed apart from the others. */
function Remarks({ result, diagnostics }: Props) {
  const chosen = currentIn(result.compilation);
  const isOnChosen = ({ from }: Diagnostic) => chosen && chosen.input.from <= from && from < chosen.input.to;
  const own = diagnostics.filter(isOnChosen);
  const others = diagnostics.filter((remark) => !isOnChosen(remark));
  return (
    <>
      {own.length > 0 && (
        <FoldedDiagnostics
          summary={`${plural(own.length, "remark")} on ${chosen?.shortName}`}
          startsOpen={!hasManyRows.value}
          result={result}
          diagnostics={own}
        />
      )}
      {others.length > 0 && (
        <FoldedDiagnostics
          summary={`${plural(others.length, "remark")} on other functions`}
          result={result}
          diagnostics={others}
        />
      )}
    </>
  );
}
