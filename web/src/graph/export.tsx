// A graph as it stands, for slides and for Graphviz.

import { render } from "preact";
import { Figure, type Scene } from "./Figure";

const PAINT_PROPERTIES = ["fill", "fill-opacity", "stroke", "stroke-width", "stroke-dasharray", "opacity"];
const FONT_PROPERTIES = ["font-family", "font-size", "font-weight", "letter-spacing", "baseline-shift"];
/** A name may hold these characters, but XML cannot, not even escaped. */
const NOT_XML = /[^\t\n\r -\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/gu;

/** Styles become plain attributes, which programs other than browsers understand too. */
export function asSvg(scene: Scene, title: string): string {
  const { width, height } = scene.drawing;
  // Styles can be computed only for elements that are in the document, so the figure is put there briefly.
  const holder = document.body.appendChild(document.createElement("div"));
  render(
    <svg class="graph" width={width} height={height} viewBox={`0 0 ${width} ${height}`}>
      <title>{title}</title>
      <rect class="backdrop" width={width} height={height} />
      <Figure scene={scene} legible={{ x: 0, y: 0, width, height }} />
    </svg>,
    holder,
  );
  const svg = holder.firstElementChild as SVGSVGElement;
  const styled = Array.from(svg.querySelectorAll("rect, path, text, tspan"), (element) => {
    const style = getComputedStyle(element);
    const names = element instanceof SVGTextContentElement ? ["fill", ...FONT_PROPERTIES] : PAINT_PROPERTIES;
    return {
      element,
      values: names.map((name) => [name, style.getPropertyValue(name)] as const),
    };
  });
  holder.remove();
  for (const { element, values } of styled)
    for (const [name, value] of values) element.setAttribute(name, value);
  for (const element of svg.querySelectorAll("[role]"))
    for (const name of ["role", "tabindex"]) element.removeAttribute(name);
  svg.setAttributeNS("http://www.w3.org/XML/1998/namespace", "xml:space", "preserve");
  return new XMLSerializer().serializeToString(svg).replace(NOT_XML, "\ufffd");
}

/** The graph in Graphviz's DOT language, where `\l` ends a line that is aligned to the left. */
export function asDot({ drawing, names, code }: Scene, title: string): string {
  const nodes = names.map((name, node) => {
    const lines = code?.blocks[node]?.filter(({ change }) => change !== "removed");
    const label = lines
      ? [`${name}:`, ...lines.map(({ text }) => `  ${text}`)].map((line) => `${escaped(line)}\\l`).join("")
      : escaped(name);
    return `  n${node} [label="${label}"];\n`;
  });
  const links = drawing.links.map(
    ({ from, to, isBack }) => `  n${from} -> n${to}${isBack ? " [style=dashed]" : ""};\n`,
  );
  return `digraph "${escaped(title)}" {\n  node [shape=box, fontname=monospace];\n${nodes.join("")}${links.join("")}}\n`;
}

function escaped(text: string): string {
  return text.replace(/["\\]/g, "\\$&").replaceAll("&", "&amp;");
}
