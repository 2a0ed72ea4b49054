import { readFile } from "node:fs/promises";
import AxeBuilder from "@axe-core/playwright";
import { test as base, expect } from "@playwright/test";

/** Drives the page through the roles and names that a user sees. */
export class Playground {
  constructor(page) {
    this.page = page;
    const pane = (name) => page.getByRole("region", { name, exact: true });
    this.input = pane("Input");
    this.ir = pane("Promoted IR");
    this.report = pane("Verifier report");
    this.asm = pane("Assembly");
    this.editor = this.input.getByRole("textbox", { name: "Source text" });
    this.stage = this.ir.getByRole("combobox", { name: "Stage" });
    this.functionButton = page.getByRole("button", { name: /^Function / });
    this.functionName = this.functionButton.locator("code");
  }

  async open(address = "./") {
    await this.page.goto(address);
    await expect(this.report).toContainText("Compiled in");
    return this;
  }

  async replaceText(text) {
    await this.editor.press("ControlOrMeta+a");
    await this.page.keyboard.insertText(text);
  }

  async append(text) {
    await this.editor.press("ControlOrMeta+End");
    await this.page.keyboard.type(text);
  }

  /** Opens another tab of the same browser, at `address`. */
  async newTab(address) {
    return new this.constructor(await this.page.context().newPage()).open(address);
  }

  /** Opens the Drafts menu, and gives its rows. */
  async draftRows() {
    await this.page.getByRole("button", { name: "Drafts", exact: true }).click();
    const rows = this.page.getByRole("dialog", { name: "Drafts" }).getByRole("listitem");
    return rows.filter({ has: this.page.getByRole("button", { name: "Delete this draft" }) });
  }

  /** The Drafts menu must have these titles, newest first. */
  async expectDrafts(titles) {
    await expect((await this.draftRows()).locator("strong")).toHaveText(titles);
    await this.page.keyboard.press("Escape");
  }

  /** Waits for the editor's commands, such as undo, which come after the first result. */
  async waitForCommands() {
    const address = await this.page.waitForFunction(
      () =>
        performance.getEntriesByType("resource").find(({ name }) => /\/tools-[^/]*\.js$/.test(name))?.name,
    );
    await address.evaluate(async (url) => {
      await import(url);
      await new Promise(requestAnimationFrame);
    });
  }

  /** Waits for the page's own fonts, which come after the first result and change the widths of text. */
  async waitForFonts() {
    await this.page.waitForFunction(() => {
      const loaded = [...document.fonts].filter(({ status }) => status === "loaded");
      return ["Inter", "JetBrains"].every((name) => loaded.some(({ family }) => family.includes(name)));
    });
  }

  async choose(menu, item) {
    await this.page.getByRole("button", { name: menu }).click();
    await this.page.getByRole("dialog", { name: menu }).getByRole("button", { name: item }).click();
  }

  async goToFunction(name) {
    await this.functionButton.click();
    await this.page.getByRole("searchbox", { name: "Search the functions" }).fill(name);
    await this.page.keyboard.press("Enter");
    await expect(this.functionName).toHaveText(name);
  }

  get runPanel() {
    return this.page.getByRole("region", { name: "Run", exact: true });
  }

  async share() {
    await this.page.getByRole("button", { name: "Share", exact: true }).click();
    await expect(this.page.getByText("Link copied")).toBeVisible();
    return this.clipboard();
  }

  /** Drops a file on the editor. Comments make it up to `bytes`, in the page, which is far quicker than sending them. */
  async dropFile(name, text, bytes = 0) {
    const dataTransfer = await this.page.evaluateHandle(
      ([name, text, bytes]) => {
        const transfer = new DataTransfer();
        transfer.items.add(new File([text.padEnd(bytes, `\n// ${"padding ".repeat(30)}`)], name));
        return transfer;
      },
      [name, text, bytes],
    );
    await this.editor.dispatchEvent("drop", { dataTransfer });
  }

  /** Clicks `button`, and returns the file that the click downloads. */
  async download(button) {
    const started = this.page.waitForEvent("download");
    await button.click();
    const download = await started;
    return { name: download.suggestedFilename(), text: await readFile(await download.path(), "utf8") };
  }

  /** Checks the page's accessibility. The dark theme can differ from the light one only in contrast. */
  async expectAccessible(theme = "light", part = "html") {
    // The legacy mode opens no second page.
    const axe = new AxeBuilder({ page: this.page })
      .setLegacyMode()
      .options({ resultTypes: ["violations"] })
      .include(part);
    const { violations } = await (theme === "light" ? axe : axe.withRules("color-contrast")).analyze();
    expect(violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`))).toEqual([]);
  }

  clipboard() {
    return this.page.evaluate(() => navigator.clipboard.readText());
  }
}

export const test = base.extend({
  // Every test also holds that nothing throws, breaks the Content-Security-Policy or leaves the site.
  app: async ({ page, baseURL }, use) => {
    const faults = [];
    page.on("pageerror", (error) => faults.push(error.stack));
    page.on("console", (line) => line.text().includes("Content Security Policy") && faults.push(line.text()));
    page.on("request", (request) => request.url().startsWith(baseURL) || faults.push(request.url()));
    await use(new Playground(page));
    expect(faults).toEqual([]);
  },
});

export { program } from "./inputs.js";
export { expect };
