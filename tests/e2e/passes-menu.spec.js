import { linkTo } from "./inputs.js";
import { cpp, paste } from "./pastes.js";
import { expect, program, test } from "./playground.js";

const orderOf = (app) => app.page.getByRole("button", { name: /^Passes/ }).locator("code");

async function openMenu(app, passes) {
  await app.page.goto(linkTo(program("f"), { passes }));
  await app.page.getByRole("button", { name: /^Passes/ }).click();
  const menu = app.page.getByRole("dialog", { name: "Passes" });
  const button = (name) => menu.getByRole("button", { name: new RegExp(`^${name}`) });
  await expect(button("Add merge-ifs")).toBeVisible();
  return { menu, button, order: orderOf(app) };
}

test("a preset replaces the pipeline, and every preset runs", async ({ app }) => {
  const { menu, button, order } = await openMenu(app, ["merge-ifs"]);
  await button("Default").click();
  await expect(order).toHaveText("sroa → mem2reg");
  for (const preset of await menu.getByRole("list", { name: "Presets" }).getByRole("button").all()) {
    await preset.click();
    await expect(preset).toHaveAttribute("aria-pressed", "true");
    const passes = await menu.getByRole("list", { name: "Pipeline" }).locator("code").allTextContents();
    await expect(app.report.locator("tbody th")).toHaveText(["input", ...passes]);
    await expect(app.report.getByRole("status")).toContainText("Valid");
  }
});

test("a pass is added twice, dragged and removed by pointer, and no button moves under it", async ({
  app,
  page,
}) => {
  const { menu, button, order } = await openMenu(app, ["sroa"]);
  await app.waitForFonts();
  await button("Add mem2reg").dblclick();
  await expect(order).toHaveText("sroa → mem2reg → mem2reg");

  const rows = menu.getByRole("list", { name: "Pipeline" }).locator("code");
  await rows.first().hover();
  await page.mouse.down();
  await rows.nth(1).hover();
  await page.mouse.up();
  await rows.nth(2).hover();
  await expect(order).toHaveText("mem2reg → sroa → mem2reg");
  await button("Remove mem2reg").last().click();
  await expect(order).toHaveText("mem2reg → sroa");
  await app.expectAccessible("light", ".menu:popover-open");
});

test("by keyboard, the focus follows a pass that moves, and stays in the list when one goes", async ({
  app,
  page,
}) => {
  const { button, order } = await openMenu(app, ["sroa", "mem2reg"]);
  await button("Add merge-ifs").press("Enter");
  await button("Run merge-ifs earlier").press("Enter");
  await expect(order).toHaveText("sroa → merge-ifs → mem2reg");
  await page.keyboard.press("Enter");
  await expect(order).toHaveText("merge-ifs → sroa → mem2reg");
  await expect(button("Run merge-ifs earlier")).toBeFocused();

  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("Enter");
  await expect(order).toHaveText("merge-ifs → mem2reg");
  await expect(button("Remove mem2reg")).toBeFocused();
});

test("a stored pipeline with a repeated and an unknown pass can be edited", async ({ app }) => {
  const { button, order } = await openMenu(app, ["mem2reg", "unheard-of", "sroa", "mem2reg"]);
  await expect(app.report).toContainText("unheard-of");
  await expect(app.page.getByText("input is valid")).toHaveCount(0);
  await button("Remove unheard-of").click();
  await expect(app.asm).toContainText("f:");
  await button("Run mem2reg earlier").last().click();
  await expect(order).toHaveText("mem2reg → mem2reg → sroa");
  await button("Remove mem2reg").first().click();
  await expect(order).toHaveText("mem2reg → sroa");
});

test("with mem2reg before sroa, the hint is about their order", async ({ app }) => {
  await app.open("#example=array");
  await app.page.getByRole("button", { name: /^Passes/ }).click();
  await app.page.getByRole("button", { name: "Run sroa later" }).click();
  await expect(app.report).toContainText("hint: run mem2reg after sroa");
});

test("the chosen stage is legible in a long pipeline", async ({ app, page }) => {
  await page.setViewportSize({ width: 1280, height: 720 });
  const passes = ["sroa", "mem2reg", "merge-ifs", "remove-dead-values", "convert-scf-to-cf", "mem2reg"];
  await app.open(linkTo(program("f"), { passes, stage: 5 }));
  await app.ir.getByRole("button", { name: "Previous stage" }).click();
  await expect(app.stage.locator(":checked")).toHaveText("After 4. remove-dead-values");
  await expect(app.stage).toBeInViewport({ ratio: 1 });
  expect(await app.stage.evaluate((select) => select.scrollWidth - select.clientWidth)).toBe(0);
});

test("a stage shows just what it changed", async ({ app }) => {
  await paste(app, cpp());
  await app.goToFunction("ask");
  await app.ir.getByRole("checkbox", { name: "Changes only" }).check();
  const phi = app.ir.locator(".changed-line", { hasText: "= phi i32" }).first();
  await expect(phi).toBeVisible();
  await expect(app.ir.locator(".removed-line", { hasText: "%2 = alloca i32" }).first()).toBeVisible();
  await expect(app.ir.getByText("@_Z3askv").first()).toBeInViewport();
  await expect(app.ir).toContainText("unchanged lines");
  await app.expectAccessible("light", "[data-pane=ir]");

  await app.stage.selectOption("After 1. sroa");
  await expect(app.ir.getByText("stale")).toHaveCount(0);
  await expect(phi).toHaveCount(0);

  await app.open(linkTo(program("f"), { passes: ["mem2reg", "merge-ifs"], changesOnly: true }));
  await expect(app.ir.getByRole("textbox")).toHaveText("// merge-ifs changed nothing.");
});

test("an example's passes do not stick to the next text, and the user's own do", async ({ app, page }) => {
  const order = orderOf(app);
  await app.open("#example=dead-values");
  await app.waitForCommands();
  await app.replaceText(program("mine"));
  await expect(order).toHaveText("sroa → mem2reg");
  await app.editor.press("ControlOrMeta+z");
  await expect(order).toHaveText("remove-dead-values");

  await page.getByRole("button", { name: "New" }).click();
  await expect(order).toHaveText("sroa → mem2reg");

  await app.choose("Examples", "Dead values");
  await app.replaceText(program("mine"));
  await page.getByRole("button", { name: "Use the example's" }).click();
  await app.replaceText(program("other"));
  await expect(app.asm).toContainText("other:");
  await expect(order).toHaveText("remove-dead-values");
});
