import { expect, test } from "./playground.js";

const boxes = (app) =>
  Promise.all([app.input, app.ir, app.report, app.asm].map((pane) => pane.boundingBox()));

test("on a laptop the four panes are side by side and resizable", async ({ app, page }) => {
  await app.open();
  for (const pane of [app.input, app.ir, app.report, app.asm])
    await expect(pane).toBeInViewport({ ratio: 0.99 });
  expect(new Set((await boxes(app)).map(({ y }) => y)).size).toBe(1);

  const inputWidth = async () => (await app.input.boundingBox()).width;
  const handle = page.getByRole("separator", { name: "Width of the input" });
  await handle.hover();
  await page.mouse.down();
  await page.mouse.move(600, 400);
  await page.mouse.up();
  await expect.poll(inputWidth).toBeCloseTo(600, -1);
  await handle.press("ArrowLeft");
  await expect.poll(inputWidth).toBeLessThan(580);
});

test("on a phone they are stacked, and nothing sticks out", async ({ app, page }) => {
  await page.setViewportSize({ width: 390, height: 844 });
  await app.open();
  expect((await boxes(app)).map(({ x, width }) => [x, width])).toEqual(Array(4).fill([0, 390]));
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
  await page.getByRole("button", { name: "Drafts" }).click();
  await expect(page.getByRole("dialog")).toBeInViewport({ ratio: 1 });
});

test("on a phone, every control is at least 32 px each way", async ({ app, page }) => {
  await page.setViewportSize({ width: 390, height: 844 });
  await app.open("#example=clang-struct");
  await expect(app.functionButton).toBeVisible();
  await page.getByRole("button", { name: "Passes" }).click();
  await expect(page.getByRole("button", { name: "Remove sroa" })).toBeVisible();
  const controls = page
    .locator("button, select, summary, label, input[type=search]")
    .filter({ visible: true });
  const small = await controls.evaluateAll((all) =>
    all.filter((each) => each.offsetWidth < 32 || each.offsetHeight < 32).map((each) => each.outerHTML),
  );
  expect(small).toEqual([]);
});

test("the list of diagnostics is readable in the dark theme", async ({ app, page }) => {
  await page.emulateMedia({ colorScheme: "dark" });
  await app.open("#example=dominance-error");
  await app.waitForCommands();
  await app.editor.press("ControlOrMeta+Shift+M");
  await expect(app.input.getByRole("option").first()).toBeVisible();
  await app.expectAccessible("dark", ".cm-panel-lint");
  await app.editor.focus();
  await app.expectAccessible("dark", ".cm-panel-lint");
});

test("no button in the header is squeezed, at the narrowest width of each layout", async ({ app, page }) => {
  await app.open();
  await app.waitForFonts();
  const passes = page.getByRole("button", { name: "Passes" });
  for (const width of [1200, 1000, 760, 360]) {
    await page.setViewportSize({ width, height: 800 });
    expect(await passes.evaluate((button) => button.scrollWidth - button.clientWidth), `${width}`).toBe(0);
    await expect(page.getByRole("button", { name: "Share" })).toBeInViewport({ ratio: 1 });
  }
});

test("the keyboard opens an example and passes through every pane", async ({ app, page }) => {
  await app.open();
  for (const key of ["Tab", "Enter"]) await page.keyboard.press(key);
  await expect(page.getByRole("dialog")).toContainText("Diamond");
  for (const key of ["ArrowDown", "ArrowDown", "Enter"]) await page.keyboard.press(key);
  await expect(app.report).toContainText("%gap");

  const visited = new Set();
  for (let presses = 0; presses < 40; presses++) {
    await page.keyboard.press("Tab");
    visited.add(await page.evaluate(() => document.activeElement.ariaLabel));
  }
  expect([...visited]).toEqual(
    expect.arrayContaining(["Source text", "IR text", "Copy report.txt", "Assembly text"]),
  );
});

test("the chosen theme survives a reload", async ({ app, page }) => {
  await app.open();
  await page.getByRole("button", { name: "dark theme" }).click();
  await page.reload();
  await expect(page.locator("html")).toHaveCSS("color-scheme", "dark");
  await expect(page.locator("body")).not.toHaveCSS("background-color", "rgb(255, 255, 255)");
});

for (const colorScheme of ["light", "dark"]) {
  test(`axe finds nothing in the ${colorScheme} theme`, async ({ app, page }) => {
    await page.emulateMedia({ colorScheme });
    await app.open("#example=unwritten");
    await app.expectAccessible(colorScheme);
  });
}
