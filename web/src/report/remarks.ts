// A remark is a note in which a pass says what it did or could not do. Its form is `pass: what: why`.

import type { Diagnostic } from "phiground";
import { knownPasses } from "../compiler/results";

/** The name of the pass that made a remark, or undefined for any other diagnostic. */
export function remarkingPass({ severity, message }: Diagnostic): string | undefined {
  if (severity !== "note") return undefined;
  return knownPasses.value.find(({ name }) => message.startsWith(`${name}: `))?.name;
}
