// Opens documents and edits them. autosave.ts has the rules by which they are kept.

import { batch } from "@preact/signals";
import { type Example, firstExample } from "../examples/first";
import { complain, inform, notice } from "../notice";
import { messageOf, NOT_LOADED, pipelineInWords } from "../wording";
import {
  attach,
  BLANK_FRAGMENT,
  detach,
  draft,
  type Original,
  releaseEntry,
  saveNow,
  saveSoon,
  snapshotBeforeReplacement,
  startAutosave,
} from "./autosave";
import {
  type Draft,
  findDraft,
  isDeleted,
  isSameRevision,
  isUnstored,
  listDrafts,
  restoreDraft,
  secureDraft,
} from "./drafts";
import { addressWith, currentEntry, pushEntry, replaceEntry } from "./entry";
import { decodePermalink, encodePermalink } from "./permalink";
import { isRefused, refreshRecords } from "./records";
import { DEFAULT_PASSES, hasAnswers, type PageOptions, type Snapshot, snapshotOf } from "./snapshot";
import { current, opened, options, program, showsCandidate, text } from "./state";
import { warnAboutStorage } from "./warnings";

/**
 * The number of navigations to another document so far. A navigation that is slow to finish checks this number, so
 * that it cannot overtake a later one.
 */
let navigations = 0;

export async function startSession(): Promise<void> {
  addEventListener("popstate", openAddress);
  startAutosave();
  warnAboutStorage();
  await openAddress();
}

/**
 * Records an edit of the input. `replacesAll` is true if the edit removed the whole of the previous text, as pasting
 * over it does.
 */
export function editText(newText: string, replacesAll: boolean): void {
  const isAnotherProgram = replacesAll || !/\S/.test(text.value);
  edit(replacesAll, () => {
    text.value = newText;
    if (!isAnotherProgram) return;
    program.value += 1;
    // The exercise marks and the chosen function belonged to the program that was replaced. An undo brings them back
    // with that program. A lesson stays on its function, since the text may be a new version of the same program.
    const earlier = snapshotBeforeReplacement(newText)?.options;
    const { marks, otherMarks, verdict, function: name } = earlier ?? snapshotOf("").options;
    const staysOnFunction = !earlier && options.value.view !== "playground";
    options.value = {
      ...options.value,
      function: staysOnFunction ? options.value.function : name,
      verdict,
      marks,
      otherMarks,
    };
    if (earlier?.passesFromExample)
      options.value = { ...options.value, passes: earlier.passes, passesFromExample: true };
    else dropPassesOfExample();
    // The C that the replaced input came from goes and returns with that input.
    if (replacesAll || (earlier?.c && !options.value.c))
      options.value = { ...options.value, c: earlier?.c, compiled: earlier?.compiled };
    // A hidden SSA form of the user's goes and returns in the same way. Otherwise Share would send the form along
    // with a program that it was not written for.
    if (!showsCandidate.value && (replacesAll || earlier?.candidate))
      options.value = { ...options.value, candidate: earlier?.candidate };
  });
}

/** An example's passes suit that example, so another text gets the default passes, with an offer of the others. */
function dropPassesOfExample(): void {
  const { passes, passesFromExample } = options.value;
  if (!passesFromExample) return;
  options.value = { ...options.value, passes: DEFAULT_PASSES, passesFromExample: false, stage: undefined };
  inform(`The new text gets the default passes, ${pipelineInWords(DEFAULT_PASSES)}.`, {
    label: "Use the example's",
    run: () => choosePasses(passes),
  });
}

export function editCandidate(candidate: string, replacesAll: boolean): void {
  editDocument({ options: { candidate } }, replacesAll);
}

/** Records any other change to the user's work. If `replacesAll` is true, the work before it stays in its draft. */
export function editDocument(
  change: { text?: string; options: Partial<PageOptions> },
  replacesAll: boolean,
): void {
  edit(replacesAll, () => {
    text.value = change.text ?? text.value;
    options.value = { ...options.value, ...change.options };
  });
}

export function changeOptions(change: Partial<PageOptions>): void {
  options.value = { ...options.value, ...change };
  saveSoon();
}

export function choosePasses(passes: string[]): void {
  changeOptions({ passes, passesFromExample: false, stage: undefined });
}

function edit(replacesAll: boolean, change: () => void): void {
  const left = replacesAll ? detach() : undefined;
  batch(change);
  saveSoon();
  if (left && left.id !== draft.value?.id) announceKeptDraft(left);
}

export function openExample(example: Example): void {
  openOriginal({ snapshot: exampleSnapshot(example), fragment: fragmentOf(example) });
}

export function openBlank(): void {
  openOriginal({ snapshot: withSameSwitches(""), fragment: BLANK_FRAGMENT });
}

export function openBlankC(): void {
  batch(() => {
    openBlank();
    changeOptions({ c: "", view: "playground" });
  });
}

