// The panes of the control-flow graph and of the dominator tree.

import type { ComponentChildren } from "preact";
import { changeOptions } from "../document/session";
import { options, view } from "../document/state";
import type { Box } from "../graph/drawing";
import type { Scene } from "../graph/Figure";
import { GraphPane } from "../graph/GraphPane";
import { LINE } from "../graph/metrics";
import type { Pointing } from "../graph/Viewport";
import { RetryNote } from "../network/RetryNote";
import { type Segment, Segments } from "../ui/Segments";
import { StaleBadge } from "../ui/StaleBadge";
import type { Emphasis } from "./emphasis";
import { NoLesson } from "./NoLesson";
import { lessonStaleness, type Shown, shown } from "./shown";

interface Props extends Pointing {
  emphasis: Emphasis | null;
}

export function CfgPane({ emphasis, footer, ...pointing }: Props & { footer: ComponentChildren }) {
  const now = shown.value;
  const scene = sceneOf(now, "cfg", (now) => ({
    code: now.hasCode ? { blocks: now.frame.code, language: now.language } : undefined,
    look: (node) => emphasis?.looks.get(node) ?? {},
    linkLook: ({ from, to }) =>
      emphasis?.edges.some(([a, b]) => a === from && b === to) ? "followed" : "plain",
    hasArrows: true,
  }));
  return (
    <GraphPane
      title="Control flow"
      name="cfg"
      scene={scene}
      placeholder={<NoGraph graph="cfg" />}
      subject={partToReveal(now, scene, emphasis?.subject)}
      context={emphasis?.edges.flat().flatMap((node) => boxOf(scene, node) ?? [])}
      controls={
        <>
          {lessonStaleness.hasBadge.value && <StaleBadge />}
          <ContentSwitch />
        </>
      }
      footer={footer}
      {...pointing}
    />
  );
}

/** A lesson may leave some blocks pending, so that the tree grows as its links are found. */
export function TreePane({ emphasis, ...pointing }: Props) {
  const scene = sceneOf(shown.value, "tree", ({ frame }) => {
    const pending = new Set(frame.tree.pending);
    const path = new Set(frame.tree.path);
    return {
      look: (node) => ({
        role: emphasis?.looks.get(node)?.role ?? (pending.has(node) ? "pending" : undefined),
      }),
      linkLook: ({ to }) => (pending.has(to) ? "pending" : path.has(to) ? "followed" : "plain"),
      hasArrows: false,
    };
  });
  return (
    <GraphPane
      title="Dominators"
      name="dominators"
      scene={scene}
      placeholder={<NoGraph graph="tree" />}
      subject={boxOf(scene, emphasis?.subject)}
      {...pointing}
    />
  );
}

function ContentSwitch() {
  const { blocks } = options.value;
  const code: Segment<typeof blocks>[] =
    view.value === "graphs"
      ? [
          { value: "code", label: "Input" },
          { value: "promoted", label: "Promoted" },
        ]
      : [{ value: "code", label: "Code" }];
  return (
    <Segments
      label="Blocks show"
      segments={[...code, { value: "names", label: "Names" }]}
      chosen={blocks === "promoted" && view.value !== "graphs" ? "code" : blocks}
      onChoose={(blocks) => changeOptions({ blocks })}
    />
  );
}

function sceneOf(
  now: Shown | null,
  graph: "cfg" | "tree",
  decorate: (now: Shown) => Omit<Scene, "drawing" | "names">,
): Scene | undefined {
  const drawing = now?.[graph];
  if (!now || typeof drawing !== "object") return undefined;
  return { drawing, names: [...now.positions.keys()], ...decorate(now) };
}

function NoGraph({ graph }: { graph: "cfg" | "tree" }) {
  const layoutFailure = shown.value?.[graph];
  return typeof layoutFailure === "string" ? <RetryNote>{layoutFailure}</RetryNote> : <NoLesson />;
}

/** The first lines of a block that the step changes, or else the whole block. */
function partToReveal(
  now: Shown | null,
  scene: Scene | undefined,
  node: number | undefined,
): Box | undefined {
  const box = boxOf(scene, node);
  if (!box || node === undefined || !now?.hasCode) return box;
  const row = now.frame.code[node]?.findIndex(({ change }) => change !== "none") ?? -1;
  return row > 0 ? { ...box, y: box.y + row * LINE, height: 3 * LINE } : box;
}

function boxOf(scene: Scene | undefined, node: number | undefined): Box | undefined {
  return node === undefined ? undefined : scene?.drawing.boxes[node];
}
