// Copies a link to the clipboard. links.ts makes the links, and is fetched later.

import { complain } from "../notice";
import { copy } from "../ui/export";
import { NOT_LOADED } from "../wording";
import type { Shared } from "./links";

export const fetchLinks = () => import("./links");

/** Copies what `make` gives. The write starts at once, since Safari allows it only during the click. */
export async function share(make: (links: typeof import("./links")) => Promise<Shared>): Promise<void> {
  const pending = fetchLinks().then(make, () => complain(NOT_LOADED));
  const isCopied = await copy(pending.then((shared) => shared?.text ?? Promise.reject()));
  (await pending)?.announce(isCopied);
}
