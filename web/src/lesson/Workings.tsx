// What a lecturer keeps at the side of the board in each phase.

import { Check, X } from "lucide-preact";
import type { BlockFacts, Carrier, Frame } from "phiground";
import { type Shown, shown } from "./board";
import { Code, Names, Subscripted } from "./Prose";
import { phaseAt } from "./phases";
import { SidePane } from "./SidePane";

type Props = { now: Shown };

export function Workings() {
  const now = shown.value;
  if (!now) return <SidePane title="Blocks" />;
  const phase = now.still === undefined ? phaseAt(now.outline, now.frame.step).phase : undefined;
  const [title, content] = {
    facts: () => ["Blocks", <Merges now={now} columns={allFacts(now)} />] as const,
    slots: () => ["Slots", <Slots now={now} />] as const,
    dominators: () => ["Blocks", <BlockTable now={now} columns={factsSoFar(now).slice(0, 1)} />] as const,
    frontiers: () => ["Blocks", <BlockTable now={now} columns={factsSoFar(now)} />] as const,
    placement: () => [now.positions.size > 1 ? "Worklist" : "Regions", <Placing now={now} />] as const,
    renaming: () => ["Stacks", <Stacks frame={now.frame} />] as const,
    cleanup: () => ["Merges placed", <Merges now={now} columns={allFacts(now).slice(2, 3)} />] as const,
    leaving: () => ["Copies", <Copies now={now} />] as const,
  }[phase ?? "facts"]();
  return <SidePane title={title}>{content}</SidePane>;
}

/** A heading, and a block's names under it: undefined while they are not known. */
type Column = [string, (block: BlockFacts, node: number) => string[] | undefined];

function allFacts({ outline: { slot } }: Shown): Column[] {
  return [
    ["idom", ({ idom }) => (idom === null ? [] : [idom])],
    ["frontier", ({ frontier }) => frontier],
    ["merges", ({ phis }) => phis.filter((name) => slot === undefined || name === slot)],
    ["live in", ({ live }) => live],
  ];
}

function factsSoFar({ frame, outline }: Shown): Column[] {
  const { blocks } = outline.function;
  const known = new Set(frame.dominators);
  const members = blocks.map((): string[] => []);
  for (const [node, member] of frame.frontiers) members[node]?.push(blocks[member]?.name ?? "");
  return [
    ["idom", ({ idom }, node) => (!known.has(node) ? undefined : idom === null ? [] : [idom])],
    [
      "frontier",
      ({ frontier }, node) => (frontier.length === 0 || members[node]?.length ? members[node] : undefined),
    ],
  ];
}

/** The merges that placement makes: those in blocks, and those that structured ops gain. */
function Merges({ now, columns }: Props & { columns: Column[] }) {
  // A lone block has no merges, and a table of nothing else would seem to deny those of the regions.
  const isTableEmpty = columns.length === 1 && now.positions.size === 1 && carriersOf(now).length > 0;
  const isCleanedUp = now.still !== undefined && now.still > 0;
  return (
    <>
      {isCleanedUp && (
        <p class="aside">
          The graph shows the code after clean-up, which removes each merge that is unused or has only one
          value. This table and the counts under Placement are from before clean-up.
        </p>
      )}
      {!isTableEmpty && <BlockTable now={now} columns={columns} />}
      <Carriers now={now} relation="merges" />
      {carriersOf(now).some(({ op }) => op === "scf.while") && (
        <p class="aside">An scf.while has two merges for each slot: one before its test, and one after.</p>
      )}
    </>
  );
}

/** The structured ops that carry the slots which the lesson follows. */
function carriersOf({ outline: { slot, function: facts } }: Shown): Carrier[] {
  if (slot === undefined) return facts.carriers;
  return facts.carriers
    .filter(({ slots }) => slots.includes(slot))
    .map((carrier) => ({ ...carrier, slots: [slot] }));
}

