// A snapshot is the text and the options that a permalink or a draft holds. docs/permalinks.md describes the format.

import * as v from "valibot";

export const FORMAT_VERSION = 1;
export const MAX_BYTES = 64 * 2 ** 20;

export const DEFAULT_PASSES = ["sroa", "mem2reg"];

export function tooLarge(subject: string): string {
  return `${subject} is larger than ${MAX_BYTES / 2 ** 20} MiB, which is the limit.`;
}

const optionalName = v.fallback(v.optional(v.string()), undefined);
const optionalCount = v.fallback(v.optional(v.pipe(v.number(), v.integer(), v.minValue(0))), undefined);

/** The editor counts a line break as one unit, and positions must agree with it. */
const editorText = v.pipe(
  v.string(),
  v.transform((text) => text.replace(/\r\n?/g, "\n")),
);

const exercisePart = v.picklist(["frontier", "merge"]);

/**
 * One answer in an exercise. A mark says that a block is in another block's dominance frontier, or that a block
 * needs a merge for a slot.
 */
const markSchema = v.tuple([exercisePart, v.string(), v.string()]);

// Each field has a default and unknown fields are ignored, so a new field needs no new version.
// Links rely on these defaults: they never change.
const optionsSchema = v.object({
  passes: v.optional(v.array(v.string()), DEFAULT_PASSES),
  /** Whether an example chose the passes. Such passes do not carry over to another text. */
  passesFromExample: v.fallback(v.boolean(), false),
  syntax: v.fallback(v.picklist(["att", "intel"]), "att"),
  emit: v.fallback(v.optional(v.picklist(["mlir", "generic"])), undefined),
  loopConstants: v.fallback(v.boolean(), true),
  /** Whether to refuse what LLVM or MLIR itself would. */
  strict: v.fallback(v.boolean(), false),
  /** The number of passes whose result the IR pane shows. If absent, the pane shows the result of all passes. */
  stage: optionalCount,
  /** Whether the IR pane shows only what the last pass of its stage changed. */
  changesOnly: v.fallback(v.boolean(), false),
  directives: v.fallback(v.boolean(), false),
  demangle: v.fallback(v.boolean(), true),
  listing: v.fallback(v.picklist(["promoted", "unpromoted"]), "promoted"),
  /** The user's own SSA form, to compare with the text. */
  candidate: v.fallback(v.optional(v.string()), undefined),
  /** Whether a needless φ in the user's SSA form counts as a mistake. */
  requirePruned: v.fallback(v.boolean(), false),
  /** The C in front of the text. The C editor is open if this is present. */
  c: v.fallback(v.optional(editorText), undefined),
  /** The fingerprints of the C that clang last compiled, and of the IR that it made. See c/state.ts. */
  compiled: v.fallback(v.optional(v.object({ c: v.number(), ir: v.number() })), undefined),
  view: v.fallback(v.picklist(["playground", "graphs", "lesson", "exercise"]), "playground"),
  function: optionalName,
  /** The verdict that the page opens on: that of the `nth` slot with this name in the function, counted from 0. */
  verdict: v.fallback(v.optional(v.object({ slot: v.string(), nth: optionalCount })), undefined),
  /** The one slot that the lesson follows; all of them if absent. */
  slot: optionalName,
  placement: v.fallback(v.picklist(["minimal", "semi-pruned", "pruned"]), "pruned"),
  notation: v.fallback(v.optional(v.picklist(["textbook", "phis", "arguments"])), undefined),
  /** Whether the lesson first lowers regions to blocks. */
  lowered: v.fallback(v.boolean(), false),
  /** What the graph's blocks show beside their names. */
  blocks: v.fallback(v.picklist(["code", "promoted", "names"]), "code"),
  step: optionalCount,
  part: v.fallback(exercisePart, "frontier"),
  /** The marks in the function that is shown. */
  marks: v.fallback(v.array(markSchema), []),
  /** The marks in the other functions, each led by its function's name. */
  otherMarks: v.fallback(v.array(v.tuple([v.string(), ...markSchema.items])), []),
});

export const snapshotSchema = v.object({
  text: editorText,
  options: optionsSchema,
});

export type Snapshot = v.InferOutput<typeof snapshotSchema>;
export type PageOptions = Snapshot["options"];

export function snapshotOf(text: string, options: Partial<PageOptions> = {}): Snapshot {
  return v.parse(snapshotSchema, { text, options });
}

/** Whether two snapshots hold the same work, which is the text, its C and the answers. Other options may differ. */
export function isSameWork(a: Snapshot, b: Snapshot): boolean {
  return a.text === b.text && (a.options.c ?? "") === (b.options.c ?? "") && answersOf(a) === answersOf(b);
}

export function hasAnswers({ options }: Snapshot): boolean {
  return /\S/.test(options.candidate ?? "") || options.marks.length + options.otherMarks.length > 0;
}

export function isBlank(snapshot: Snapshot): boolean {
  return !/\S/.test(snapshot.text) && !/\S/.test(snapshot.options.c ?? "") && !hasAnswers(snapshot);
}

/** The answers as one string. A mark is the same answer whichever function is shown. */
function answersOf({ options }: Snapshot): string {
  const { candidate = "", marks, otherMarks } = options;
  const shownMarks = marks.map((mark) => [options.function, ...mark]);
  const allMarks = [...shownMarks, ...otherMarks].map((mark) => JSON.stringify(mark));
  return JSON.stringify([candidate, allMarks.sort()]);
}

type Marks = Pick<PageOptions, "marks" | "otherMarks">;

/** Puts the marks of the function `from` aside, and takes out those of the function `to`. */
export function marksAfterSwitch(from: string, to: string, { marks, otherMarks }: Marks): Marks {
  const all: Marks["otherMarks"] = [...otherMarks];
  for (const mark of marks) all.push([from, ...mark]);
  return {
    marks: all.filter(([name]) => name === to).map(([, ...mark]) => mark),
    otherMarks: all.filter(([name]) => name !== to),
  };
}
