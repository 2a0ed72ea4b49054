// What the package offers in every host, beside that host's `init`.

export type * from "../pkg/phiground.js";
export { compare, compile, explain, functions, Lesson, passes, run } from "../pkg/phiground.js";
