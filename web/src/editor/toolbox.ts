import { signal } from "@preact/signals";
import { complain } from "../notice";
import { NOT_LOADED } from "../wording";

/** The editors' commands, search and underlines, once they have come. The first result does not wait for them. */
export const tools = signal<typeof import("./tools") | null>(null);

export function fetchTools(): void {
  import("./tools").then(
    (loaded) => (tools.value = loaded),
    () => complain(NOT_LOADED),
  );
}
