import type { Place } from "phiground";
import type { Result } from "../compiler/live";
import { goTo } from "../editor/input";
import { focusOn, hoverHandlers } from "./pointing";
import "../styles/diagnostics.css";

const CONTEXT_LENGTH = 40;
const LONGEST_MARK = 80;

/** The line of the input at `place`, as a button that goes there. */
export function Excerpt({ result, place }: { result: Result; place: Place }) {
  const handlers = hoverHandlers(() => focusOn(result, place));
  return <TextExcerpt text={result.text} place={place} onClick={() => goTo(result, place)} {...handlers} />;
}

export function TextExcerpt({
  text,
  place,
  ...handlers
}: {
  text: string;
  place: Place;
  onClick: () => void;
}) {
  const lineStart = place.from - (place.column - 1);
  const lineBreak = text.indexOf("\n", place.from);
  const lineEnd = lineBreak < 0 ? text.length : lineBreak;

  const start = Math.max(lineStart, place.from - CONTEXT_LENGTH);
  const markEnd = Math.min(lineEnd, place.to, place.from + LONGEST_MARK);
  const end = Math.min(lineEnd, markEnd + CONTEXT_LENGTH);

  return (
    <button
      type="button"
      class="excerpt"
      title={`Go to line ${place.line}, column ${place.column}`}
      {...handlers}
    >
      <span class="line-number">{place.line}</span>
      <code>
        {start > lineStart && "…"}
        {text.slice(start, place.from).trimStart()}
        <mark>{text.slice(place.from, markEnd)}</mark>
        {text.slice(markEnd, end)}
        {end < lineEnd && "…"}
      </code>
    </button>
  );
}
