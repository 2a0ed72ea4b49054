import { lazy } from "../ui/lazy";

export const FunctionBar = lazy(async () => (await import("./FunctionBar")).FunctionBar, {
  scrollsToNote: false,
});
