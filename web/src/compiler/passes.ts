/** The passes that take slots out of memory, and give a verdict on each slot. */
export const PROMOTION_PASSES = ["sroa", "mem2reg", "choir-mem2reg"];
