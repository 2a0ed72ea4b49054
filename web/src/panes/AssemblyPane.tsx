import { computed } from "@preact/signals";
import type { Result } from "../compiler/live";
import { assemblyStaleness, lastGood, shownAssembly, unpromoted } from "../compiler/results";
import { changeOptions } from "../document/session";
import { option, options } from "../document/state";
import { Editor } from "../editor/Editor";
import { mountOutput } from "../editor/output";
import { Refusals } from "../report/lazy";
import { Segments } from "../ui/Segments";
import { Switch } from "../ui/Switch";
import { plural } from "../wording";
import { listingOf } from "./listing";
import { NoOutput } from "./NoOutput";
import { Pane } from "./Pane";

const directives = option("directives");
const demangle = option("demangle");

const shown = computed(
  () =>
    shownAssembly.value &&
    listingOf(shownAssembly.value, { directives: directives.value, demangle: demangle.value }),
);

function mount(parent: HTMLElement) {
  return mountOutput(parent, {
    pane: "asm",
    label: "Assembly text",
    shown,
    languageOf: () => "assembly",
  });
}

export function AssemblyPane() {
  const result = shownAssembly.value;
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
      footer={
        <>
          <Switch
            label="Directives"
            title="Show the assembler's directives. Copy and Download always have them"
            isOn={directives.value}
            onChange={(isOn) => changeOptions({ directives: isOn })}
          />
          {Boolean(result?.compilation.symbols.length) && (
            <Switch
              label="Demangle"
              title="Show the names of C++ and Rust in place of their symbols. Copy and Download always have the symbols"
              isOn={demangle.value}
              onChange={(isOn) => changeOptions({ demangle: isOn })}
            />
          )}
        </>
      }
    >
      {!result && <NoOutput />}
      {result?.compilation.codegen.diagnostics.some(({ severity }) => severity === "error") && (
        <Refusals result={result} />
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
