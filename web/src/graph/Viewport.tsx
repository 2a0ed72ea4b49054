import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Camera } from "./camera";
import type { Box } from "./drawing";
import { Figure, type Scene } from "./Figure";

/** Below this scale, code is a grey blur, and not worth drawing. */
const SMALLEST_LEGIBLE_SCALE = 0.2;

/**
 * `onPoint` reports the block under the pointer or the focus, and `onChoose` a click or a key. `null` is no
 * block.
 */
export interface Pointing {
  onPoint?: (node: number | null) => void;
  onChoose: (node: number | null) => void;
}

interface Props extends Pointing {
  label: string;
  scene: Scene;
  camera: Camera;
  /** What the camera must keep in sight. */
  subject?: Box;
  /** What the camera also shows, if there is room. */
  context?: Box[];
}

/** A graph seen through a camera. The pointer and the keyboard can point at its blocks and choose them. */
export function Viewport({ label, scene, camera, subject, context, onPoint, onChoose }: Props) {
  const svg = useRef<SVGSVGElement>(null);
  // The Tab key stops at only one block, the last to have had the focus. The arrow keys move between blocks.
  const [tabStop, setTabStop] = useState(0);
  const { drawing } = scene;
  const { width, height } = camera.size.value;

  useLayoutEffect(() => (svg.current ? camera.attach(svg.current) : undefined), [camera]);
  useLayoutEffect(() => camera.show(drawing), [camera, drawing]);
  useLayoutEffect(
    () => subject && camera.reveal(subject, context),
    [camera, drawing, JSON.stringify([subject, context]), width, height],
  );

  function onKeyDown(event: KeyboardEvent) {
    const node = nodeOf(event);
    const by = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (node === null || !(by || event.key === "Enter" || event.key === " ")) return;
    event.preventDefault();
    if (!by) return onChoose(node);
    svg.current?.querySelector<SVGElement>(`[data-node="${node + by}"]`)?.focus({ preventScroll: true });
  }

  function onFocusIn(event: FocusEvent) {
    const node = nodeOf(event) ?? 0;
    setTabStop(node);
    if (!(event.target as Element).matches(".block:focus-visible")) return;
    onPoint?.(node);
    camera.reveal(drawing.boxes[node] as Box);
  }

  const { x, y, k } = camera.transform.value;
  return (
    // biome-ignore lint/a11y/useSemanticElements: a fieldset cannot hold shapes.
    <svg
      class="graph"
      ref={svg}
      role="group"
      aria-label={label}
      style={{ touchAction: camera.isWholeInSight() ? "pan-y" : "none" }}
      onClick={(event) => onChoose(nodeOf(event))}
      onPointerMove={(event) => event.pointerType !== "touch" && onPoint?.(nodeOf(event))}
      onPointerLeave={() => onPoint?.(null)}
      onFocusIn={onFocusIn}
      onFocusOut={() => onPoint?.(null)}
      onKeyDown={onKeyDown}
    >
      <g
        class={camera.isFollowing.value ? "gliding" : undefined}
        style={{ transform: `translate(${x}px, ${y}px) scale(${k})` }}
      >
        <Figure
          scene={scene}
          legible={k < SMALLEST_LEGIBLE_SCALE ? null : withSurroundings(camera.visible())}
          tabStop={Math.min(tabStop, drawing.boxes.length - 1)}
        />
      </g>
    </svg>
  );
}

/** The number of the block that an event happened in, if any. */
function nodeOf({ target }: Event): number | null {
  const node = (target as Element).closest<SVGElement>("[data-node]")?.dataset.node;
  return node === undefined ? null : Number(node);
}

/** Adds half a view on every side, so that code is drawn before panning brings it into sight. */
function withSurroundings({ x, y, width, height }: Box): Box {
  return { x: x - width / 2, y: y - height / 2, width: 2 * width, height: 2 * height };
}
