// The package's exports that are the same in every host. browser.ts and node.ts each add their own `init`.

import * as bindings from "../pkg/phiground.js";
import { guarded } from "./instance.js";

export type * from "../pkg/phiground.js";
export { type CompareOptions, compare, type GradeOptions, grade } from "./compare.js";
export { CrashError } from "./instance.js";
export { Lesson } from "./lesson.js";

// Each function takes its type from the bindings, and with the type its documentation.
export const compile: typeof bindings.compile = (...args) => guarded(() => bindings.compile(...args));
export const passes: typeof bindings.passes = () => guarded(() => bindings.passes());
export const run: typeof bindings.run = (...args) => guarded(() => bindings.run(...args));
export const functions: typeof bindings.functions = (...args) => guarded(() => bindings.functions(...args));
export const explain: typeof bindings.explain = (...args) => guarded(() => bindings.explain(...args));
