// Opens files, and writes shared files. A shared file is the text followed by a comment that holds the options, so
// that other tools can read the file too.

import * as v from "valibot";
import { complain } from "../notice";
import { saveNow } from "./autosave";
import { createDraft, type Draft, draftsHolding, reviseDraft } from "./drafts";
import { refreshRecords } from "./records";
import { openDraft, withSameSwitches } from "./session";
import { FORMAT_VERSION, MAX_BYTES, type Snapshot, snapshotOf, snapshotSchema, tooLarge } from "./snapshot";

const MARKER = `phiground v${FORMAT_VERSION}`;
const OPTIONS_LINE = new RegExp(`\\r?\\n(?://|;) ${MARKER} (\\{[^\\n]*\\})\\s*$`);

/** Returns the content of a shared file. `comment` is the marker that starts a comment in the text's language. */
export function sharedFile({ text, options }: Snapshot, comment: string): string {
  return `${text}\n${comment} ${MARKER} ${JSON.stringify(options)}\n`;
}

export async function openFile(file: File): Promise<void> {
  if (file.size > MAX_BYTES) return complain(tooLarge(file.name));
  const content = await file.text().catch(() => undefined);
  if (content === undefined) return complain(`${file.name} could not be read.`);
  if (!/\S/.test(content)) return complain(`${file.name} is empty.`);
  await refreshRecords();
  saveNow();
  openDraft(draftOfFile(sharedSnapshot(content) ?? snapshotOfFile(content, file.name), file.name));
}

/** A file of C opens in the C editor, and any other as the input. */
function snapshotOfFile(content: string, name: string): Snapshot {
  if (!/\.[ch]$/.test(name)) return withSameSwitches(content);
  return snapshotOf("", { ...withSameSwitches("").options, c: content, view: "playground" });
}

/** A file that was opened before, and not edited since, returns to its draft. */
function draftOfFile(snapshot: Snapshot, name: string): Draft {
  const earlier = draftsHolding(snapshot).find(({ fileName = name }) => fileName === name);
  return earlier ? reviseDraft({ ...earlier, fileName: name }, snapshot) : createDraft(snapshot, name);
}

function sharedSnapshot(content: string): Snapshot | undefined {
  const line = OPTIONS_LINE.exec(content);
  try {
    return v.parse(snapshotSchema, {
      text: content.slice(0, line?.index),
      options: JSON.parse(line?.[1] ?? ""),
    });
  } catch {
    return undefined;
  }
}
