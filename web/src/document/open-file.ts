import { complain } from "../notice";
import { NOT_LOADED } from "../wording";

/** The first result does not wait for the code that reads files. */
export async function openFile(file: File): Promise<void> {
  const files = await import("./files").catch(() => complain(NOT_LOADED));
  await files?.openFile(file);
}
