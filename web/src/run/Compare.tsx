// "Check your SSA": the editor for the user's answer, and its grade.

import type { Diagnostic, Grade, Witness } from "phiground";
import { latest } from "../compiler/results";
import { changeOptions } from "../document/session";
import { opened, options, text } from "../document/state";
import { Editor } from "../editor/Editor";
import { DiagnosticList, Diagnostics } from "../report/Diagnostics";
import { TextExcerpt } from "../report/Excerpt";
import { refusalOf } from "../report/text";
import { Verdict } from "../report/Verdict";
import { fillCandidate, goToInCandidate, mountCandidate } from "./candidate";
import { ExecutionDetails } from "./ExecutionDetails";
import { type Check, check, checking } from "./state";
import { TaskButtons, TaskStatus } from "./TaskControls";

export function Compare() {
  const answer = checking.answer.value;
  const { candidate, requirePruned } = options.value;
  const isEmpty = !candidate?.trim();
  return (
    <div class="run-body compare">
      <Editor key={opened.value} mount={mountCandidate} />
      <div class="run-column">
        <form
          class="call run-actions"
          onSubmit={(event) => {
            event.preventDefault();
            check();
          }}
        >
          <TaskButtons task={checking} label="Check" disabled={isEmpty || !latest.value} />
          {isEmpty && (
            <button type="button" class="button more" onClick={() => fillCandidate(text.value)}>
              Start from the input
            </button>
          )}
          <div class="pane-controls">
            <label class="strict" title="Count a φ that pruned placement would not make as a mistake">
              <input
                type="checkbox"
                checked={requirePruned}
                onChange={() => changeOptions({ requirePruned: !requirePruned })}
              />
              Must be pruned
            </label>
          </div>
        </form>
        <div role="status" class="answer">
          <TaskStatus task={checking} />
          {answer && checking.status.value === "done" && <GradeReport {...answer} />}
          {checking.status.value === "idle" && (
            <p class="pane-note">
              Your version is right if it is valid SSA form, has every function of the input, behaves the
              same, and keeps in memory only what must stay there.
            </p>
          )}
        </div>
      </div>
    </div>
  );
}

function GradeReport({ source, candidate, grading }: Check) {
  const [grade] = grading.submissions;
  if (!grade) {
    return (
      <>
        <Verdict ok={false} headline="The input has errors" detail="Your version was not checked." />
        <Diagnostics result={source} diagnostics={grading.originalErrors} />
      </>
    );
  }
  const diagnostics = grade.findings.map(({ diagnostic }) => diagnostic);
  const tolerated = diagnostics.filter(({ refusedBy, severity }) => refusedBy && severity !== "error");
  const refusal = refusalOf(tolerated, "your version");
  // The two runs of a counterexample are shown right below the finding that they prove.
  const witnessIndex = grade.findings.findIndex(({ witness }) => witness);
  const witness = grade.findings[witnessIndex]?.witness;
  return (
    <>
      <Verdict {...verdictOf(grade)} />
      {refusal && <Verdict {...refusal} />}
      <CandidateDiagnostics text={candidate} diagnostics={diagnostics.slice(0, witnessIndex + 1)} />
      {witness && <Runs {...witness} />}
      <CandidateDiagnostics text={candidate} diagnostics={diagnostics.slice(witnessIndex + 1)} />
    </>
  );
}

function verdictOf({ mark, summary, findings }: Grade) {
  switch (mark) {
    case "right":
      return {
        ok: true,
        headline: "Your version is right",
        detail: `${summary.charAt(0).toUpperCase()}${summary.slice(1)}.`,
      };
    case "undecided":
      return {
        ok: null,
        headline: "No verdict on your version",
        detail: "No mistake was found, but some of it could not be checked.",
      };
    case "wrong":
      return findings[0]?.kind === "invalid"
        ? { ok: false, headline: "Your version has errors", detail: "Nothing was run." }
        : { ok: false, headline: "Your version is not right yet", detail: "Each error below says why." };
  }
}

/** The trial in which the two programs differ. */
function Runs({ original, candidate }: Witness) {
  const runs = [
    { title: "The input", execution: original },
    { title: "Your version", execution: candidate },
  ];
  return (
    <div class="witness">
      {runs.map(({ title, execution }) => (
        <div key={title}>
          <h3>{title}</h3>
          <ExecutionDetails execution={execution}>
            {execution.stop && <p class="pane-note">Stopped: {execution.stop.message}.</p>}
          </ExecutionDetails>
        </div>
      ))}
    </div>
  );
}

function CandidateDiagnostics({ text, diagnostics }: { text: string; diagnostics: Diagnostic[] }) {
  return (
    <DiagnosticList diagnostics={diagnostics}>
      {(place) => <TextExcerpt text={text} place={place} onClick={() => goToInCandidate(text, place)} />}
    </DiagnosticList>
  );
}
