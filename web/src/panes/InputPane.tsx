import { computed } from "@preact/signals";
import { cText, isBehindC, looksLikeC } from "../c/state";
import { latest } from "../compiler/results";
import { staleness } from "../compiler/staleness";
import { changeOptions, openBlankC } from "../document/session";
import { opened, options, text, view } from "../document/state";
import { Editor } from "../editor/Editor";
import { mountInput } from "../editor/input";
import { lazy } from "../ui/lazy";
import { Switch } from "../ui/Switch";
import { IR_LANGUAGES } from "./languages";
import { Pane } from "./Pane";

const isEmpty = computed(() => text.value === "");
const inputStaleness = staleness(() => isBehindC.value);
const COffer = lazy(async () => (await import("../c/COffer")).COffer);

export function InputPane() {
  const { name, extension } = IR_LANGUAGES[latest.value?.compilation.language ?? "mlir"];
  const isC = latest.value?.document === opened.value && looksLikeC(latest.value.compilation);
  return (
    <Pane
      title="Input"
      fileName={`input.${extension}`}
      content={() => text.value}
      isEmpty={isEmpty.value}
      staleness={inputStaleness}
      controls={<StrictSwitch />}
      footer={
        <>
          {latest.value && !isC && !isEmpty.value && <span>{name}</span>}
          {extension === "tac" && <MemoryFormButton />}
          {extension !== "tac" && cText.value === undefined && !isC && (
            <button type="button" class="link" onClick={openBlankC}>
              Start from C
            </button>
          )}
          {extension !== "tac" && <span class="legend removed">removed by the passes</span>}
        </>
      }
    >
      {isC && <COffer />}
      <Editor key={opened.value} mount={mountInput} />
    </Pane>
  );
}

function StrictSwitch() {
  return (
    <Switch
      label="Strict"
      title="Make each tolerated fault an error, as it is in LLVM 22 or MLIR 22"
      isOn={options.value.strict}
      onChange={(strict) => changeOptions({ strict })}
    />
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
