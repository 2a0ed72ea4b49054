// The student's marks. They are kept with the document's options, so a link hands them in and a draft keeps them.

import type { Outline } from "phiground";
import { changeOptions } from "../document/session";
import { options } from "../document/state";
import { inform, notice } from "../notice";

/** The function that `marks` belong to. The outline may still be that of the function before the last choice. */
export function markedFunction(outline: Outline): string {
  const chosen = options.value.function;
  return chosen !== undefined && outline.functions.includes(chosen) ? chosen : outline.function.name;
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
