import { expect, test } from "./playground.js";

test("passes are ordered and removed by keyboard", async ({ app, page }) => {
  await app.open("#example=array");
  await expect(app.ir).not.toContainText("memref");

  const menu = page.getByRole("button", { name: "Passes" });
  await menu.press("Enter");
  const later = page.getByRole("button", { name: "Run sroa later" });
  await later.press("Enter");
  await expect(menu).toContainText("mem2reg → sroa");
  await expect(later).toBeFocused();
  await expect(app.ir).toContainText("memref<i64>");

  await page.getByRole("button", { name: "Remove sroa" }).press("Space");
  await expect(app.ir).toContainText("memref<2xi64>");
  await page.keyboard.press("Escape");
  await expect(menu).toBeFocused();
});

test("shows the IR after each pass", async ({ app }) => {
  await app.open("#example=array");
  for (const [stage, sign] of [
    ["As read", "memref<2xi64>"],
    ["After 1. sroa", "memref<i64>"],
    ["After 2. mem2reg", "iter_args"],
  ]) {
    await app.stage.selectOption(stage);
    await expect(app.ir).toContainText(sign);
  }
});

test("compares the assembly with and without promotion", async ({ app }) => {
  await app.open("#example=diamond");
  await expect(
    app.asm.getByRole("radio", { name: /^Promoted \d+ instructions 0 memory accesses/ }),
  ).toBeChecked();
  await expect(app.asm).not.toContainText("sp)");
  // The join block is copied into both arms, so each arm has one store and one load.
  await app.asm.getByRole("radio", { name: /^Unpromoted \d+ instructions 4 memory accesses/ }).check();
  await expect(app.asm).toContainText(/\(%r[sb]p\)/);
});

test("switches the assembly syntax and the form of the IR", async ({ app }) => {
  await app.open("#example=diamond");
  await app.asm.getByRole("radio", { name: "Intel" }).check();
  await expect(app.asm).toContainText(/\s[er]ax\b/);
  await app.ir.getByRole("radio", { name: "Generic" }).check();
  await expect(app.ir).toContainText('"func.func"');
});

test("loop constants are switched off, and a link keeps that", async ({ app, page }) => {
  const inLoop = /\.L\w*:[\s\S]*movabsq[\s\S]*imulq/;
  await app.open("#example=loop-constants");
  await expect(app.asm).toContainText("movabsq");
  await expect(app.asm).not.toContainText(inLoop);

  await page.getByRole("button", { name: "Passes" }).click();
  await page.getByRole("checkbox", { name: /^loop constants/ }).uncheck();
  await page.keyboard.press("Escape");
  await expect(app.asm).toContainText(inLoop);

  const link = await app.share();
  await app.choose("Examples", /^Diamond/);
  await app.open(link);
  await expect(app.asm).toContainText(inLoop);
});

test("LLVM IR gets phis, verdicts and an MLIR form", async ({ app }) => {
  await app.open("#example=clang-struct");
  await expect(app.ir).toContainText("= phi i32");
  await expect(app.report).toContainText("@measure");
  await app.ir.getByRole("radio", { name: "MLIR" }).check();
  await expect(app.ir).toContainText("llvm.func @walk");
});
