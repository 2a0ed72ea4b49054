import { test as base, expect, Playground } from "./playground.js";

/** Drives the page's Graphs, Lesson and Exercise views. */
export class Classroom extends Playground {
  constructor(page) {
    super(page);
    this.cfg = this.region("Control flow");
    this.tree = this.region("Dominators");
    this.words = this.region("This step");
    this.sheet = this.region("Worksheet");
    this.slider = page.getByRole("slider", { name: "Step" });
  }

  async open(address) {
    await this.page.goto(address);
    await expect(this.cfg.locator(".block").first()).toBeVisible();
    return this;
  }

  region(name) {
    return this.page.getByRole("region", { name, exact: true });
  }

  block(name) {
    return this.cfg.getByRole("button", { name: new RegExp(`^${name}(,|$)`) });
  }

  radio(name) {
    return this.page.getByRole("radio", { name });
  }

  async goToPhase(name) {
    await this.region("Steps").getByRole("button", { name }).click();
    await expect(this.words.getByRole("heading")).toHaveText(name);
  }

  async press(key, times = 1) {
    for (let count = 0; count < times; count++) await this.page.keyboard.press(key);
  }
}

export const test = base.extend({ room: ({ app }, use) => use(new Classroom(app.page)) });

export { expect };
