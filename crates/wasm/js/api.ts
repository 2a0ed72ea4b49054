// What the package offers in every host, beside that host's `init`.

export type * from "../pkg/phiground.js";
export { compile, explain, Lesson, passes } from "../pkg/phiground.js";
