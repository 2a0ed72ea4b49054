import type { Result } from "../compiler/live";
import { assemblyStaleness, lastGood, shownAssembly, unpromoted } from "../compiler/results";
import { changeOptions } from "../document/session";
import { options } from "../document/state";
import { Editor } from "../editor/Editor";
import { mountOutput } from "../editor/output";
import { Diagnostics } from "../report/Diagnostics";
import { Segments } from "../ui/Segments";
import { plural } from "../wording";
import { NoOutput } from "./NoOutput";
import { Pane } from "./Pane";

function mount(parent: HTMLElement) {
  return mountOutput(parent, {
    pane: "asm",
    label: "Assembly text",
    shown: shownAssembly,
    languageOf: () => "assembly",
  });
}

export function AssemblyPane() {
  const result = shownAssembly.value;
  const refusals =
    result?.compilation.codegen.diagnostics.filter(({ severity }) => severity === "error") ?? [];
  return (
    <Pane
      title="Assembly"
      fileName={`${options.value.listing}.s`}
      content={() => result?.compilation.asm ?? ""}
      isEmpty={!result?.compilation.asm}
      staleness={assemblyStaleness}
      controls={
        <Segments
          label="Syntax"
          segments={[
            { value: "att", label: "AT&T" },
            { value: "intel", label: "Intel" },
          ]}
          chosen={options.value.syntax}
          onChoose={(syntax) => changeOptions({ syntax })}
        />
      }
    >
      {!result && <NoOutput />}
      {result && refusals.length > 0 && (
        <div class="refusals">
          <Diagnostics result={result} diagnostics={refusals} />
        </div>
      )}
      <Editor mount={mount} />
      <Segments
        class="comparison"
        label="Listing"
        segments={[
          { value: "promoted", label: <Cost title="Promoted" result={lastGood.value} /> },
          { value: "unpromoted", label: <Cost title="Unpromoted" result={unpromoted.value} /> },
        ]}
        chosen={options.value.listing}
        onChoose={(listing) => changeOptions({ listing })}
      />
    </Pane>
  );
}

function Cost({ title, result }: { title: string; result: Result | null }) {
  const codegen = result?.compilation.codegen;
  return (
    <>
      <strong>{title}</strong>
      <span>{codegen && plural(codegen.instructions, "instruction")}</span>
      <span>{codegen && plural(codegen.memoryAccesses, "memory access", "memory accesses")}</span>
    </>
  );
}
