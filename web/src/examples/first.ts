import type { PageOptions } from "../document/snapshot";
import text from "./loop.mlir?raw";

export interface Example {
  /** Appears in links, as `#example=id`, so it never changes. */
  id: string;
  title: string;
  summary: string;
  text: string;
  options?: Partial<PageOptions>;
}

/** What a first visit shows. The others are fetched later. */
export const firstExample: Example = {
  id: "loop",
  title: "Loop",
  summary: "Merges at a loop header and after a branch",
  text,
};
