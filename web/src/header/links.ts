// Makes the links to the document, to one function and to one verdict, and the HTML for an iframe. A text that is too
// long for a link is offered as a file.

import type { FunctionOutline } from "phiground";
import { CompilerClient } from "../compiler/client";
import { lastGood, latest } from "../compiler/results";
import { sharedFile } from "../document/files";
import { permalink, withSameSwitches } from "../document/session";
import { MAX_BYTES, marksAfterSwitch, type PageOptions, type Snapshot } from "../document/snapshot";
import { current, options } from "../document/state";
import { languages } from "../editor/languages";
import { currentFunction, hasSeveralFunctions, nameInOptions } from "../functions/state";
import { inMode } from "../mode";
import { type Action, complain, inform } from "../notice";
import { IR_LANGUAGES } from "../panes/languages";
import { download } from "../ui/export";
import { messageOf } from "../wording";
import { share } from "./share";

/** The shortest limit on a message among the common chat tools, in characters. */
const LONGEST_IN_CHAT = 2000;
/** Firefox's limit on an address, in characters. */
const LONGEST_IN_BROWSERS = 2 ** 20;

export interface Shared {
  /** The text to copy, which is absent if no link could be made. */
  text?: string;
  /** Tells the user the outcome. */
  announce: (isCopied: boolean) => void;
}

type VerdictName = PageOptions["verdict"];

export function linkToDocument(): Promise<Shared> {
  return linkTo(current(), "It holds the text and the options.", offerOfFunction());
}

export function linkToFunction(target: FunctionOutline): Promise<Shared> {
  return linkToPart(target, `It holds only ${target.shortName}, with the declarations that it needs.`);
}

/** The link holds only the verdict's function, unless that would leave the C behind. */
export function linkToVerdict(owner: FunctionOutline, verdict: VerdictName): Promise<Shared> {
  // During a typo the verdict is on the last valid text, which is then the one to share.
  const whole = openingOn(owner, verdict, { ...current(), text: lastGood.value?.text ?? "" });
  const opening = `It opens on the verdict on ${verdict?.slot}`;
  const linkToWhole = () => linkTo(whole, `${opening}.`);
  if (!hasSeveralFunctions.value || whole.options.c !== undefined) return linkToWhole();
  const offer = { label: "Link to the whole text", run: () => share(linkToWhole) };
  return linkToPart(owner, `${opening}, and holds only ${owner.shortName}.`, verdict, offer);
}

export async function embedCode(): Promise<Shared> {
  const snapshot = current();
  const link = await usableLink(snapshot);
  if (!link) return tooLong(snapshot);
  const html = `<iframe src="${inMode(link, "embed")}" title="SSA construction" width="100%" height="640"></iframe>`;
  return copyable("HTML", html, () => inform("The HTML for an iframe is copied. It opens at this point."));
}

function offerOfFunction(): Action | undefined {
  const target = currentFunction.value;
  if (!target || !hasSeveralFunctions.value) return undefined;
  return { label: "Only this function", run: () => share(() => linkToFunction(target)) };
}

async function linkToPart(
  target: FunctionOutline,
  contents: string,
  verdict?: VerdictName,
  alternative?: Action,
): Promise<Shared> {
  try {
    const part = withSameSwitches(await textOfFunction(target));
    const { passes, stage, changesOnly } = options.value;
    const snapshot = { ...part, options: { ...part.options, passes, stage, changesOnly } };
    return await linkTo(openingOn(target, verdict, snapshot), contents, alternative);
  } catch (error) {
    return { announce: () => complain(`The function could not be cut out: ${messageOf(error)}.`) };
  }
}

/** The function as it was read, with the declarations that it needs. A worker of its own keeps the panes responsive. */
async function textOfFunction({ symbol }: FunctionOutline): Promise<string> {
  const whole = lastGood.value?.text ?? "";
  const client = new CompilerClient();
  try {
    const { compilation } = await client.call((api) => api.compile(whole, { function: symbol, passes: [] }));
    if (!compilation.verifier.ok) throw new Error(compilation.verifier.diagnostics[0]?.message);
    return compilation.ir;
  } finally {
    client.stop();
  }
}

function openingOn(target: FunctionOutline, verdict: VerdictName, snapshot: Snapshot): Snapshot {
  const name = nameInOptions(target);
  const marks = marksAfterSwitch(snapshot.options.function ?? name, name, snapshot.options);
  return { ...snapshot, options: { ...snapshot.options, ...marks, function: name, verdict } };
}

/** `contents` is a sentence about the link, and `alternative` offers another link. */
async function linkTo(snapshot: Snapshot, contents: string, alternative?: Action): Promise<Shared> {
  const link = await usableLink(snapshot);
  if (!link) return tooLong(snapshot, alternative);
  return copyable("link", link, () => {
    if (link.length <= LONGEST_IN_CHAT) return inform(`Link copied. ${contents}`, alternative);
    const warning = `Link copied, but a chat tool may cut its ${link.length.toLocaleString("en")} characters short.`;
    inform(`${warning} ${contents}`, alternative, offerOfFile(snapshot));
  });
}

/** Returns the permalink, unless it would be too long to open. */
async function usableLink(snapshot: Snapshot): Promise<string | undefined> {
  if (new Blob([JSON.stringify(snapshot)]).size > MAX_BYTES) return undefined;
  const link = await permalink(snapshot);
  return link.length <= LONGEST_IN_BROWSERS ? link : undefined;
}

/** If the browser refuses to copy `text`, the user is given it to copy by hand. */
function copyable(what: string, text: string, announceCopy: () => void): Shared {
  const offerText = () =>
    complain(`The browser did not allow copying. Here is the ${what}:`, { selectable: text });
  return { text, announce: (isCopied) => (isCopied ? announceCopy() : offerText()) };
}

function tooLong(snapshot: Snapshot, alternative?: Action): Shared {
  const remedies = { action: alternative, otherAction: offerOfFile(snapshot) };
  return { announce: () => complain("This text is too long for a link.", remedies) };
}

function offerOfFile(snapshot: Snapshot): Action {
  function run() {
    const language = latest.value?.compilation.language ?? "mlir";
    download(sharedFile(snapshot, languages[language].comment), `shared.${IR_LANGUAGES[language].extension}`);
    inform("The file holds the text and the options. Open it here, or drop it on the page.");
  }
  return { label: "Save as a file", run };
}
