import { signal } from "@preact/signals";

/** One line that tells the user what just happened. */
export interface Notice {
  /** An "info" notice disappears after a while. An offer or a problem stays until it is dismissed. */
  kind: "info" | "offer" | "problem";
  message: string;
  /** Text for the user to copy by hand. */
  selectable?: string;
  action?: Action;
  otherAction?: Action;
}

export interface Action {
  label: string;
  run: () => void;
}

/** The outcome of the user's last action. This notice is cleared when another document opens. */
export const notice = signal<Notice | null>(null);

/** A warning that some work is not stored. The warning has its own signal, so that no other notice hides it. */
export const storageNotice = signal<Notice | null>(null);

/**
 * News of the offline copy or of a release. The news comes unasked, so it must not replace a notice that offers
 * Undo.
 */
export const siteNotice = signal<Notice | null>(null);

export function inform(message: string, action?: Action, otherAction?: Action): void {
  notice.value = { kind: "info", message, action, otherAction };
}

export function complain(
  message: string,
  remedy?: Pick<Notice, "selectable" | "action" | "otherAction">,
): void {
  notice.value = { kind: "problem", message, ...remedy };
}
