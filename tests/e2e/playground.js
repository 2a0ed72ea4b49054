import { test as base, expect } from "@playwright/test";

/** The page, as a user sees it. */
export class Playground {
  constructor(page) {
    this.page = page;
    const pane = (name) => page.getByRole("region", { name, exact: true });
    this.input = pane("Input");
    this.ir = pane("Promoted IR");
    this.report = pane("Verifier report");
    this.asm = pane("Assembly");
    this.editor = this.input.getByRole("textbox");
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

  async choose(menu, item) {
    await this.page.getByRole("button", { name: menu }).click();
    await this.page.getByRole("dialog", { name: menu }).getByRole("button", { name: item }).click();
  }

  async share() {
    await this.page.getByRole("button", { name: "Share" }).click();
    await expect(this.page.getByText("Link copied")).toBeVisible();
    return this.clipboard();
  }

  clipboard() {
    return this.page.evaluate(() => navigator.clipboard.readText());
  }
}

/** A valid function with one slot. */
export const program = (name) => `func.func @${name}(%x: i32) -> i32 {
  %cell = memref.alloca() : memref<i32>
  memref.store %x, %cell[] : memref<i32>
  %y = memref.load %cell[] : memref<i32>
  return %y : i32
}`;

export const test = base.extend({
  // Every test also holds that nothing throws and that no request leaves the site.
  app: async ({ page, baseURL }, use) => {
    const faults = [];
    page.on("pageerror", (error) => faults.push(error.stack));
    page.on("request", (request) => request.url().startsWith(baseURL) || faults.push(request.url()));
    await use(new Playground(page));
    expect(faults).toEqual([]);
  },
});

export { expect };
