import { linkTo } from "./inputs.js";
import { expect, program, test } from "./playground.js";

async function openMenu(app, passes) {
  await app.page.goto(linkTo(program("f"), { passes }));
  const button = app.page.getByRole("button", { name: /^Passes/ });
  await button.click();
  const menu = app.page.getByRole("dialog", { name: "Passes" });
  const box = (name) => menu.getByRole("checkbox", { name: new RegExp(`^${name}`) });
  await expect(box("merge-ifs")).toBeVisible();
  return { button, menu, box, order: button.locator("code") };
}

test("a pass that is ticked again returns to its place", async ({ app, page }) => {
  const { button, box, order } = await openMenu(app, ["merge-ifs", "sroa", "mem2reg"]);
  for (const name of ["sroa", "merge-ifs"]) {
    await box(name).uncheck();
    await page.keyboard.press("Escape");
    await button.click();
    await box(name).check();
    await expect(order).toHaveText("merge-ifs → sroa → mem2reg");
  }
});

test("a pass that was never on goes to its usual place", async ({ app }) => {
  const { box, order } = await openMenu(app, ["mem2reg", "convert-scf-to-cf"]);
  await box("sroa").check();
  await box("merge-ifs").check();
  await expect(order).toHaveText("sroa → mem2reg → merge-ifs → convert-scf-to-cf");
});

test("no row moves, and Space leaves the focus where it is", async ({ app, page }) => {
  const { menu, box } = await openMenu(app, ["sroa", "mem2reg"]);
  // The fonts arrive late, and may wrap a summary differently.
  await page.waitForFunction(() =>
    [...document.fonts].some(({ family, status }) => /Inter/.test(family) && status === "loaded"),
  );
  const rows = () =>
    menu
      .locator("label")
      .evaluateAll((all) => all.map((row) => [row.textContent, row.getBoundingClientRect().y]));
  const before = await rows();
  await menu.getByRole("button", { name: "Run sroa later" }).click();
  expect(await rows()).toEqual(before);
  for (const name of ["sroa", "merge-ifs", "loop constants"]) {
    const wasChecked = await box(name).isChecked();
    await box(name).press("Space");
    await expect(box(name)).toBeChecked({ checked: !wasChecked });
    await expect(box(name)).toBeFocused();
    expect(await rows()).toEqual(before);
  }
  await app.expectAccessible("light", ".menu:popover-open");
});

test("a stored pipeline with a repeated and an unknown pass can be edited", async ({ app }) => {
  const { menu, box, order } = await openMenu(app, ["mem2reg", "unheard-of", "sroa", "mem2reg"]);
  await expect(app.report).toContainText("unheard-of");
  await expect(app.page.getByText("input is valid")).toHaveCount(0);
  await box("unheard-of").uncheck();
  await expect(app.asm).toContainText("f:");
  await menu.getByRole("button", { name: "Run mem2reg earlier" }).last().click();
  await expect(order).toHaveText("mem2reg → mem2reg → sroa");
  await box("mem2reg").first().uncheck();
  await expect(order).toHaveText("mem2reg → sroa");
});

test("with mem2reg before sroa, the hint is about their order", async ({ app }) => {
  await app.open("#example=array");
  await app.page.getByRole("button", { name: /^Passes/ }).click();
  await app.page.getByRole("button", { name: "Run sroa later" }).click();
  await expect(app.report).toContainText("hint: run mem2reg after sroa");
});
