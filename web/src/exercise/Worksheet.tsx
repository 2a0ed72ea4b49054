import { Check, X } from "lucide-preact";
import { changeOptions } from "../document/session";
import { options } from "../document/state";
import { Prose } from "../lesson/Prose";
import { type Shown, shown } from "../lesson/shown";
import { Verdict } from "../report/Verdict";
import { Capped } from "../ui/Capped";
import { Segments } from "../ui/Segments";
import { plural } from "../wording";
import { clearMarks } from "./marks";
import {
  activeLine,
  activeQuestion,
  check,
  misses,
  part,
  type Question,
  questions,
  toggleMark,
} from "./questions";

export function Worksheet() {
  const now = shown.value;
  const task =
    part.value === "frontier"
      ? "For each block, mark the blocks in its dominance frontier. Some frontiers are empty."
      : `For each slot, mark the blocks where ${options.value.placement} placement puts a merge, before any clean-up.`;
  return (
    <section class="pane side worksheet" aria-label="Worksheet">
      <div class="pane-header">
        <h2>Worksheet</h2>
        <div class="pane-controls">
          <Segments
            label="Part"
            segments={[
              { value: "frontier", label: "Frontiers" },
              { value: "merge", label: "Merges" },
            ]}
            chosen={part.value}
            onChoose={(part) => changeOptions({ part })}
          />
        </div>
      </div>
      <div class="side-body">
        <p class="aside">
          {task}
          {now?.outline.isStructured &&
            (options.value.lowered
              ? " Some regions cannot be lowered, and have no blocks to mark."
              : " Regions have no blocks to mark: switch on “Lower to blocks” first.")}
        </p>
        <ul class="questions">
          {now && (
            <Capped items={questions.value}>
              {(question, line) => <Line key={question.name} now={now} question={question} line={line} />}
            </Capped>
          )}
        </ul>
      </div>
      <div class="marking">
        <div role="status">
          <Score />
        </div>
        <button type="button" class="button" onClick={clearMarks}>
          Clear
        </button>
        <button type="button" class="button primary" onClick={check}>
          Check
        </button>
      </div>
    </section>
  );
}

function Line({ now, question, line }: { now: Shown; question: Question; line: number }) {
  const { name, subject, marked } = question;
  const names = [...now.positions.keys()];
  const isActive = question === activeQuestion.value;
  const ownMisses = isAllRegions(now) ? undefined : misses.value?.filter((miss) => miss.subject === subject);
  const term = `${part.value === "frontier" ? "DF" : "φ"}(${name})`;
  return (
    <li class={isActive ? "current" : undefined}>
      <button
        type="button"
        class="question"
        aria-expanded={isActive}
        onClick={() => (activeLine.value = line)}
      >
        <code class="code">
          {term} = {`{${marked.map((node) => names[node]).join(", ")}}`}
        </code>
        {ownMisses && (
          <span class={`outcome ${ownMisses.length === 0 ? "good" : "error"}`}>
            {ownMisses.length === 0 ? <Check /> : <X />}
            {ownMisses.length === 0 ? "right" : plural(ownMisses.length, "miss", "misses")}
          </span>
        )}
      </button>
      {isActive && (
        <ul class="options" aria-label={`Blocks for ${term}`}>
          <Capped items={names}>
            {(block, node) => (
              <li key={block}>
                <label>
                  <input type="checkbox" checked={marked.includes(node)} onChange={() => toggleMark(node)} />
                  {block}
                </label>
              </li>
            )}
          </Capped>
        </ul>
      )}
      {ownMisses?.map(({ block, isMissing, reason }) => (
        <p key={block} class="miss">
          <strong>{isMissing ? "Missed." : "Wrong."}</strong> <Prose text={reason} />
        </p>
      ))}
    </li>
  );
}

/** The merges of regions are in no block, so the empty sheet of such a function must not be called right. */
function isAllRegions({ outline, positions }: Shown): boolean {
  return outline.isStructured && positions.size === 1;
}

function Score() {
  if (!misses.value) return null;
  const total = questions.value.length;
  if (total === 0 || (shown.value && isAllRegions(shown.value)))
    return <Verdict ok={null} headline="There is nothing to mark" detail="" />;
  const right = total - new Set(misses.value.map(({ subject }) => subject)).size;
  return <Verdict ok={right === total} headline={`${right} of ${total} right`} detail="" />;
}
