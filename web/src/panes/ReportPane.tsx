import { looksLikeC } from "../c/state";
import { failure, isCompiling, latest, reportStaleness } from "../compiler/results";
import { DownloadNote } from "../network/DownloadNote";
import { hasCompiler } from "../network/download";
import { TryAgain } from "../network/RetryNote";
import { AllDiagnostics } from "../report/lazy";
import { hasManyRows, showStages } from "../report/rows";
import { Slots } from "../report/Slots";
import { Stages } from "../report/Stages";
import { orderedDiagnostics, verdictOf } from "../report/text";
import { Verdict } from "../report/Verdict";
import { Pane } from "./Pane";

export function ReportPane() {
  const result = latest.value;
  const isC = result !== null && looksLikeC(result.compilation);
  const report = isC ? undefined : result?.compilation.verifier;
  // The back end's errors are shown in the Assembly pane, so the report takes only its other diagnostics.
  const remarks =
    result?.compilation.codegen.diagnostics.filter(({ severity }) => severity !== "error") ?? [];
  const timing = isCompiling.value
    ? "Compiling…"
    : result && `Compiled in ${result.milliseconds.toFixed(1)} ms, in this browser`;

  async function asText() {
    const { reportAsText } = await import("../report/parts");
    return report ? reportAsText({ ...report, diagnostics: [...report.diagnostics, ...remarks] }) : "";
  }

  return (
    <Pane
      title="Verifier report"
      fileName="report.txt"
      content={asText}
      isEmpty={!report}
      staleness={reportStaleness}
      footer={
        <>
          <span class="timing">{timing}</span>
          {hasManyRows.value && (
            <button type="button" class="link" onClick={showStages}>
              Stages
            </button>
          )}
        </>
      }
    >
      <div class="report">
        <div class="report-head">
          <div role="status">
            {isC && (
              <p class="pane-note">The input looks like C or C++, which clang must first turn into IR.</p>
            )}
            {report && <Verdict {...verdictOf(report)} />}
            {failure.value && hasCompiler.value && (
              <>
                <Verdict
                  ok={false}
                  headline="The compiler stopped"
                  detail={`Cause: ${failure.value}. Your text is safe, and the next edit starts the compiler again.`}
                />
                <TryAgain />
              </>
            )}
            <DownloadNote />
          </div>
          {report?.advice.map((sentence) => (
            <p key={sentence} class="advice">
              {sentence}
            </p>
          ))}
          {result && report && report.diagnostics.length + remarks.length > 0 && (
            <AllDiagnostics result={result} diagnostics={[...orderedDiagnostics(report), ...remarks]} />
          )}
        </div>
        {report && (
          <Slots>
            <Stages report={report} />
          </Slots>
        )}
      </div>
    </Pane>
  );
}
