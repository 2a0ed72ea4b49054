// A shared file is the text, and then a comment with the options. So any other tool reads it too.

import * as v from "valibot";
import { complain } from "../notice";
import { saveDraft } from "./drafts";
import { openDraft } from "./session";
import { FORMAT_VERSION, MAX_BYTES, type Snapshot, snapshotOf, snapshotSchema, tooLarge } from "./snapshot";
import { options } from "./state";

const MARKER = `phiground v${FORMAT_VERSION}`;
const OPTIONS_LINE = new RegExp(`\\r?\\n(?://|;) ${MARKER} (\\{[^\\n]*\\})\\s*$`);

/** `comment` starts a comment in the text's language. */
export function sharedFile({ text, options }: Snapshot, comment: string): string {
  return `${text}\n${comment} ${MARKER} ${JSON.stringify(options)}\n`;
}

export async function openFile(file: File): Promise<void> {
  if (file.size > MAX_BYTES) return complain(tooLarge(file.name));
  try {
    const content = await file.text();
    openDraft(saveDraft(sharedSnapshot(content) ?? plainSnapshot(content), undefined));
  } catch {
    complain(`${file.name} could not be read.`);
  }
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

/** The switches stay as they are. The rest was about the previous text. */
function plainSnapshot(text: string): Snapshot {
  const { passes, syntax, emit, loopConstants, strict, listing, view, placement } = options.value;
  return snapshotOf(text, { passes, syntax, emit, loopConstants, strict, listing, view, placement });
}
