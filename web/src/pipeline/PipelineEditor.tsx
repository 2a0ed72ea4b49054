// The content of the Passes menu: the presets, the passes that can be added, and the pipeline in its order.

import { Plus } from "lucide-preact";
import type { PassInfo } from "phiground";
import { knownPasses } from "../compiler/results";
import { changeOptions, choosePasses } from "../document/session";
import { options } from "../document/state";
import { NoOutput } from "../panes/NoOutput";
import { pipelineInWords } from "../wording";
import { PassOrder } from "./PassOrder";
import { presets } from "./presets";
import "../styles/pipeline.css";

export function PipelineEditor() {
  const { passes } = options.value;
  if (knownPasses.value.length === 0) return <NoOutput />;
  return (
    <div class="pipeline-editor">
      <Presets />
      <section>
        <h2>Add a pass</h2>
        <ul>
          {knownPasses.value
            .filter(({ steps }) => steps.length === 0)
            .map((pass) => (
              <PassToAdd key={pass.name} pass={pass} />
            ))}
        </ul>
      </section>
      <section>
        <h2>Run in this order</h2>
        <PassOrder />
        <h2>Then, in the assembly</h2>
        <LoopConstantsSwitch />
      </section>
      <p class="unseen" aria-live="polite">
        Order: {pipelineInWords(passes)}
      </p>
    </div>
  );
}

function Presets() {
  const chosen = options.value.passes.join();
  return (
    <ul class="presets" aria-label="Presets">
      {presets.value.map(({ name, passes }) => (
        <li key={name}>
          <button
            type="button"
            class="button"
            data-item
            title={pipelineInWords(passes)}
            aria-pressed={passes.join() === chosen}
            onClick={() => choosePasses(passes)}
          >
            {name}
          </button>
        </li>
      ))}
    </ul>
  );
}

function PassToAdd({ pass: { name, summary } }: { pass: PassInfo }) {
  const { passes } = options.value;
  const uses = passes.filter((used) => used === name).length;
  return (
    <li>
      <button type="button" class="menu-item pass" data-item onClick={() => choosePasses([...passes, name])}>
        <Plus />
        <code>
          <span class="unseen">Add </span>
          {name} {uses > 0 && <span class="badge note">runs {uses}×</span>}
        </code>
        <small>{summary}</small>
      </button>
    </li>
  );
}

function LoopConstantsSwitch() {
  const { loopConstants } = options.value;
  return (
    <ul>
      <li>
        <label class="menu-item pass">
          <input
            type="checkbox"
            data-item
            checked={loopConstants}
            onChange={() => changeOptions({ loopConstants: !loopConstants })}
          />
          <code>loop constants</code>
          <small>Load wide constants before the loops that use them</small>
        </label>
      </li>
    </ul>
  );
}
