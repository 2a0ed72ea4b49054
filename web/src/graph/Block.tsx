// One block of a graph, in SVG: a box with its name and code, or a pill with only its name. Lengths are in
// the units of the drawing, and the small numbers nudge text into place for the fonts of graph.css.

import type { CodeLine } from "phiground";
import { Component } from "preact";
import type { LanguageName } from "../editor/languages";
import { tokensOf } from "../editor/tokens";
import type { Box } from "./drawing";
import { codeOrigin, fittedLine, fittedName, LINE, PADDING, SIGN } from "./metrics";

/** How a block stands out. Each role has an outline of its own, so that colour is not the only signal. */
export interface Look {
  role?: "focus" | "related" | "within" | "pending" | "wrong";
  /** A word on the block's corner. */
  tag?: string;
}

interface Props extends Look {
  node: number;
  box: Box;
  name: string;
  /** The language of the code. It is absent if the block has room for its name alone. */
  language?: LanguageName;
  lines?: CodeLine[];
  /** Only the lines from `firstRow` up to `endRow` are drawn. */
  firstRow: number;
  endRow: number;
  tabIndex: number;
}

/** The mark before a line, as in a diff. */
export const SIGNS = { none: "", changed: "+", removed: "−" };

export class Block extends Component<Props> {
  // A step changes only a few blocks out of hundreds, so the others are not rendered again.
  override shouldComponentUpdate(next: Props) {
    const keys = Object.keys({ ...this.props, ...next }) as (keyof Props)[];
    return keys.some((key) => next[key] !== this.props[key]);
  }

  render({ node, box, name, language, lines, firstRow, endRow, tabIndex, role, tag }: Props) {
    const { width, height } = box;
    const origin = codeOrigin(name);
    const baseline = PADDING + LINE - 3;
    return (
      // biome-ignore lint/a11y/useSemanticElements: SVG has no button element.
      <g
        class={`block ${role ?? ""}`}
        transform={`translate(${box.x} ${box.y})`}
        data-node={node}
        role="button"
        tabindex={tabIndex}
        aria-label={tag ? `${name}, ${tag}` : name}
      >
        <rect class="face" width={width} height={height} rx={language ? 6 : height / 2} />
        {language && (
          <path class="divider" d={origin.x ? `M${origin.x},0V${height}` : `M0,${origin.y}H${width}`} />
        )}
        <text
          class="name"
          x={language ? PADDING + 1 : width / 2}
          y={baseline - (language && origin.y ? 2 : 0)}
          text-anchor={language ? "start" : "middle"}
        >
          {fittedName(name)}
        </text>
        {language &&
          lines?.slice(firstRow, endRow).map((line, index) => (
            <g
              key={firstRow + index}
              class={`line ${line.change}`}
              transform={`translate(${origin.x} ${origin.y + PADDING + (firstRow + index) * LINE})`}
            >
              <Line {...line} language={language} width={width - origin.x} />
            </g>
          ))}
        <rect class="outline" width={width} height={height} rx={language ? 6 : height / 2} />
        {tag && <Tag text={tag} right={language ? width + 8 : width + 30} middle={height + 4} />}
      </g>
    );
  }
}

/**
 * A highlighted line of code. A changed line gets a band and a sign, and a removed line is also struck out.
 */
function Line({ text, change, language, width }: CodeLine & { language: LanguageName; width: number }) {
  return (
    <>
      {change !== "none" && (
        <>
          <rect width={width} height={LINE} />
          <text class="sign" x={4} y={LINE - 4}>
            {SIGNS[change]}
          </text>
        </>
      )}
      <text x={SIGN} y={LINE - 4}>
        {tokensOf(fittedLine(text, width), language).map((token, index) => (
          <tspan key={index} class={token.class}>
            {token.text}
          </tspan>
        ))}
      </text>
      {change === "removed" && <path d={`M${SIGN},${LINE / 2}H${width - PADDING}`} />}
    </>
  );
}

/** A label on a block's corner, placed by its right edge and its vertical middle. */
function Tag({ text, right, middle }: { text: string; right: number; middle: number }) {
  // The width is estimated from the number of characters, so that nothing has to be measured.
  const width = text.length * 6.6 + 10;
  return (
    <g class="tag" transform={`translate(${right - width} ${middle - 7.5})`}>
      <rect width={width} height={15} rx={7.5} />
      <text x={width / 2} y={11.5} text-anchor="middle">
        {text}
      </text>
    </g>
  );
}
