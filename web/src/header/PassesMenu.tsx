import { signal } from "@preact/signals";
import { ArrowLeft, ArrowRight } from "lucide-preact";
import { knownPasses } from "../compiler/results";
import { changeOptions } from "../document/session";
import { opened, options } from "../document/state";
import { NoOutput } from "../panes/NoOutput";
import { IconButton } from "../ui/IconButton";
import { Menu } from "../ui/Menu";
import { inRowOrder, moved, passesOf, type Step, stepsFor, toggled } from "./pipeline";

/**
 * The steps after the last edit in this menu. Unlike the document, the steps also record the places of the passes
 * that are switched off.
 */
const edited = signal<Step[] | null>(null);

opened.subscribe(() => (edited.value = null));

function edit(steps: Step[]): void {
  edited.value = steps;
  changeOptions({ passes: passesOf(steps), stage: undefined });
}

function describe(passes: string[]): string {
  return passes.join(" → ") || "none";
}

export function PassesMenu() {
  return (
    <Menu label="Passes" detail={describe(options.value.passes)}>
      {() => (knownPasses.value.length > 0 ? <PassList /> : <NoOutput />)}
    </Menu>
  );
}

/** Lists the passes in a fixed order. A number on each row tells when its pass runs. */
function PassList() {
  const { passes } = options.value;
  const table = knownPasses.value.map(({ name }) => name);
  const last = edited.value;
  const steps = last && passesOf(last).join() === passes.join() ? last : stepsFor(passes, table);
  return (
    <>
      <ul>
        {inRowOrder(steps).map((step) => (
          <PassRow key={step.row} step={step} steps={steps} />
        ))}
        <li>
          <LoopConstantsSwitch />
        </li>
      </ul>
      <p class="menu-note" aria-live="polite">
        Order: {describe(passes)}
      </p>
    </>
  );
}

function PassRow({ step, steps }: { step: Step; steps: Step[] }) {
  const { name, isOn } = step;
  const running = steps.filter((each) => each.isOn);
  const position = running.indexOf(step);
  const known = knownPasses.value.find((pass) => pass.name === name);
  return (
    <li>
      <label class="menu-item pass">
        <input type="checkbox" data-item checked={isOn} onChange={() => edit(toggled(steps, step))} />
        <code>{name}</code>
        <small>{known?.summary ?? "Phiground has no such pass"}</small>
      </label>
      <span class={isOn ? "pass-order" : "pass-order idle"}>
        <IconButton
          icon={ArrowLeft}
          label={`Run ${name} earlier`}
          disabled={position === 0}
          onClick={() => edit(moved(steps, step, -1))}
        />
        <b title="Its place in the order">{position + 1}</b>
        <IconButton
          icon={ArrowRight}
          label={`Run ${name} later`}
          disabled={position === running.length - 1}
          onClick={() => edit(moved(steps, step, 1))}
        />
      </span>
    </li>
  );
}

/** The switch for hoisting loop constants. The hoisting works on machine code, so its row always comes last. */
function LoopConstantsSwitch() {
  const { loopConstants } = options.value;
  return (
    <label class="menu-item pass">
      <input
        type="checkbox"
        data-item
        checked={loopConstants}
        onChange={() => changeOptions({ loopConstants: !loopConstants })}
      />
      <code>loop constants</code>
      <small>In the assembly, load wide constants before the loops that use them</small>
    </label>
  );
}
