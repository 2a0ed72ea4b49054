// The code that lazy.ts stands in for, which arrives as one file.

export { AllDiagnostics } from "./AllDiagnostics";
export { Excerpt } from "./Excerpt";
export { reportAsText } from "./plain-text";
export { Refusals } from "./Refusals";
export { SlotFilter } from "./SlotFilter";
