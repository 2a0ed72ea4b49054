import { test as base, expect } from "./playground.js";

/** The C pane, as a user sees it. */
export class CEditor {
  constructor(page) {
    this.page = page;
    this.pane = page.getByRole("region", { name: "C", exact: true });
    this.editor = this.pane.getByRole("textbox");
    this.loadButton = this.pane.getByRole("button", { name: "Load clang" });
    this.staleBadges = page.getByText("stale", { exact: true });
  }

  async replaceText(text) {
    await this.editor.press("ControlOrMeta+a");
    await this.page.keyboard.insertText(text);
  }

  async append(text) {
    await this.editor.press("ControlOrMeta+End");
    await this.page.keyboard.insertText(text);
  }

  /** The whole text, of which the editor draws only a part. */
  async text() {
    await this.pane.getByRole("button", { name: "Copy main.c" }).click();
    await expect(this.page.getByText("C copied")).toBeVisible();
    return this.page.evaluate(() => navigator.clipboard.readText());
  }
}

export const test = base.extend({
  c: ({ page }, use) => use(new CEditor(page)),
});

export { expect };
