import { Download, Scan, ZoomIn, ZoomOut } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useMemo } from "preact/hooks";
import { download } from "../ui/export";
import { IconButton } from "../ui/IconButton";
import { Camera } from "./camera";
import type { Box } from "./drawing";
import { asDot, asSvg } from "./export";
import type { Scene } from "./Figure";
import { type Pointing, Viewport } from "./Viewport";
import "../styles/graph.css";

/** The factor by which one press of a zoom button changes the scale. */
const ZOOM_STEP = 1.35;

interface Props extends Pointing {
  title: string;
  /** The name of the exported files, which is also the pane's class. */
  name: string;
  scene: Scene | undefined;
  /** What to show while there is no graph. */
  placeholder: ComponentChildren;
  /** What the camera must keep in sight. */
  subject?: Box;
  /** What the camera also shows, if there is room. */
  context?: Box[];
  controls?: ComponentChildren;
  footer?: ComponentChildren;
}

/** A pane with a graph, buttons to zoom it, and buttons to export it. */
export function GraphPane({ title, name, scene, placeholder, controls, footer, ...rest }: Props) {
  const camera = useMemo(() => new Camera(), []);
  const save = (extension: string, write: (scene: Scene, title: string) => string) =>
    scene && download(write(scene, title), `${name}.${extension}`);
  return (
    <section class={`pane graph-pane ${name}`} aria-label={title}>
      <div class="pane-header">
        <h2>{title}</h2>
        <div class="pane-controls">
          {controls}
          {Object.entries({ svg: asSvg, dot: asDot }).map(([extension, write]) => (
            <button
              key={extension}
              type="button"
              class="button export"
              aria-label={`Download ${name}.${extension}`}
              title={`Download ${name}.${extension}`}
              aria-disabled={!scene}
              onClick={() => save(extension, write)}
            >
              <Download />
              {extension.toUpperCase()}
            </button>
          ))}
        </div>
      </div>
      <div class="canvas">
        {!scene ? (
          placeholder
        ) : (
          <>
            <Viewport label="Blocks" scene={scene} camera={camera} {...rest} />
            <div class="zoom">
              <IconButton icon={ZoomIn} label="Zoom in" onClick={() => camera.zoomBy(ZOOM_STEP)} />
              <IconButton icon={ZoomOut} label="Zoom out" onClick={() => camera.zoomBy(1 / ZOOM_STEP)} />
              <IconButton icon={Scan} label="Show the whole graph" onClick={() => camera.showWhole()} />
            </div>
          </>
        )}
      </div>
      {footer && <div class="pane-footer">{footer}</div>}
    </section>
  );
}
