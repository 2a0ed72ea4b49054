// The parts of the report that the first example has no use for. later.ts fetches them after the first result.

import { lazy } from "../ui/lazy";

const unasked = { scrollsToNote: false };

export const AllDiagnostics = lazy(async () => (await import("./parts")).AllDiagnostics, unasked);
export const Excerpt = lazy(async () => (await import("./parts")).Excerpt, unasked);
export const Refusals = lazy(async () => (await import("./parts")).Refusals, unasked);
export const SlotFilter = lazy(async () => (await import("./parts")).SlotFilter, unasked);
