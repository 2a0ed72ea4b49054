import type { CodeLine } from "phiground";
import { useId } from "preact/hooks";
import type { LanguageName } from "../editor/languages";
import { Block, type Look } from "./Block";
import { type Box, type Drawing, type Link, overlap } from "./drawing";

/** A drawing, and all that is shown on it at one moment. */
export interface Scene {
  drawing: Drawing;
  names: string[];
  code?: { blocks: CodeLine[][]; language: LanguageName };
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
          tabIndex={node === tabStop ? 0 : -1}
          {...look(node)}
        />
      ))}
    </>
  );
}
