import { licencesPath } from "virtual:clang-asset";
import { X } from "lucide-preact";
import { useEffect } from "preact/hooks";
import { opened } from "../document/state";
import { Editor } from "../editor/Editor";
import { TryAgain } from "../network/RetryNote";
import { Pane } from "../panes/Pane";
import { DiagnosticList } from "../report/Diagnostics";
import { TextExcerpt } from "../report/Excerpt";
import { IconButton } from "../ui/IconButton";
import { plural } from "../wording";
import { ClangNote } from "./ClangNote";
import { clang, resumeClang } from "./clang/client";
import { clangFailure, closeC, cResult, lastCResult, makeInput } from "./compilation";
import { goToInC, mountC } from "./editor";
import { cText, isInputReplaceable } from "./state";
import "../styles/c.css";

export function CPane() {
  useEffect(() => void resumeClang(), []);
  return (
    <Pane
      title="C"
      fileName="main.c"
      content={() => cText.value ?? ""}
      isEmpty={!cText.value}
      controls={
        <>
          <Summary />
          <IconButton icon={X} label="Close the C editor" onClick={closeC} />
        </>
      }
    >
      <Editor key={opened.value} mount={mountC} />
      <ClangDiagnostics />
      <div role="status">
        <EditedInputNote />
        <FailureNote />
        <ClangNote />
      </div>
    </Pane>
  );
}

/** Names the compiler, and counts what it found. */
function Summary() {
  const status = clang.value;
  if (status.state !== "ready") return null;
  const diagnostics = cResult.value?.diagnostics ?? [];
  const errors = diagnostics.filter(({ severity }) => severity === "error").length;
  const warnings = diagnostics.length - errors;
  return (
    <span class="c-summary">
      {errors > 0 && <span class="badge error">{plural(errors, "error")}</span>}
      {warnings > 0 && <span class="badge warning">{plural(warnings, "warning")}</span>}
      {!status.isCached && (
        <span title="This browser did not store clang for the next visit.">not cached</span>
      )}
      <a href={licencesPath} target="_blank" rel="noreferrer" title="The licences of clang">
        clang 22
      </a>
      -O0 -g
    </span>
  );
}

/** The last list stays while the user types, greyed, so that the editor does not change its height at each key. */
function ClangDiagnostics() {
  const result = lastCResult.value;
  if (!result || result.diagnostics.length === 0) return null;
  const { source, diagnostics } = result;
  return (
    <div class="c-diagnostics" data-outdated={result !== cResult.value || undefined}>
      <DiagnosticList diagnostics={diagnostics}>
        {(place) => <TextExcerpt text={source} place={place} onClick={() => goToInC(source, place)} />}
      </DiagnosticList>
    </div>
  );
}

function EditedInputNote() {
  if (isInputReplaceable.value) return null;
  const result = cResult.value;
  return (
    <div class="c-note">
      <p>The input has edits of its own, so it no longer follows this C.</p>
      {result?.ir !== undefined && (
        <button type="button" class="button more" onClick={() => makeInput(result)}>
          Replace it from the C
        </button>
      )}
    </div>
  );
}

function FailureNote() {
  if (!clangFailure.value) return null;
  return (
    <div class="c-note">
      <p>Clang stopped: {clangFailure.value.message}. The next edit starts it again.</p>
      <TryAgain />
    </div>
  );
}
