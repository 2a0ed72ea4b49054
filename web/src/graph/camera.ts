// Pan and zoom. The camera shows the whole drawing until the user moves it, or unless that is too small to read.
//
// The camera's transform maps the units of the drawing to pixels on the screen: it scales by `k`, and then
// shifts by `x` and `y`. To aim at a point is to put it in the middle of the view.

import { signal } from "@preact/signals";
import { select } from "d3-selection";
import { type D3ZoomEvent, zoom, zoomIdentity } from "d3-zoom";
import { mode } from "../mode";
import { around, type Box, type Size } from "./drawing";

/** The least and the most that a whole drawing is scaled by, and the scale of one that does not fit. */
const PAGE_SCALES = { smallest: 0.55, largest: 1.2, reading: 0.85 };
const PRESENTING_SCALES = { smallest: 0.72, largest: 1.7, reading: 1.05 };
const scales = () => (mode.peek() === "present" ? PRESENTING_SCALES : PAGE_SCALES);
/** The room that is left around a box that is brought into view, in the units of the drawing. */
const MARGIN = 24;

export class Camera {
  readonly transform = signal(zoomIdentity);
  readonly size = signal<Size>({ width: 0, height: 0 });
  /** Whether the last move was to follow a step. Such a move glides. */
  readonly isFollowing = signal(false);

  #svg: SVGSVGElement | undefined;
  #drawing: Size & { boxes: Box[] } = { width: 1, height: 1, boxes: [] };
  /** Whether the user has chosen the view, which a resize must then leave alone. */
  #wasMoved = false;

  #zoom = zoom<SVGSVGElement, unknown>()
    .scaleExtent([0.005, 4])
    .clickDistance(4)
    .filter((event) => this.#accepts(event))
    .on("zoom", ({ transform, sourceEvent }: D3ZoomEvent<SVGSVGElement, unknown>) => {
      this.#wasMoved ||= Boolean(sourceEvent);
      this.isFollowing.value = false;
      this.transform.value = transform;
    });

  /** Follows the gestures on an element and its size, until the returned function is called. */
  attach(svg: SVGSVGElement): () => void {
    this.#svg = svg;
    select(svg).call(this.#zoom).on("dblclick.zoom", null);
    const observer = new ResizeObserver(() => {
      this.size.value = { width: svg.clientWidth, height: svg.clientHeight };
      if (!this.#wasMoved) this.show(this.#drawing);
    });
    observer.observe(svg);
    return () => observer.disconnect();
  }

  /** Starts on a new drawing: shows all of it if that is legible, and otherwise its entry block. */
  show(drawing: Size & { boxes: Box[] }): void {
    this.#drawing = drawing;
    this.#wasMoved = false;
    const [entry] = drawing.boxes;
    if (entry && this.#fittingScale() < scales().smallest) this.#startAt(entry);
    else this.#fit();
  }

  /** Starts at the entry, with the drawing's whole width in sight if that is legible, so that steps only scroll. */
  #startAt(entry: Box): void {
    const { smallest, reading } = scales();
    const { width } = this.size.peek();
    const across = width / this.#drawing.width;
    const scale = across >= smallest ? across : Math.max(smallest, width / (entry.width + MARGIN));
    this.#aimInside(entry.x + entry.width / 2, 0, Math.min(reading, scale));
  }

  /** Fits the whole drawing into the view, however small that makes it. */
  showWhole(): void {
    this.#fit();
    this.#wasMoved = this.#fittingScale() < scales().smallest;
  }

  zoomBy(factor: number): void {
    this.#wasMoved = true;
    if (this.#svg) this.#zoom.scaleBy(select(this.#svg), factor);
  }

  /** Shows `subject`, with its `context` if there is room. Moves only along the axes where it must. */
  reveal(subject: Box, context: Box[] = []): void {
    const seen = this.visible();
    const all = around([subject, ...context]);
    const box = all.width < seen.width && all.height < seen.height ? all : subject;
    // Along one axis, the new middle of the view: unchanged if the box is in sight, and otherwise the middle
    // of as much of the box as fits.
    const middle = (from: number, length: number, seenFrom: number, seenLength: number) =>
      from >= seenFrom && from + Math.min(length, seenLength - MARGIN) <= seenFrom + seenLength
        ? seenFrom + seenLength / 2
        : from + Math.min(length, seenLength - MARGIN) / 2;
    const x = middle(box.x, box.width, seen.x, seen.width);
    const y = middle(box.y, box.height, seen.y, seen.height);
    if (x === seen.x + seen.width / 2 && y === seen.y + seen.height / 2) return;
    this.#aimInside(x, y, this.transform.peek().k);
    this.isFollowing.value = true;
  }

  /** The part of the drawing that is in sight. */
  visible(): Box {
    const { x, y, k } = this.transform.value;
    const { width, height } = this.size.value;
    return { x: -x / k, y: -y / k, width: width / k, height: height / k };
  }

  isWholeInSight(): boolean {
    return this.transform.value.k <= this.#fittingScale();
  }

  /**
   * Whether a gesture should move the camera. In an embed, the wheel scrolls the page around it instead. One finger
   * scrolls our own page, as long as the whole drawing is in sight.
   */
  #accepts(event: MouseEvent | TouchEvent): boolean {
    if ("touches" in event) return event.touches.length > 1 || !this.isWholeInSight();
    return event.type === "wheel" ? event.ctrlKey || mode.value !== "embed" : event.button === 0;
  }

  /** The scale at which the whole drawing just fits, up to the largest scale allowed. */
  #fittingScale(): number {
    const { width, height } = this.size.peek();
    return Math.min(scales().largest, width / this.#drawing.width, height / this.#drawing.height);
  }

  #fit(): void {
    this.#aim(this.#drawing.width / 2, this.#drawing.height / 2, this.#fittingScale());
  }

  /** Aims as near as it can without showing emptiness beyond the drawing. */
  #aimInside(x: number, y: number, scale: number): void {
    const inside = (middle: number, side: keyof Size) => {
      const whole = this.#drawing[side];
      const half = this.size.peek()[side] / scale / 2;
      return whole < 2 * half ? whole / 2 : Math.max(half, Math.min(middle, whole - half));
    };
    this.#aim(inside(x, "width"), inside(y, "height"), scale);
  }

  #aim(x: number, y: number, scale: number): void {
    const { width, height } = this.size.peek();
    if (!this.#svg || width === 0 || height === 0) return;
    const aimed = zoomIdentity
      .translate(width / 2, height / 2)
      .scale(scale)
      .translate(-x, -y);
    this.#zoom.transform(select(this.#svg), aimed);
  }
}
