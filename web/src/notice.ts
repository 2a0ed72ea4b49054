import { signal } from "@preact/signals";

/** One line that tells the user what just happened. */
export interface Notice {
  /** Information goes by itself. An offer or a problem stays until it is dismissed. */
  kind: "info" | "offer" | "problem";
  message: string;
  /** Text for the user to copy by hand. */
  selectable?: string;
  action?: { label: string; run: () => void };
}

/** What came of the user's last action. It goes when another document opens. */
export const notice = signal<Notice | null>(null);

/** A warning that some work is not stored. It has a place of its own, so that no other notice hides it. */
export const storageNotice = signal<Notice | null>(null);

/** News of the offline copy or of a release. It comes unasked, so it must not push out an Undo. */
export const siteNotice = signal<Notice | null>(null);

export function inform(message: string, action?: Notice["action"]): void {
  notice.value = { kind: "info", message, action };
}

export function complain(message: string, remedy?: Pick<Notice, "selectable" | "action">): void {
  notice.value = { kind: "problem", message, ...remedy };
}
