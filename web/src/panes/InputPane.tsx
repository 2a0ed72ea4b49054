import { latest } from "../compiler/results";
import { opened, text } from "../document/state";
import { Editor } from "../editor/Editor";
import { mountInput } from "../editor/input";
import { IR_LANGUAGES } from "./languages";
import { Pane } from "./Pane";

export function InputPane() {
  const { name, extension } = IR_LANGUAGES[latest.value?.compilation.language ?? "mlir"];
  return (
    <Pane
      title="Input"
      fileName={`input.${extension}`}
      content={() => text.value}
      footer={
        <>
          <span>{name}</span>
          <span class="legend removed">removed by the passes</span>
        </>
      }
    >
      <Editor key={opened.value} mount={mountInput} />
    </Pane>
  );
}
