import { Play, Square } from "lucide-preact";
import type { Progress } from "phiground";
import { Verdict } from "../report/Verdict";
import { plural } from "../wording";
import type { Task } from "./task";

/**
 * A button that submits the enclosing form, and a Stop button while the task is busy. Stop is a separate button, so
 * that a quick answer cannot turn a click on Stop into a new start.
 */
export function TaskButtons<T>({
  task,
  label,
  disabled,
}: {
  task: Task<T>;
  label: string;
  disabled: boolean;
}) {
  return (
    <>
      <button type="submit" class="button primary" disabled={disabled}>
        <Play />
        {label}
      </button>
      {task.status.value === "busy" && (
        <button type="button" class="button stop" onClick={() => task.stop()}>
          <Square />
          Stop
        </button>
      )}
    </>
  );
}

/** Shows the status of a task that has no answer: busy, stopped or failed. */
export function TaskStatus<T>({ task }: { task: Task<T> }) {
  switch (task.status.value) {
    case "busy":
      return (
        <p class="pane-note late">
          Running…{task.progress.value && <ProgressBar {...task.progress.value} />}
        </p>
      );
    case "stopped":
      return <p class="pane-note">Stopped before it finished.</p>;
    case "failed":
      return <Verdict ok={false} headline="The run could not finish" detail={`Cause: ${task.failure}.`} />;
    default:
      return null;
  }
}

function ProgressBar({ done, total }: Progress) {
  return (
    <span class="progress">
      <progress aria-label="Functions compared" value={done} max={total} />
      {/* A screen reader has the bar, and would otherwise read out every new count. */}
      <span aria-hidden="true">
        {done.toLocaleString("en")} of {plural(total, "function")}
      </span>
    </span>
  );
}
