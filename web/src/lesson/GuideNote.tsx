import { ArrowLeft, ArrowRight } from "lucide-preact";
import { text } from "../document/state";
import { type GuidedExample, guide } from "../guide";
import { openGuided } from "../guide/open";
import { IconButton } from "../ui/IconButton";
import { Prose } from "./Prose";

/** What to look for, for as long as the text is that of a guided example. */
export function GuideNote() {
  const at = guide.findIndex((example) => example.text === text.value);
  const [previous, example, next] = [guide[at - 1], guide[at], guide[at + 1]];
  const open = (other?: GuidedExample) => () => other && openGuided(other);
  return (
    <section class="guide-note" aria-label="Guide">
      {example ? (
        <>
          <header>
            <h2>{example.title}</h2>
            <small>
              {at + 1} of {guide.length}
            </small>
            <IconButton
              icon={ArrowLeft}
              label="Previous example"
              disabled={!previous}
              onClick={open(previous)}
            />
            <IconButton icon={ArrowRight} label="Next example" disabled={!next} onClick={open(next)} />
          </header>
          <p>
            <Prose text={example.note} />
          </p>
          {example.credit && <small>The graph's shape is from {example.credit}.</small>}
        </>
      ) : (
        <header>
          <span>This is a lesson on the text below.</span>
          <button type="button" class="button more" onClick={open(next)}>
            Guided examples
            <ArrowRight />
          </button>
        </header>
      )}
    </section>
  );
}
