// The contents of a graph's SVG: arrowheads, edges and blocks. The pane on the page and the export both use
// it.

import type { CodeLine } from "phiground";
import { useId } from "preact/hooks";
import type { LanguageName } from "../editor/languages";
import { Block, type Look } from "./Block";
import { type Box, type Drawing, type Link, overlap } from "./drawing";
import { LINE } from "./metrics";

/** A tall block draws its lines in groups of this size, so that panning seldom renders it again. */
const ROWS_PER_GROUP = 64;

/** A drawing, and all that is shown on it at one moment. */
export interface Scene {
  drawing: Drawing;
  names: string[];
  code?: { blocks: CodeLine[][]; language: LanguageName };
  /** How each block is highlighted. */
  look: (node: number) => Look;
  linkLook: (link: Link) => "plain" | "followed" | "pending";
  hasArrows: boolean;
}

interface Props {
  scene: Scene;
  /** Only the code in this area is drawn, which keeps a large function quick. */
  legible: Box | null;
  /** The one block that the Tab key stops at. */
  tabStop?: number;
}

export function Figure({ scene, legible, tabStop }: Props) {
  const { drawing, names, code, look, linkLook, hasArrows } = scene;
  const id = useId();
  return (
    <>
      <defs>
        {["plain", "back", "followed"].map((kind) => (
          <marker
            key={kind}
            id={`${id}-${kind}`}
            viewBox="0 0 10 10"
            refX={9}
            refY={5}
            markerWidth={kind === "followed" ? 13 : 10}
            markerHeight={13}
            markerUnits="userSpaceOnUse"
            orient="auto"
          >
            <path class={`arrow ${kind}`} d="M0,0.8L10,5L0,9.2z" />
          </marker>
        ))}
      </defs>
      {drawing.links.map((link, index) => {
        const state = linkLook(link);
        const arrow = state === "plain" && link.isBack ? "back" : state;
        return (
          <path
            key={index}
            class={`edge ${state}${link.isBack ? " back" : ""}`}
            d={link.path}
            marker-end={hasArrows ? `url(#${id}-${arrow})` : undefined}
          />
        );
      })}
      {drawing.boxes.map((box, node) => (
        <Block
          key={node}
          node={node}
          box={box}
          name={names[node] ?? ""}
          language={code?.language}
          lines={legible && overlap(box, legible) ? code?.blocks[node] : undefined}
          {...rowsWithin(box, legible)}
          tabIndex={node === tabStop ? 0 : -1}
          {...look(node)}
        />
      ))}
    </>
  );
}

/** The rows of a block that lie in an area, rounded outwards to whole groups. */
function rowsWithin(box: Box, area: Box | null) {
  if (!area || !overlap(box, area)) return { firstRow: 0, endRow: 0 };
  const groupAt = (y: number) => (y - box.y) / (LINE * ROWS_PER_GROUP);
  // The block's name may stand above its code, which moves the rows down by up to two lines.
  const top = Math.max(area.y - 2 * LINE, box.y);
  const bottom = Math.min(area.y + area.height, box.y + box.height);
  return {
    firstRow: Math.floor(groupAt(top)) * ROWS_PER_GROUP,
    endRow: Math.ceil(groupAt(bottom)) * ROWS_PER_GROUP,
  };
}