function openOriginal(original: Original): void {
  leaveDocument();
  pushEntry({}, original.fragment);
  show(original);
}

export function openDraft(chosen: Draft): void {
  // Opening the draft that is open would only cost the steps to undo.
  if (isSameRevision(chosen, draft.value)) return;
  leaveDocument();
  if (chosen.id !== currentEntry().draft) pushEntry({ draft: chosen.id });
  show(chosen);
}

/**
 * Returns a snapshot of `newText` that keeps the current switches, such as the passes and the syntax. The other
 * options referred to the previous text, and are reset.
 */
export function withSameSwitches(newText: string): Snapshot {
  const { syntax, emit, loopConstants, strict, listing, directives, demangle, view, placement } =
    options.value;
  const passes = options.value.passesFromExample ? DEFAULT_PASSES : options.value.passes;
  return snapshotOf(newText, {
    passes,
    syntax,
    emit,
    loopConstants,
    strict,
    listing,
    directives,
    demangle,
    view,
    placement,
  });
}

export async function permalink(snapshot = current()): Promise<string> {
  return addressWith(await encodePermalink(snapshot));
}

function leaveDocument(): number {
  releaseEntry();
  navigations += 1;
  return navigations;
}

/** Shows the document that the history entry names. */
async function openAddress(): Promise<void> {
  const navigation = leaveDocument();
  const fragment = location.hash.slice(1);
  const refreshed = refreshRecords();
  let problem: string | undefined;
  if (fragment) {
    try {
      const snapshot = await snapshotAt(fragment);
      if (navigation === navigations) show({ snapshot, fragment });
      return;
    } catch (error) {
      problem = messageOf(error);
    }
  }

  await refreshed;
  if (navigation !== navigations) return;
  // The user may have typed during the wait.
  saveNow();
  const entry = currentEntry();
  const named = draftOfEntry();
  if (entry.draft && !named) problem = "The draft that was open here is gone, so another text is shown.";
  const shown = named ?? (entry.firstExample ? undefined : listDrafts()[0]);
  if (!shown && !fragment) replaceEntry({ firstExample: true });
  show(shown ?? { snapshot: exampleSnapshot(firstExample), fragment: "" });
  if (problem) complain(problem);
}

function draftOfEntry(): Draft | undefined {
  const { draft: id, unstored } = currentEntry();
  const stored = id === undefined ? undefined : findDraft(id);
  // After a reload the entry may have the only copy. Within a visit, the tab has one that is at least as new.
  const isFirstDocument = opened.value === 0;
  if (!unstored || isDeleted(unstored) || (stored && !isFirstDocument)) return stored;
  restoreDraft(unstored);
  return unstored;
}

/**
 * Returns the snapshot that a URL fragment names. The promise rejects with an error whose message is meant for the
 * user.
 */
async function snapshotAt(fragment: string): Promise<Snapshot> {
  if (fragment === BLANK_FRAGMENT) return withSameSwitches("");
  if (!/^(example|lesson)=/.test(fragment)) return decodePermalink(fragment);

  const [{ examples }, { guide }] = await Promise.all([import("../examples"), import("../guide")]).catch(
    () => {
      throw new Error(NOT_LOADED);
    },
  );
  const example = [...examples, ...guide].find((each) => fragment === fragmentOf(each));
  if (!example)
    throw new Error("This link names an example that is not here. The Examples menu has them all.");
  return exampleSnapshot(example);
}

function show(source: Draft | Original): void {
  saveNow();
  const left = draft.value;
  batch(() => {
    attach(source);
    opened.value += 1;
    program.value += 1;
    text.value = source.snapshot.text;
    options.value = source.snapshot.options;
  });

  // The previous notice was about the document that has just been closed.
  notice.value = null;
  if (draft.value) return;
  if (left) announceKeptDraft(left);
  else offerEarlierAnswers(source.snapshot);
}

function announceKeptDraft(left: Draft): void {
  if (isDeleted(left)) return;
  const howLong = isRefused.value && isUnstored(left) ? ", but only until this tab closes" : "";
  inform(`Your earlier text is kept under Drafts${howLong}.`, {
    label: "Back to it",
    run: () => openDraft(secureDraft(left)),
  });
}

/** A student who follows the teacher's link again is looking for the answers that they have given. */
function offerEarlierAnswers(sheet: Snapshot): void {
  if (hasAnswers(sheet)) return;
  const answered = listDrafts().find(({ snapshot }) => snapshot.text === sheet.text && hasAnswers(snapshot));
  if (answered)
    inform("A draft has your answers for this program.", {
      label: "Continue it",
      run: () => openDraft(secureDraft(answered)),
    });
}

function fragmentOf({ id, options }: Example): string {
  return `${options?.view ?? "example"}=${id}`;
}

function exampleSnapshot(example: Example): Snapshot {
  const passesFromExample = example.options?.passes !== undefined;
  return snapshotOf(example.text, { syntax: options.value.syntax, passesFromExample, ...example.options });
}
