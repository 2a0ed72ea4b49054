import type { Report } from "phiground";

/** The passes that take slots out of memory, and give a verdict on each slot. */
export const PROMOTION_PASSES = ["sroa", "mem2reg", "choir-mem2reg"];

/** The passes that have run, with each preset spelled out as its steps. The first stage is the input. */
export function passesRun({ stages }: Report): string[] {
  return stages.slice(1).map(({ name }) => name);
}
