import type { Look } from "../graph/Block";
import type { Emphasis } from "../lesson/emphasis";
import { CfgPane, TreePane } from "../lesson/Graphs";
import { activeQuestion, misses, part, toggleMark } from "./questions";
import { Worksheet } from "./Worksheet";

/** The worksheet and its graphs. A click on a block marks it, and pointing at one gives no answer away. */
export function Exercise() {
  const name = activeQuestion.value?.name;
  const graph = {
    emphasis: emphasisOfMarks(),
    onChoose: (node: number | null) => node !== null && toggleMark(node),
  };
  const footer = (
    <div class="summary">
      {name !== undefined && (
        <p>
          Click the blocks {part.value === "frontier" ? "in the frontier of" : "that get a merge for"}{" "}
          <code class="code">{name}</code>.
        </p>
      )}
      <p class="hint">
        <span class="back-edge-key">back edge</span>
      </p>
    </div>
  );
  return (
    <>
      <CfgPane {...graph} footer={footer} />
      <TreePane {...graph} />
      <Worksheet />
    </>
  );
}

function emphasisOfMarks(): Emphasis | null {
  const question = activeQuestion.value;
  if (!question) return null;
  const isFrontier = part.value === "frontier";
  const tag = isFrontier ? "frontier" : "merge";
  const looks = new Map<number, Look>(question.marked.map((node) => [node, { role: "related", tag }]));
  if (isFrontier) looks.set(question.subject, { ...looks.get(question.subject), role: "focus" });
  for (const { subject, block, isMissing } of misses.value ?? [])
    if (subject === question.subject)
      looks.set(block, { role: "wrong", tag: isMissing ? "missed" : "wrong" });
  return { looks, edges: [], subject: isFrontier ? question.subject : undefined };
}
