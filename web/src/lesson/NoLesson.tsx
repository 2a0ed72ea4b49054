import { RetryNote } from "../network/RetryNote";
import { NoOutput } from "../panes/NoOutput";
import { NoLessonError, openLesson, request } from "./outline";
import { failure } from "./shown";

/** Says why the graphs are not there. */
export function NoLesson() {
  if (!request.value) return <NoOutput />;
  const error = failure.value;
  if (error instanceof NoLessonError) return <p class="pane-note">Nothing to show: {error.message}.</p>;
  if (error) return <RetryNote>Nothing to show: {error.message}.</RetryNote>;
  return <p class="pane-note late">{openLesson.result.value ? "Laying out the graph…" : "Loading…"}</p>;
}
