import { download, hasCompiler } from "./download";
import { RetryNote, TryAgain } from "./RetryNote";

/** Tells how far the compiler's download has come, or why it has failed. */
export function DownloadNote() {
  const now = download.value;
  if (now.state === "done") return null;
  if (now.state === "failed") return <RetryNote>The compiler could not be loaded: {now.cause}.</RetryNote>;
  return (
    <p class="pane-note late">
      {now.state === "moving" ? "Loading the compiler…" : "The compiler's download has stalled."}
      <span class="progress">
        <progress aria-label="Compiler downloaded" value={now.received} max={now.size} />
        {/* A screen reader has the bar, and would otherwise read out every new count. */}
        <span aria-hidden="true">
          {kilobytes(now.received)} of {kilobytes(now.size)} kB
        </span>
      </span>
      {now.state === "stalled" && <TryAgain />}
    </p>
  );
}

/** On a phone the panes that wait for the compiler are below the screen, so this bar stays in sight. */
export function DownloadBar() {
  if (hasCompiler.value) return null;
  return (
    <aside class="download-bar" aria-label="Download">
      <DownloadNote />
    </aside>
  );
}

function kilobytes(bytes: number): string {
  return Math.floor(bytes / 1000).toLocaleString("en");
}
