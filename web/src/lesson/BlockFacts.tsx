import { Check, Minus, X } from "lucide-preact";
import type { Answer } from "phiground";
import { useEffect, useState } from "preact/hooks";
import { complain } from "../notice";
import { Capped } from "../ui/Capped";
import { IconButton } from "../ui/IconButton";
import { messageOf } from "../wording";
import { type Shown, shown } from "./board";
import { why } from "./course";
import { Code, Names, Prose } from "./Prose";
import { choose, dominatedBy } from "./pointing";
import { SidePane } from "./SidePane";
import type { Request } from "./worker";

/** Under the graph: the facts of the block that is pointed at, or else the function's first line and a legend. */
export function BlockSummary({ node }: { node: number | null }) {
  const now = shown.value;
  const block = node === null ? undefined : now?.outline.function.blocks[node];
  if (!now || !block || node === null)
    return (
      <div class="summary">
        <p>{now && <Code text={now.frame.header.replace(/\s*\{$/, "")} language={now.language} />}</p>
        <p class="hint">
          <span class="back-edge-key">back edge</span> {now && "Click a block: why a merge, or none?"}
        </p>
      </div>
    );
  const dominated = dominatedBy(now, node).map((each) => now.outline.function.blocks[each]?.name ?? "");
  return (
    <div class="summary">
      <p>
        <code class="code">{block.name}</code> strictly dominates <Names names={dominated} />
      </p>
      <p>
        Frontier: <Names names={block.frontier} />. Live on entry: <Names names={block.live} />
      </p>
    </div>
  );
}

/** Why each slot has a merge in a block, or has none. Those that have one come first. */
export function WhyPane({ now, node }: { now: Shown; node: number }) {
  const [answered, setAnswered] = useState<{ request: Request; node: number; answers: Answer[] }>();
  // The answers about another block must not stand under this one's name.
  const answers = answered?.request === now.request && answered.node === node ? answered.answers : [];
  const { slot, function: facts } = now.outline;

  useEffect(() => {
    const claims = facts.slots.flatMap(({ name }, subject) =>
      slot === undefined || name === slot ? [{ part: "merge" as const, subject, block: node }] : [],
    );
    why(now, claims).then(
      (found) =>
        setAnswered({
          request: now.request,
          node,
          answers: found.sort((a, b) => Number(b.holds) - Number(a.holds)),
        }),
      (error) => complain(`There is no answer: ${messageOf(error)}.`),
    );
  }, [now.request, node]);

  return (
    <SidePane
      class="why"
      title={`Merges in ${facts.blocks[node]?.name}`}
      controls={<IconButton icon={X} label="Close" onClick={() => choose(null)} />}
    >
      {facts.slots.length === 0 && <p class="aside">This function has no slots.</p>}
      <ul class="reasons">
        <Capped items={answers}>
          {({ holds, text }) => (
            <li key={text} class={holds ? "good" : undefined}>
              {holds ? <Check /> : <Minus />}
              <p>
                <Prose text={text} />
              </p>
            </li>
          )}
        </Capped>
      </ul>
    </SidePane>
  );
}
