import { signal } from "@preact/signals";

/** One line that tells the user what just happened. */
export interface Notice {
  kind: "info" | "problem";
  message: string;
  /** Text for the user to copy by hand. */
  selectable?: string;
  action?: { label: string; run: () => void };
}

export const notice = signal<Notice | null>(null);

export function inform(message: string, action?: Notice["action"]): void {
  notice.value = { kind: "info", message, action };
}

export function complain(message: string, remedy?: Pick<Notice, "selectable" | "action">): void {
  notice.value = { kind: "problem", message, ...remedy };
}
