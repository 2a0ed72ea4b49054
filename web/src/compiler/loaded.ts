import { init } from "phiground";

// Started by the first request, so that a failure to load becomes that request's error.
let ready: Promise<void> | undefined;

export function loaded(): Promise<void> {
  ready ??= init();
  return ready;
}
