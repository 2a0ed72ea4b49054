// Playwright drives only its own build of Firefox. Puppeteer drives the one that people have.

import { expect, test } from "@playwright/test";
import puppeteer from "puppeteer-core";
import { systemFirefox } from "../../scripts/browser.js";
import { linkTo, program } from "./inputs.js";

const executablePath = systemFirefox();

test("Firefox opens a link, compiles as you type, runs, and steps through a lesson", async ({ baseURL }) => {
  test.skip(!executablePath, "Firefox is not installed, and FIREFOX names none.");
  const browser = await puppeteer.launch({ browser: "firefox", executablePath });
  try {
    const [page] = await browser.pages();
    await page.setViewport({ width: 1440, height: 900 });
    const faults = [];
    page.on("pageerror", (error) => faults.push(error.message));
    const textOf = (selector) =>
      page.evaluate((found) => document.querySelector(found)?.textContent ?? "", selector);
    const shows = (selector, text) => expect.poll(() => textOf(selector)).toContain(text);

    await page.goto(baseURL + linkTo(program("linked")));
    await shows("[data-pane=asm]", "linked:");
    await shows(".report", "1 slot: 1 promoted");
    expect(await page.$eval(".cm-scroller", (scroller) => getComputedStyle(scroller).display)).toBe("flex");

    await page.click("[data-pane=input] .token-symbol", { count: 2 });
    await page.keyboard.type("typed");
    await shows("[data-pane=ir]", "@typed(");
    await page.reload();
    await shows("[data-pane=asm]", "typed:");

    await page.click("#run-button");
    await shows(".run-panel", "Same behaviour");

    await page.evaluate(() => (location.hash = "lesson=loop"));
    await shows(".narration", "Step 1 of");
    await page.keyboard.press("End");
    await shows(".cfg", "sum₁ ← φ(sum₀, sum₂)");
    expect(faults).toEqual([]);
  } finally {
    await browser.close();
  }
});
