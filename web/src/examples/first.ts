import type { PageOptions } from "../document/snapshot";
import text from "./loop.mlir?raw";

export interface Example {
  /** The id appears in links, as `#example=id`, so it must never change. */
  id: string;
  title: string;
  summary: string;
  text: string;
  options?: Partial<PageOptions>;
}

/** The example that a first visit shows. The other examples are fetched later. */
export const firstExample: Example = {
  id: "loop",
  title: "Loop",
  summary: "Merges at a loop header and after a branch",
  text,
};
