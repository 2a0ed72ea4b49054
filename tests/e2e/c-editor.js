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

  /** Moves the pointer to the last `word` of the line that holds `code`. */
  async pointAt(code, word) {
    const line = this.editor.locator(".cm-line", { hasText: code });
    await line.scrollIntoViewIfNeeded();
    const { x, y } = await line.evaluate((element, word) => {
      let offset = element.textContent.lastIndexOf(word);
      const nodes = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
      while (offset >= nodes.nextNode().length) offset -= nodes.currentNode.length;
      const range = new Range();
      range.setStart(nodes.currentNode, offset);
      range.setEnd(nodes.currentNode, offset + 1);
      const box = range.getBoundingClientRect();
      return { x: box.x + box.width / 2, y: box.y + box.height / 2 };
    }, word);
    await this.page.mouse.move(x, y);
  }

  /** Puts the cursor there, which also scrolls the other panes. */
  async clickAt(code, word) {
    await this.pointAt(code, word);
    await this.page.mouse.down();
    await this.page.mouse.up();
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
