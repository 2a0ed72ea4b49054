import { Play, Square } from "lucide-preact";
import type { Progress } from "phiground";
import { Verdict } from "../report/Verdict";
import { plural } from "../wording";
import type { Task } from "./task";

/** Submits its form. Stop has a place of its own, so that a quick answer cannot turn it into a start. */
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

/** What there is to say of a task that has no answer. */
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
