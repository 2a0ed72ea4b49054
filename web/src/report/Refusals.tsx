import type { Result } from "../compiler/live";
import { currentIn } from "../functions/state";
import { plural } from "../wording";
import { Diagnostics, FoldedDiagnostics } from "./Diagnostics";

/** The back end's errors. Those about other functions and about globals take one line until they are asked for. */
export function Refusals({ result }: { result: Result }) {
  const { codegen, functions } = result.compilation;
  const errors = codegen.diagnostics.filter(({ severity }) => severity === "error");
  const ofCurrent = codegen.diagnostics[currentIn(result.compilation)?.refusal ?? -1];
  const others = functions.length > 1 ? errors.filter((error) => error !== ofCurrent) : [];
  return (
    <div class="refusals">
      <Diagnostics
        result={result}
        diagnostics={functions.length > 1 ? (ofCurrent ? [ofCurrent] : []) : errors}
      />
      {others.length > 0 && (
        <FoldedDiagnostics
          summary={`${plural(others.length, "refusal")} outside this function`}
          result={result}
          diagnostics={others}
        />
      )}
    </div>
  );
}
