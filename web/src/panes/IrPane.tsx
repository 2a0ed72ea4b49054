import { computed } from "@preact/signals";
import type { Result } from "../compiler/live";
import { comparedStages, irStaleness, shownIr } from "../compiler/results";
import { changeOptions } from "../document/session";
import type { PageOptions } from "../document/snapshot";
import { options } from "../document/state";
import { Editor } from "../editor/Editor";
import { languages } from "../editor/languages";
import { mountOutput } from "../editor/output";
import { wholeText } from "../editor/pane-text";
import { tools } from "../editor/toolbox";
import { StagePicker } from "../pipeline/StagePicker";
import { type Segment, Segments } from "../ui/Segments";
import { IR_LANGUAGES, type IrLanguage } from "./languages";
import { NoOutput } from "./NoOutput";
import { Pane } from "./Pane";

type Form = PageOptions["emit"];

const GENERIC: Segment<Form> = { value: "generic", label: "Generic" };

const FORMS: Record<IrLanguage, Segment<Form>[]> = {
  mlir: [{ value: undefined, label: "Custom" }, GENERIC],
  llvm: [{ value: undefined, label: "LLVM" }, { value: "mlir", label: "MLIR" }, GENERIC],
  tac: [{ value: undefined, label: "TAC" }, { value: "mlir", label: "MLIR" }, GENERIC],
};

function languageOf(result?: Result | null): IrLanguage {
  return !result || result.options.emit ? "mlir" : result.compilation.language;
}

const shown = computed(() => {
  const stages = comparedStages.value;
  if (stages && tools.value)
    return tools.value.stageChanges(stages, languages[languageOf(stages.after)].comment);
  return shownIr.value && wholeText(shownIr.value, "ir");
});

function mount(parent: HTMLElement) {
  return mountOutput(parent, { pane: "ir", label: "IR text", shown, languageOf });
}

export function IrPane() {
  const result = shownIr.value;
  const forms = FORMS[result?.compilation.language ?? "mlir"];
  return (
    <Pane
      title="Promoted IR"
      fileName={`promoted.${IR_LANGUAGES[languageOf(result)].extension}`}
      content={() => result?.compilation.ir ?? ""}
      isEmpty={!result?.compilation.ir}
      staleness={irStaleness}
      controls={
        <Segments
          label="Form"
          segments={forms}
          chosen={forms.find(({ value }) => value === options.value.emit)?.value}
          onChoose={(emit) => changeOptions({ emit })}
        />
      }
      footer={
        <>
          <StagePicker />
          <span class="legend added" data-compares={Boolean(comparedStages.value) || undefined}>
            added
          </span>
        </>
      }
    >
      {!result && <NoOutput />}
      <Editor mount={mount} />
    </Pane>
  );
}
