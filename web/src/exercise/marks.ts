// The student's marks. They are kept with the document's options, so a link hands them in and a draft keeps them.

import type { Outline } from "phiground";
import { changeOptions } from "../document/session";
import type { PageOptions } from "../document/snapshot";
import { options } from "../document/state";
import { inform, notice } from "../notice";

type Marks = Pick<PageOptions, "marks" | "otherMarks">;

/** The function that `marks` belong to. The outline may still be that of the function before the last choice. */
export function markedFunction(outline: Outline): string {
  const chosen = options.value.function;
  return chosen !== undefined && outline.functions.includes(chosen) ? chosen : outline.function.name;
}

/** Puts the marks of the function `from` aside, and takes out those of the function `to`. */
export function marksAfterSwitch(from: string, to: string): Marks {
  const { marks, otherMarks } = options.value;
  const all: Marks["otherMarks"] = [...otherMarks];
  for (const mark of marks) all.push([from, ...mark]);
  return {
    marks: all.filter(([name]) => name === to).map(([, ...mark]) => mark),
    otherMarks: all.filter(([name]) => name !== to),
  };
}

/** Clears both parts in every function, so that a link that is shared next gives no answer away. */
export function clearMarks(): void {
  const { marks, otherMarks } = options.value;
  if (marks.length + otherMarks.length === 0) return;
  const shownFunction = options.value.function;
  changeOptions({ marks: [], otherMarks: [] });
  inform("All marks are cleared, in both parts and every function.", {
    label: "Undo",
    run() {
      changeOptions({ function: shownFunction, marks, otherMarks });
      notice.value = null;
    },
  });
}
