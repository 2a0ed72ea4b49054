import { ArrowDown, ArrowUp } from "lucide-preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { knownPasses } from "../compiler/results";
import { changeOptions } from "../document/session";
import { options } from "../document/state";
import { IconButton } from "../ui/IconButton";
import { Menu } from "../ui/Menu";

export function PassesMenu() {
  return (
    <Menu label="Passes" detail={options.value.passes.join(" → ") || "none"}>
      {() => <PassList />}
    </Menu>
  );
}

/** The passes that run, in their order, and then the others. */
function PassList() {
  const running = options.value.passes;
  const idle = knownPasses.value.map(({ name }) => name).filter((name) => !running.includes(name));

  // A row that moves loses the focus.
  const used = useRef<HTMLElement>(null);
  useLayoutEffect(() => used.current?.focus());

  function run(passes: string[]) {
    used.current = document.activeElement as HTMLElement;
    changeOptions({ passes, stage: undefined });
  }

  return (
    <ul>
      {[...running, ...idle].map((name, at) => {
        const runs = at < running.length;
        const others = running.toSpliced(at, 1);
        const moveBy = (step: number) => () => run(others.toSpliced(at + step, 0, name));
        return (
          <li key={name}>
            <label class="menu-item pass">
              <input
                type="checkbox"
                data-item
                checked={runs}
                onChange={() => run(runs ? others : [...running, name])}
              />
              <code>{name}</code>
              <small>{knownPasses.value.find((pass) => pass.name === name)?.summary}</small>
            </label>
            {runs && (
              <>
                <IconButton
                  icon={ArrowUp}
                  label={`Run ${name} earlier`}
                  disabled={at === 0}
                  onClick={moveBy(-1)}
                />
                <IconButton
                  icon={ArrowDown}
                  label={`Run ${name} later`}
                  disabled={at === others.length}
                  onClick={moveBy(1)}
                />
              </>
            )}
          </li>
        );
      })}
      <li>
        <LoopConstantsSwitch />
      </li>
    </ul>
  );
}

/** It works on machine code, so it always comes last. */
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
