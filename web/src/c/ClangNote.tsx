import { size } from "virtual:clang-asset";
import { Download } from "lucide-preact";
import { TryAgain } from "../network/RetryNote";
import { complain, inform } from "../notice";
import { copy } from "../ui/export";
import { CLANG_COMMAND } from "../wording";
import { cancelDownload, clang, loadClang } from "./clang/client";
import { isBehindC } from "./state";

export const CLANG_SIZE = `${Math.ceil(size / 1e6)} MB`;

/** Offers the download of clang, and tells how far it has come or why it has failed. */
export function ClangNote() {
  const status = clang.value;
  switch (status.state) {
    case "unknown":
    case "ready":
      return null;
    case "not downloaded":
      return (
        <div class="c-note">
          <p>
            {isBehindC.value ? "This C is not compiled yet." : "To compile your edits, load clang."} Clang
            runs in this browser.
          </p>
          <button
            type="button"
            class={isBehindC.value ? "button primary" : "button more"}
            onClick={loadClang}
          >
            <Download />
            Load clang ({CLANG_SIZE})
          </button>
        </div>
      );
    case "moving":
    case "stalled":
      return (
        <div class="c-note">
          <p>
            {status.state === "moving" ? "Downloading clang…" : "The download of clang has stalled."}
            <span class="progress">
              <progress aria-label="Clang downloaded" value={status.received} max={size} />
              {/* A screen reader has the bar, and would otherwise read out every new count. */}
              <span aria-hidden="true">
                {(status.received / 1e6).toFixed(1)} of {CLANG_SIZE}
              </span>
            </span>
          </p>
          {status.state === "stalled" && <TryAgain />}
          <button type="button" class="button more" onClick={cancelDownload}>
            Cancel
          </button>
        </div>
      );
    case "starting":
      return (
        <div class="c-note">
          <p>Starting clang…</p>
        </div>
      );
    case "failed":
      return (
        <div class="c-note">
          <p>Clang could not be loaded: {status.cause}.</p>
          <TryAgain />
        </div>
      );
    case "not on this site":
      return (
        <div class="c-note">
          <p>
            This site does not have clang. Run your own, and paste its .ll file as the input:{" "}
            <code>{CLANG_COMMAND}</code>
          </p>
          <CopyCommand />
        </div>
      );
  }
}

function CopyCommand() {
  async function copyCommand() {
    if (await copy(CLANG_COMMAND)) inform("The command is copied.");
    else complain("The browser did not allow copying.", { selectable: CLANG_COMMAND });
  }
  return (
    <button type="button" class="button more" onClick={copyCommand}>
      Copy the command
    </button>
  );
}
