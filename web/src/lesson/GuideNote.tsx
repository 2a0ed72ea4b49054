import { computed } from "@preact/signals";
import { ArrowLeft, ArrowRight } from "lucide-preact";
import { text } from "../document/state";
import { type GuidedExample, guide } from "../guide";
import { openGuided } from "../guide/open";
import { mode } from "../mode";
import { IconButton } from "../ui/IconButton";
import { Prose } from "./Prose";

/** The guided example that is in the editor. Its note is true only of that text, so the first edit ends it. */
export const guided = computed(() => guide.find((example) => example.text === text.value));

export function GuideNote({ example }: { example: GuidedExample }) {
  const at = guide.indexOf(example);
  return (
    <section class="guide-note" aria-label="Guide">
      <header>
        <h2>{example.title}</h2>
        {mode.value !== "embed" && (
          <>
            <small>
              {at + 1} of {guide.length}
            </small>
            <IconButton
              icon={ArrowLeft}
              label="Previous example"
              disabled={at === 0}
              onClick={() => open(at - 1)}
            />
            <IconButton
              icon={ArrowRight}
              label="Next example"
              disabled={at === guide.length - 1}
              onClick={() => open(at + 1)}
            />
          </>
        )}
      </header>
      <p>
        <Prose text={example.note} />
      </p>
      {example.credit && <small>The graph's shape is from {example.credit}.</small>}
    </section>
  );
}

export function GuideOffer() {
  return (
    <section class="guide-note" aria-label="Guide">
      <header>
        <span>A lesson on your text</span>
        <button type="button" class="button more" onClick={() => open(0)}>
          Guided examples
          <ArrowRight />
        </button>
      </header>
    </section>
  );
}

function open(position: number): void {
  openGuided(guide[position] as GuidedExample);
}
