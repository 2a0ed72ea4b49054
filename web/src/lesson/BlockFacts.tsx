import { Check, Minus, X } from "lucide-preact";
import type { Inspection } from "phiground";
import { useEffect, useState } from "preact/hooks";
import { complain } from "../notice";
import { Capped } from "../ui/Capped";
import { IconButton } from "../ui/IconButton";
import { messageOf } from "../wording";
import { lessonWorker } from "./outline";
import { Code, Names, Prose } from "./Prose";
import { choose, dominatedBy } from "./pointing";
import { SidePane } from "./SidePane";
import { type Shown, shown } from "./shown";
import type { LessonRequest } from "./worker";

/** The footer of the graph. It has the facts of the block that is pointed at, or else the function's first line and a legend. */
export function BlockSummary({ node }: { node: number | null }) {
  const now = shown.value;
  const block = node === null ? undefined : now?.outline.function.blocks[node];
  if (!now || !block || node === null)
    return (
      <div class="summary">
        <p>{now && <Code text={now.frame.header.replace(/\s*\{$/, "")} language={now.language} />}</p>
        <p class="hint">
          <span class="back-edge-key">back edge</span> {now?.outline.inspectionHint}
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

/** What the lesson has to say about the block that was clicked. */
export function InspectionPane({ now, node }: { now: Shown; node: number }) {
  const { request } = now;
  const [fetched, setFetched] = useState<{
    request: LessonRequest;
    node: number;
    inspection: Inspection | null;
  }>();

  useEffect(() => {
    lessonWorker
      .call((api) => api.inspect(request, node))
      .then(
        (inspection) => setFetched({ request, node, inspection }),
        (error) => complain(`There is no answer: ${messageOf(error)}.`),
      );
  }, [request, node]);

  // The answers about another block, or from another lesson, must not stand under this block's name.
  const inspection = fetched?.node === node ? fetched.inspection : null;
  const answers = inspection && fetched?.request === request ? inspection.answers : [];
  return (
    <SidePane
      class="why"
      title={inspection?.title ?? now.outline.function.blocks[node]?.name ?? ""}
      controls={<IconButton icon={X} label="Close" onClick={() => choose(null)} />}
    >
      {inspection?.note && <p class="aside">{inspection.note}</p>}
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