function Carriers({ now, relation }: Props & { relation: string }) {
  const carriers = carriersOf(now);
  if (carriers.length === 0) return null;
  return (
    <ul class="rows">
      {carriers.map(({ op, slots, place }) => (
        <li key={place.from}>
          <code class="code">{op}</code>
          <span>
            {relation} <Names names={slots} />
          </span>
        </li>
      ))}
    </ul>
  );
}

function BlockTable({ now, columns }: Props & { columns: Column[] }) {
  return (
    <table class="facts">
      <thead>
        <tr>
          <th scope="col">block</th>
          {columns.map(([heading]) => (
            <th key={heading} scope="col">
              {heading}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {now.outline.function.blocks.map((block, node) => (
          <tr
            key={block.name}
            class={now.still === undefined && node === now.frame.focus ? "current" : undefined}
          >
            <th scope="row">{block.name}</th>
            {columns.map(([heading, namesOf]) => {
              const names = namesOf(block, node);
              return <td key={heading}>{names && (names.join(" ") || <span class="none">–</span>)}</td>;
            })}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function Slots({ now: { outline, frame } }: Props) {
  const slots = outline.function.slots.filter(
    ({ name }) => outline.slot === undefined || name === outline.slot,
  );
  const judged = slots.findIndex(({ name }) => name === frame.slot);
  return (
    <ul class="rows">
      {slots.map(({ name, promoted }, index) => (
        <li key={name} class={index === judged ? "current" : undefined}>
          <code class="code">{name}</code>
          {index <= judged && (
            <span class={`outcome ${promoted ? "good" : "warning"}`}>
              {promoted ? <Check /> : <X />}
              {promoted ? "can be promoted" : "stays in memory"}
            </span>
          )}
        </li>
      ))}
    </ul>
  );
}

function Placing({ now }: Props) {
  const { frame, outline } = now;
  const { blocks } = outline.function;
  return (
    <>
      {blocks.length > 1 && (
        <>
          <div class="worklist">
            <span>
              {frame.slot === undefined ? (
                "No slot in hand"
              ) : (
                <>
                  For <code class="code">{frame.slot}</code>
                </>
              )}
            </span>
            {frame.slot !== undefined && <Chips label="Worklist" names={frame.worklist} />}
          </div>
          <BlockTable now={now} columns={allFacts(now).slice(1, 2)} />
        </>
      )}
      {blocks.length === 1 && carriersOf(now).length === 0 && <p class="aside">No region needs a merge.</p>}
      <Carriers now={now} relation="stores to" />
    </>
  );
}

function Stacks({ frame }: { frame: Frame }) {
  return (
    <>
      <ul class="rows stacks">
        {frame.stacks.map(({ slot, values, isChanged }) => (
          <li key={slot} class={isChanged ? "current" : undefined}>
            <code class="code">{slot}</code>
            <Chips label={`Stack of ${slot}`} names={values} />
          </li>
        ))}
      </ul>
      <p class="aside">The top of a stack is its last name.</p>
    </>
  );
}

function Chips({ label, names }: { label: string; names: string[] }) {
  if (names.length === 0) return <span class="none">empty</span>;
  return (
    <ol class="chips" aria-label={label}>
      {names.map((name, index) => (
        <li key={index}>
          <Subscripted text={name} />
        </li>
      ))}
    </ol>
  );
}

function Copies({ now: { frame, language } }: Props) {
  if (frame.copies.length === 0)
    return <p class="aside">The copies of each edge appear here, with their assembly.</p>;
  return (
    <div class="copies">
      <h3>All at once</h3>
      {frame.copies.map((text) => (
        <Code key={text} text={text} language={language} />
      ))}
      <h3>In the assembly</h3>
      {frame.moves.map((text, index) => (
        <Code key={index} text={` ${text}`} language="assembly" />
      ))}
      {frame.moves.length === 0 && <span class="none">no instruction</span>}
    </div>
  );
}
