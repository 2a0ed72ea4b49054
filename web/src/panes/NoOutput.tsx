import { failure, isCompiling, latest } from "../compiler/results";
import { DownloadNote } from "../network/DownloadNote";
import { hasCompiler } from "../network/download";
import { RetryNote } from "../network/RetryNote";
import { isInputAtFault } from "../report/text";

/** Says why a pane that depends on the compilation is empty. */
export function NoOutput() {
  if (!hasCompiler.value) return <DownloadNote />;
  if (failure.value) return <RetryNote>The compiler stopped: {failure.value}.</RetryNote>;
  const report = latest.value?.compilation.verifier;
  if (!report || report.ok || isCompiling.value) return <p class="pane-note late">Compiling…</p>;
  return (
    <p class="pane-note">
      {isInputAtFault(report)
        ? "Nothing to show until the input is valid."
        : "Nothing to show, since the compilation ended in an error."}
    </p>
  );
}
