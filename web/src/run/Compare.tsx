import type { Diagnostic, FunctionComparison } from "phiground";
import { latest } from "../compiler/results";
import { opened, options, text } from "../document/state";
import { Editor } from "../editor/Editor";
import { DiagnosticList, Diagnostics } from "../report/Diagnostics";
import { TextExcerpt } from "../report/Excerpt";
import { refusalOf } from "../report/text";
import { Verdict } from "../report/Verdict";
import { Capped } from "../ui/Capped";
import { plural } from "../wording";
import { fillCandidate, goToInCandidate, mountCandidate } from "./candidate";
import { Outcome } from "./Outcome";
import { type Check, check, checking } from "./state";
import { TaskButtons, TaskStatus } from "./TaskControls";

export function Compare() {
  const answer = checking.answer.value;
  const isEmpty = !options.value.candidate?.trim();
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
          <TaskButtons task={checking} label="Compare" disabled={isEmpty || !latest.value} />
          {isEmpty && (
            <button type="button" class="button more" onClick={() => fillCandidate(text.value)}>
              Start from the input
            </button>
          )}
        </form>
        <div role="status" class="answer">
          <TaskStatus task={checking} />
          {answer && checking.status.value === "done" && <Findings {...answer} />}
          {checking.status.value === "idle" && (
            <p class="pane-note">
              Your version is verified, and then run against the input on boundary and random arguments. You
              get the first on which the two differ.
            </p>
          )}
        </div>
      </div>
    </div>
  );
}

function Findings(answer: Check) {
  const { originalErrors, candidateErrors, candidateToleratedFaults, functions } = answer.comparison;
  if (functions.length === 0) {
    const whose = candidateErrors.length > 0 ? "Your version" : "The input";
    return (
      <>
        <Verdict ok={false} headline={`${whose} has errors`} detail="Nothing was run." />
        <CandidateDiagnostics text={answer.candidate} diagnostics={candidateErrors} />
        <Diagnostics result={answer.source} diagnostics={originalErrors} />
      </>
    );
  }
  // The verifier report speaks for the input.
  const refusal = refusalOf(candidateToleratedFaults, "your version");
  return (
    <>
      {refusal && <Verdict {...refusal} />}
      <CandidateDiagnostics text={answer.candidate} diagnostics={candidateToleratedFaults} />
      <ul>
        <Capped items={functions}>
          {(found, index) => <Finding key={index} found={found} answer={answer} />}
        </Capped>
      </ul>
    </>
  );
}

function Finding({ found, answer }: { found: FunctionComparison; answer: Check }) {
  const { name, verdict, summary, slotsLeft, witness } = found;
  const bound = witness?.arguments.map(({ name, value }) => `${name} = ${value}`).join(", ");
  const { ok, headline } = {
    agree: { ok: true, headline: `No difference found in @${name}` },
    differ: { ok: false, headline: `@${name} differs${bound ? ` on ${bound}` : ""}` },
    inconclusive: { ok: null, headline: `No verdict on @${name}` },
  }[verdict];
  const slots = slotsLeft > 0 ? ` Your version still has ${plural(slotsLeft, "stack slot")}.` : "";
  return (
    <li>
      <Verdict ok={ok} headline={headline} detail={summary + slots} />
      {witness && (
        <div class="witness">
          <div>
            <h3>Original</h3>
            <Outcome execution={witness.original}>
              {witness.original.stop && (
                <Diagnostics result={answer.source} diagnostics={[witness.original.stop]} />
              )}
            </Outcome>
          </div>
          <div>
            <h3>Your candidate</h3>
            <Outcome execution={witness.candidate}>
              {witness.candidate.stop && (
                <CandidateDiagnostics text={answer.candidate} diagnostics={[witness.candidate.stop]} />
              )}
            </Outcome>
          </div>
        </div>
      )}
    </li>
  );
}

function CandidateDiagnostics({ text, diagnostics }: { text: string; diagnostics: Diagnostic[] }) {
  return (
    <DiagnosticList diagnostics={diagnostics}>
      {(place) => <TextExcerpt text={text} place={place} onClick={() => goToInCandidate(text, place)} />}
    </DiagnosticList>
  );
}
