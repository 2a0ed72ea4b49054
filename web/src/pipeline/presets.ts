import { computed } from "@preact/signals";
import { knownPasses } from "../compiler/results";
import { DEFAULT_PASSES } from "../document/snapshot";

export interface Preset {
  name: string;
  passes: string[];
}

/** The compiler's own presets are listed by their steps, so that each step is a stage that can be shown or moved. */
export const presets = computed((): Preset[] => [
  { name: "Default", passes: DEFAULT_PASSES },
  { name: "Promote only", passes: ["mem2reg"] },
  { name: "Clean up", passes: [...DEFAULT_PASSES, "merge-ifs", "remove-dead-values"] },
  { name: "Lower first", passes: ["convert-scf-to-cf", ...DEFAULT_PASSES] },
  ...knownPasses.value
    .filter(({ steps }) => steps.length > 0)
    .map(({ name, steps }) => ({ name: `Optimise (-${name})`, passes: steps })),
  { name: "None", passes: [] },
]);
