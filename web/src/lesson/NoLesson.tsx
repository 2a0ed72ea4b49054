import { RetryNote } from "../network/RetryNote";
import { NoOutput } from "../panes/NoOutput";
import { failure } from "./board";
import { course, NoLessonError, request } from "./course";

/** Says why the graphs are not there. */
export function NoLesson() {
  if (!request.value) return <NoOutput />;
  const error = failure.value;
  if (error instanceof NoLessonError) return <p class="pane-note">Nothing to show: {error.message}.</p>;
  if (error) return <RetryNote>Nothing to show: {error.message}.</RetryNote>;
  return <p class="pane-note late">{course.result.value ? "Laying out the graph…" : "Loading…"}</p>;
}
