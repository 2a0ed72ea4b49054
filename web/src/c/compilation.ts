// Compiles the C as it changes, and puts clang's IR into the input unless that would overwrite the user's edits.

import { computed, effect, signal, untracked } from "@preact/signals";
import { follow } from "../compiler/follow";
import { editDocument } from "../document/session";
import { MAX_BYTES, tooLarge } from "../document/snapshot";
import { text } from "../document/state";
import { replaceInput } from "../editor/input";
import type { ClangOutput } from "./clang/clang-worker";
import { clang, runClang } from "./clang/client";
import { cText, fingerprint, isInputOfC, isInputReplaceable } from "./state";

/** C is invalid in the middle of most lines, so clang waits for a pause in the typing. */
const PAUSE_MS = 250;

export interface CResult extends ClangOutput {
  source: string;
}

/** The C at the last pause, once clang is there to compile it. */
const job = signal<string | null>(null);

effect(() => {
  const source = clang.value.state === "ready" ? (cText.value ?? null) : null;
  const timer = setTimeout(() => (job.value = source), PAUSE_MS);
  return () => clearTimeout(timer);
});

// An overtaken job is left to finish, since a new worker would take longer to load clang.
const live = follow(job, async (source): Promise<CResult> => {
  if (!/\S/.test(source)) return { source, ir: "", diagnostics: [] };
  const output = await runClang(source);
  if ((output.ir?.length ?? 0) > MAX_BYTES) throw new Error(tooLarge("its IR").replace(/\.$/, ""));
  return { source, ...output };
});

/** Clang's last answer, which may be about an earlier text. */
export const lastCResult = live.result;

/** Clang's answer about the C as it now stands, if there is one yet. */
export const cResult = computed(() => (live.result.value?.source === cText.value ? live.result.value : null));

export const clangFailure = live.failure;

effect(() => {
  const result = cResult.value;
  if (result && isInputReplaceable.value && !isInputOfC.value) untracked(() => makeInput(result));
});

/** Makes clang's IR the input. If the input has the user's edits, they stay behind in a draft. */
export function makeInput({ source, ir }: CResult): void {
  if (ir === undefined) return;
  const compiled = { c: fingerprint(source), ir: fingerprint(ir) };
  replaceInput(ir);
  editDocument({ text: ir, options: { compiled } }, !isInputReplaceable.value);
}

/** Moves C that was pasted as the input into the C editor. Any other C there stays behind in a draft. */
export function moveInputToC(): void {
  const c = text.value;
  replaceInput("");
  editDocument(
    { text: "", options: { c, compiled: undefined, view: "playground" } },
    /\S/.test(cText.value ?? ""),
  );
}

/** Closes the C editor and keeps the input. The C stays behind in a draft. */
export function closeC(): void {
  editDocument({ options: { c: undefined, compiled: undefined } }, /\S/.test(cText.value ?? ""));
}
