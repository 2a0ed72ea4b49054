import { useEffect } from "preact/hooks";
import { CLANG_COMMAND } from "../wording";
import { CLANG_SIZE, ClangNote } from "./ClangNote";
import { clang, loadClang, resumeClang } from "./clang/client";
import { moveInputToC } from "./compilation";
import "../styles/c.css";

/** Stands over an input that is C, and offers to compile it. */
export function COffer() {
  useEffect(() => void resumeClang(), []);
  const { state } = clang.value;
  const needsDownload = state !== "starting" && state !== "ready";

  if (state === "not on this site") {
    return (
      <div role="status">
        <ClangNote />
      </div>
    );
  }

  function accept() {
    moveInputToC();
    void loadClang();
  }
  return (
    <div class="c-note c-offer" role="status">
      <p>This looks like C. Clang can turn it into IR, here in this browser.</p>
      <button type="button" class="button primary" onClick={accept}>
        Compile it with clang{needsDownload && ` (${CLANG_SIZE} download)`}
      </button>
      <p class="aside">
        For C++, paste the .ll file from your own clang: <code>{CLANG_COMMAND}pp</code>
      </p>
    </div>
  );
}
