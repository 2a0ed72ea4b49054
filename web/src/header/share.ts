// Shares the document as a link, as HTML for an iframe, or as a file.

import { latest } from "../compiler/results";
import { sharedFile } from "../document/files";
import { permalink } from "../document/session";
import { MAX_BYTES } from "../document/snapshot";
import { current } from "../document/state";
import { languages } from "../editor/languages";
import { inMode } from "../mode";
import { complain, inform } from "../notice";
import { IR_LANGUAGES } from "../panes/languages";
import { copy, download } from "../ui/export";
import { messageOf } from "../wording";

/** The shortest limit on a message among the common chat tools, in characters. */
const LONGEST_IN_CHAT = 2000;
/** Firefox's limit on an address, in characters. */
const LONGEST_IN_BROWSERS = 2 ** 20;

const asFile = { label: "Save as a file", run: saveFile };

export async function copyLink(): Promise<void> {
  const link = await copyWithLink("link", (address) => address);
  if (!link) return;
  if (link.length <= LONGEST_IN_CHAT) inform("Link copied. It holds the text and the options.");
  else
    inform(
      `Link copied, but a chat tool may cut its ${link.length.toLocaleString("en")} characters short.`,
      asFile,
    );
}

export async function copyEmbedCode(): Promise<void> {
  const iframe = (link: string) =>
    `<iframe src="${inMode(link, "embed")}" title="SSA construction" width="100%" height="640"></iframe>`;
  if (await copyWithLink("HTML", iframe)) inform("The HTML for an iframe is copied. It opens at this point.");
}

/**
 * Copies the text that `format` makes of the link, and returns that text. If copying fails, the user is offered
 * another way to share.
 */
async function copyWithLink(what: string, format: (link: string) => string): Promise<string | undefined> {
  const pending = usableLink().then(format);
  try {
    const [text, isCopied] = await Promise.all([pending, copy(pending)]);
    if (isCopied) return text;
    complain(`The browser did not allow copying. Here is the ${what}:`, { selectable: text });
  } catch (error) {
    complain(messageOf(error), { action: asFile });
  }
  return undefined;
}

/** Returns the permalink, or rejects if the link would be too long to open. */
async function usableLink(): Promise<string> {
  const link = new Blob([JSON.stringify(current())]).size <= MAX_BYTES && (await permalink());
  if (link && link.length <= LONGEST_IN_BROWSERS) return link;
  throw new Error("This text is too long for a link.");
}

function saveFile(): void {
  const language = latest.value?.compilation.language ?? "mlir";
  download(sharedFile(current(), languages[language].comment), `shared.${IR_LANGUAGES[language].extension}`);
  inform("The file holds the text and the options. Open it here, or drop it on the page.");
}
