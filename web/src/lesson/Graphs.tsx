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
import { boardStaleness, type Shown, shown } from "./board";
import type { Emphasis } from "./emphasis";
import { NoLesson } from "./NoLesson";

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
  const subject = boxOf(scene, emphasis?.subject);
  const row = now?.hasCode
    ? now.frame.code[emphasis?.subject ?? -1]?.findIndex(({ change }) => change !== "none")
    : -1;
  return (
    <GraphPane
      title="Control flow"
      name="cfg"
      scene={scene}
      placeholder={<NoGraph graph="cfg" />}
      subject={
        subject && row && row > 0 ? { ...subject, y: subject.y + row * LINE, height: 3 * LINE } : subject
      }
      company={emphasis?.edges.flat().flatMap((node) => boxOf(scene, node) ?? [])}
      controls={
        <>
          {boardStaleness.hasBadge.value && <StaleBadge />}
          <ContentSwitch />
        </>
      }
      footer={footer}
      {...pointing}
    />
  );
}

/** In the step-through, the tree grows as its links are found. */
export function TreePane({ emphasis, ...pointing }: Props) {
  const scene = sceneOf(shown.value, "tree", ({ frame, still, outline }) => {
    const known = new Set(frame.dominators);
    const isKnown = (node: number) =>
      still !== undefined || known.has(node) || outline.function.blocks.length === 1;
    const path = new Set(frame.path);
    return {
      look: (node) => ({ role: emphasis?.looks.get(node)?.role ?? (isKnown(node) ? undefined : "pending") }),
      linkLook: ({ to }) => (!isKnown(to) ? "pending" : path.has(to) ? "followed" : "plain"),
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
  dress: (now: Shown) => Omit<Scene, "drawing" | "names">,
): Scene | undefined {
  const drawing = now?.[graph];
  if (!now || typeof drawing !== "object") return undefined;
  return { drawing, names: [...now.positions.keys()], ...dress(now) };
}

function NoGraph({ graph }: { graph: "cfg" | "tree" }) {
  const layoutFailure = shown.value?.[graph];
  return typeof layoutFailure === "string" ? <RetryNote>{layoutFailure}</RetryNote> : <NoLesson />;
}

function boxOf(scene: Scene | undefined, node: number | undefined): Box | undefined {
  return node === undefined ? undefined : scene?.drawing.boxes[node];
}
