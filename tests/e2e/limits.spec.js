import { linkTo, loops } from "./inputs.js";
import { expect, program, test } from "./playground.js";

const LIMIT = 64 * 2 ** 20;

test("a file of 64 MiB compiles, and one byte more is refused, typed or opened", async ({ app, page }) => {
  await app.open();
  await app.dropFile("over.mlir", program("over"), LIMIT + 1);
  await expect(page.getByRole("alert")).toContainText("over.mlir is larger than 64 MiB");

  await app.dropFile("full.mlir", program("full"), LIMIT);
  await expect(app.asm).toContainText("full:");
  await app.editor.getByText("@full").click();
  await page.keyboard.press("x");
  await expect(page.getByRole("alert")).toContainText("the text is larger than 64 MiB");
  await expect(app.editor).toContainText("func.func @full(%x: i32) -> i32 {");
});

/** The function's own body is one of the levels. */
const nested = (levels) =>
  `func.func @deep(%c: i1, %x: i32) -> i32 {
%cell = memref.alloca() : memref<i32>
${"scf.if %c {\n".repeat(levels - 1)}memref.store %x, %cell[] : memref<i32>\n${"}\n".repeat(levels - 1)}%y = memref.load %cell[] : memref<i32>
return %y : i32
}`;

test("512 levels of nesting compile, and more are refused", async ({ app }) => {
  await app.open();
  await app.replaceText(nested(512));
  await expect(app.asm).toContainText("deep:");
  await expect(app.report).toContainText("1 slot: 1 promoted");
  await app.replaceText(nested(513));
  await expect(app.report).toContainText(/1 error.*512/);
});

test("a function that is too large for a lesson does not block the others", async ({ app, page }) => {
  await page.goto(linkTo(`func big() {\n${loops(501)}\n}\nfunc small(x) { return x }`, { view: "graphs" }));
  await expect(app.functionName).toHaveText("small");
  await expect(page.getByText("1 oversized function skipped")).toBeVisible();

  await app.goToFunction("big");
  await expect(page.getByText(/Nothing to show: .*2,?000 blocks/).first()).toBeVisible();
  await app.goToFunction("small");
  await expect(page.getByRole("region", { name: "Control flow", exact: true }).locator(".block")).toHaveCount(
    1,
  );
});
