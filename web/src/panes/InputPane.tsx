import { computed } from "@preact/signals";
import { latest } from "../compiler/results";
import { changeOptions } from "../document/session";
import { opened, options, text, view } from "../document/state";
import { Editor } from "../editor/Editor";
import { mountInput } from "../editor/input";
import { inform } from "../notice";
import { copy } from "../ui/export";
import { CLANG_COMMAND } from "../wording";
import { IR_LANGUAGES } from "./languages";
import { Pane } from "./Pane";

const isEmpty = computed(() => text.value === "");

function showClangCommand() {
  inform(`Paste the .ll file from: ${CLANG_COMMAND}`, { label: "Copy", run: () => void copy(CLANG_COMMAND) });
}

export function InputPane() {
  const { name, extension } = IR_LANGUAGES[latest.value?.compilation.language ?? "mlir"];
  return (
    <Pane
      title="Input"
      fileName={`input.${extension}`}
      content={() => text.value}
      isEmpty={isEmpty.value}
      controls={<StrictSwitch />}
      footer={
        <>
          {latest.value && <span>{name}</span>}
          {extension === "tac" ? (
            <MemoryFormButton />
          ) : (
            <button type="button" class="link" title={CLANG_COMMAND} onClick={showClangCommand}>
              From C?
            </button>
          )}
          {extension !== "tac" && <span class="legend removed">removed by the passes</span>}
        </>
      }
    >
      <Editor key={opened.value} mount={mountInput} />
    </Pane>
  );
}

function StrictSwitch() {
  const { strict } = options.value;
  return (
    <label class="strict" title="Make each tolerated fault an error, as it is in LLVM 22 or MLIR 22">
      <input type="checkbox" checked={strict} onChange={() => changeOptions({ strict: !strict })} />
      Strict
    </label>
  );
}

/** TAC hides its slots. The IR pane shows them as MLIR, before any pass. */
function MemoryFormButton() {
  const show = () =>
    changeOptions({ emit: "mlir", stage: 0, view: view.value === "graphs" ? "graphs" : "playground" });
  return (
    <button type="button" class="link" onClick={show}>
      Memory form
    </button>
  );
}
