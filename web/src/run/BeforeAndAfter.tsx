import type { RunResult } from "phiground";
import { latest } from "../compiler/results";
import { options } from "../document/state";
import { RetryNote } from "../network/RetryNote";
import { NoOutput } from "../panes/NoOutput";
import { Diagnostics } from "../report/Diagnostics";
import { Verdict } from "../report/Verdict";
import { Counts } from "./Counts";
import { ExecutionDetails } from "./ExecutionDetails";
import {
  args,
  chosen,
  chosenName,
  FUEL,
  functions,
  listing,
  type Run,
  run,
  running,
  setArgument,
} from "./state";
import { TaskButtons, TaskStatus } from "./TaskControls";

export function BeforeAndAfter() {
  const answer = running.answer.value;
  const passes = answer?.source.options.passes ?? options.value.passes;
  const sides = [
    { title: "Before the passes", execution: answer?.result.before },
    { title: "After", detail: passes.join(", ") || "no passes", execution: answer?.result.after },
  ];
  return (
    <div class="run-body before-and-after">
      <CallForm />
      {sides.map(({ title, detail, execution }) => (
        <section key={title} class="run-column answer" aria-label={detail ? "After the passes" : title}>
          <h3>
            {title} {detail && <code>{detail}</code>}
          </h3>
          {answer && execution && (
            <ExecutionDetails execution={execution}>
              <Diagnostics
                result={answer.source}
                diagnostics={[execution.stop, execution.poison].filter((each) => each !== undefined)}
              />
            </ExecutionDetails>
          )}
        </section>
      ))}
      <div class="run-column answer">
        <div role="status">
          <TaskStatus task={running} />
          {answer && running.status.value === "done" && <Summary {...answer} />}
        </div>
        {answer?.result.before && answer.result.after && (
          <Counts before={answer.result.before} after={answer.result.after} />
        )}
      </div>
    </div>
  );
}

function CallForm() {
  const isValid = latest.value?.compilation.verifier.ok ?? false;
  const sigil = listing.result.value?.source.compilation.language === "tac" ? "" : "@";
  return (
    <form
      class="run-column call"
      onSubmit={(event) => {
        event.preventDefault();
        run();
      }}
    >
      <div class="run-actions">
        <select
          class="field"
          aria-label="Function"
          value={chosen.value?.name}
          onChange={({ currentTarget }) => (chosenName.value = currentTarget.value)}
        >
          {functions.value.map(({ name }) => (
            <option key={name} value={name}>
              {sigil + name}
            </option>
          ))}
        </select>
        <TaskButtons task={running} label="Run" disabled={!isValid || !chosen.value} />
      </div>
      {chosen.value?.parameters.map(({ name, type }, position) => (
        <label key={position} class="argument">
          <code>
            {name} <span>{type}</span>
          </code>
          <input
            class="field"
            value={args.value[position]}
            autocomplete="off"
            autocapitalize="off"
            spellcheck={false}
            onInput={({ currentTarget }) => setArgument(position, currentTarget.value)}
          />
        </label>
      ))}
      {chosen.value?.parameters.length === 0 && isValid && <small>It needs no arguments.</small>}
      {isValid ? <ListingNote /> : <NoOutput />}
    </form>
  );
}

/** Says why there is no function to choose. */
function ListingNote() {
  const error = listing.failure.value;
  if (error) return <RetryNote>The functions could not be listed: {error.message}.</RetryNote>;
  if (chosen.value) return null;
  if (!listing.result.value) return <p class="pane-note late">Loading…</p>;
  return <p class="pane-note">The input defines no function to run.</p>;
}

function Summary({ source, result }: Run) {
  if (!result.before) return <Diagnostics result={source} diagnostics={result.diagnostics} />;
  return (
    <>
      <Verdict {...verdictOf(result)} />
      {[result.before, result.after].some((side) => side?.ending === "outOfFuel") && (
        <button type="button" class="button more" onClick={() => run(0)}>
          Run without a limit
        </button>
      )}
    </>
  );
}

function verdictOf({ agreement, before, after }: RunResult) {
  const unsure = (headline: string, detail: string) => ({ ok: null, headline, detail });
  if (before?.ending === "outOfFuel" || after?.ending === "outOfFuel")
    return unsure("Out of fuel", `It was still running after ${FUEL.toLocaleString("en")} ops.`);
  if (before?.ending === "undefinedBehaviour")
    return unsure(
      "Undefined behaviour",
      "The input promises nothing here, so the passes may change what it does.",
    );
  if (agreement === "differ")
    return {
      ok: false,
      headline: "They differ",
      detail: "That is a fault in Phiground, unless the program depends on addresses.",
    };
  if (before?.hasUndefined)
    return unsure(
      "Undefined result",
      "Even before the passes, a result or a buffer holds poison or undef. They may put any value in its place.",
    );
  if (agreement !== "agree")
    return unsure("Not finished", "The run stopped early, so there is nothing to compare.");
  return {
    ok: true,
    headline: "Same behaviour",
    detail: "On these arguments, the passes changed nothing that was defined.",
  };
}
