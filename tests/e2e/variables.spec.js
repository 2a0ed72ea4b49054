// Following a variable through all four panes.

import { linkTo } from "./inputs.js";
import { cpp, cppWithDebugInfo, paste, verdictOn } from "./pastes.js";
import { expect, test } from "./playground.js";

const litValues = (pane) => pane.locator(".lit-value");
const litNames = async (pane) => [...new Set(await litValues(pane).allTextContents())].sort();
const line = (pane, text) => pane.locator(".cm-line", { hasText: text }).first();

test("a slot lights all that it became, from its alloca, a load, a store or its verdict", async ({
  app,
  page,
}) => {
  await app.open();
  const places = [
    line(app.input, "%n = memref.alloca").getByText("%n", { exact: true }),
    line(app.input, /memref\.load %n\[/).getByText("memref.load"),
    line(app.input, /memref\.load %n\[/)
      .locator(".token-value")
      .first(),
    line(app.input, /memref\.store .*%n\[/).getByText("memref.store"),
    verdictOn(app, "%n").locator(".slot-heading .mention"),
  ];
  for (const place of places) {
    await place.hover();
    await expect.poll(() => litNames(app.ir)).toEqual(["%down", "%n_1", "%n_2", "%start", "%up"]);
    await expect(litValues(app.asm).first()).toHaveText(/^%[re]/);
    await expect(app.report.locator(".lit-slot .slot-heading b")).toHaveText(["%n"]);
    await page.getByRole("heading", { name: "Phiground" }).hover();
    await expect(litValues(page)).toHaveCount(0);
  }
});

test("in real C++, a slot lights its stack cell, and the cell and a φ lead back to the slot", async ({
  app,
}) => {
  await paste(app, cppWithDebugInfo());
  await app.goToFunction("ask");
  await line(app.ir, /= phi i32/)
    .locator(".token-value")
    .first()
    .hover();
  await expect.poll(() => litNames(app.input)).toContain("%tries");
  await expect(app.report.locator(".lit-slot")).toHaveText([/^%tries/]);

  await app.asm.getByRole("radio", { name: "Unpromoted" }).check();
  await expect(app.asm.getByRole("radio", { name: /Unpromoted \d/ })).toBeVisible();
  await verdictOn(app, "%tries").locator(".slot-heading .mention").click();
  const cells = litValues(app.asm).filter({ hasText: /\(%r[bs]p\)$/ });
  await expect(cells.first()).toBeInViewport();
  expect(new Set(await cells.allTextContents()).size).toBe(1);

  const cell = await cells.first().boundingBox();
  await verdictOn(app, "%limit").locator(".slot-heading .mention").hover();
  await app.page.mouse.move(cell.x + 4, cell.y + cell.height / 2);
  await expect(app.report.locator(".lit-slot")).toHaveText([/^%tries/]);
  await expect(app.ir.locator(".cm-line:has(.lit-value)", { hasText: "= phi i32" })).toHaveCount(1);
});

/** Scrolls the input to a share of its height, and on until it shows an op on one of `lines`. Clicks that op. */
async function clickFarAway(app, share, lines, mnemonics) {
  await app.input.scrollIntoViewIfNeeded();
  const point = await app.input.locator(".cm-scroller").evaluate(
    async (scroller, [part, selector, words]) => {
      scroller.scrollTo(0, scroller.scrollHeight * part);
      for (;;) {
        for (let frame = 0; frame < 3; frame++) await new Promise(requestAnimationFrame);
        const { top, bottom } = scroller.getBoundingClientRect();
        const ops = [...scroller.querySelectorAll(`${selector} .token-op`)];
        const boxes = ops
          .filter((op) => words.includes(op.textContent))
          .map((op) => op.getBoundingClientRect());
        // On a phone, the function bar may cover the top of the editor.
        const box = boxes.find(
          (each) => each.top > top + 60 && each.bottom < Math.min(bottom, innerHeight) - 20,
        );
        if (box) return [box.left + 4, box.top + box.height / 2];
        scroller.scrollBy(0, scroller.clientHeight / 2);
      }
    },
    [share, lines, mnemonics],
  );
  await app.page.mouse.click(...point);
}

for (const [width, height] of [
  [1280, 720],
  [390, 844],
]) {
  test(`at ${width} px, no long jump misses, though promotion has removed the op`, async ({ app, page }) => {
    await page.setViewportSize({ width, height });
    await paste(app, cpp());
    for (const share of [0.8, 0.1, 0.6]) {
      await clickFarAway(app, share, ".cm-line:not(.changed-line)", ["invoke", "ret"]);
      await app.ir.scrollIntoViewIfNeeded();
      await expect(app.ir.locator(".lit-line")).toBeInViewport();

      await clickFarAway(app, 1 - share, ".changed-line", ["load", "store"]);
      await app.report.scrollIntoViewIfNeeded();
      await expect(app.report.locator(".lit-slot").first()).toBeInViewport();
    }
  });
}

test("an op with no counterpart takes the other panes to what is nearest", async ({ app }) => {
  const withUnusedSlot = (n) =>
    `func.func @f${n}() {\n  %unused_${n} = memref.alloca() : memref<i32>\n  return\n}\n`;
  await app.open(
    linkTo(Array.from({ length: 80 }, (_, n) => withUnusedSlot(n)).join(""), { function: "f60" }),
  );
  await expect(app.asm.getByText("f60:")).toBeInViewport();
  for (const pane of [app.ir, app.asm])
    await pane.locator(".cm-scroller").evaluate((each) => each.scrollTo(0, 0));
  await expect(app.asm.getByText("f0:")).toBeInViewport();

  // The slot was never used, so neither output has a trace of it.
  await app.editor.getByText("%unused_61", { exact: true }).click();
  await expect(app.ir.getByText("@f61")).toBeInViewport();
  await expect(app.asm.getByText("f61:")).toBeInViewport();
  await expect(app.functionButton).toHaveText(/f61$/);
});
