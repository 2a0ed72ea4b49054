import { SIGNS } from "../graph/Block";
import { Code, Prose } from "./Prose";
import { phaseAt } from "./phases";
import { shown } from "./shown";

const MAX_LINES = 3;

/** The words of the step, and the lines that it changes, which the graph may show too small to read. */
export function Narration() {
  const now = shown.value;
  if (!now) return <section class="narration" aria-label="This step" />;
  const { frame, outline, language } = now;
  const changes = frame.code.flat().filter(({ change }) => change !== "none");
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: long words scroll, and the keyboard must reach them.
    <section class="narration" aria-label="This step" tabIndex={0}>
      <header>
        <h2>{phaseAt(outline, frame.step).title}</h2>
        <span>
          Step {frame.step + 1} of {outline.steps}
        </span>
      </header>
      <p aria-live="polite">
        <Prose text={frame.text} />
      </p>
      <ul class="changes">
        {changes.slice(0, MAX_LINES).map(({ text, change }, index) => (
          <li key={index} class={change}>
            <span class="sign">{SIGNS[change]}</span>
            <Code text={text.trim()} language={language} />
          </li>
        ))}
        {changes.length > MAX_LINES && <li class="none">and {changes.length - MAX_LINES} more</li>}
      </ul>
    </section>
  );
}
