import { linkTo, programs } from "./inputs.js";
import { expect, test } from "./playground.js";

const litLines = (pane) => pane.locator(".lit-line");
const litValues = (pane) => pane.locator(".lit-value");

test("pointing at a line lights its counterparts", async ({ app }) => {
  await app.open("#example=diamond");
  await app.editor.getByText("arith.subi").first().hover();
  await expect(litLines(app.ir)).toHaveText(["%up = arith.subi %b, %a : i32"]);
  await expect(litLines(app.asm).filter({ hasText: "subl" })).toHaveCount(1);

  await app.asm.getByText("cmpl").hover();
  await expect(litLines(app.input)).toHaveText([/arith\.cmpi|cf\.cond_br/]);

  await app.page.getByRole("heading", { name: "Phiground" }).hover();
  await expect(litLines(app.page)).toHaveCount(0);
});

test("pointing at a use of a load's result lights the value that replaced it", async ({ app }) => {
  await app.open("#example=diamond");
  await app.editor.getByText("%result").last().hover();
  await expect(litValues(app.ir)).toHaveText(["%gap_1", "%gap_1"]);
});

test("pointing at a merge in the report lights it and its slot in the code", async ({ app }) => {
  await app.open("#example=diamond");
  // The report's words stay as they are, but what they point at moves.
  await app.editor.press("ControlOrMeta+Home");
  await app.page.keyboard.insertText("func.func @above(%x: i32) {\n  return\n}\n");
  await expect(app.ir).toContainText("@above");
  await app.report.getByRole("button", { name: "%gap_1 at ^join" }).hover();
  await expect(litValues(app.input)).toHaveText(["%gap", "%gap", "%gap", "%result", "%gap", "%result"]);
  await expect(litValues(app.ir)).toHaveText(["%gap_1", "%gap_1"]);
});

test("a removed store lights its instruction in the unpromoted listing", async ({ app }) => {
  await app.open("#example=diamond");
  await app.asm.getByRole("radio", { name: "Unpromoted" }).check();
  await app.editor.getByText("memref.store").first().hover();
  await expect(litLines(app.asm)).toHaveText([/mov.*\(%r[sb]p\)/]);
});

test("the cursor links too, and the other panes scroll to follow it", async ({ app, page }) => {
  await app.open();
  await app.replaceText(programs(80));
  await expect(app.report).toContainText("80 slots");
  await expect(app.editor.getByText("@f0")).toBeInViewport();
  await page.keyboard.press("ControlOrMeta+End");
  await expect(app.editor.getByText("@f79")).toBeInViewport();
  await page.keyboard.press("ArrowUp");
  await expect(litLines(app.ir)).toHaveText(["return %x : i32"]);
  await expect(app.ir.getByText("@f79")).toBeInViewport();
  await expect(litLines(app.asm).last()).toBeInViewport();
});

test("a pane scrolls to the cursor's counterpart among lines that wrap many times", async ({ app, page }) => {
  // Deep in a narrow pane, a line takes several times the rows that its length suggests.
  await page.setViewportSize({ width: 1000, height: 900 });
  const sum = (n) => `%value_number_${n} = arith.addi %the_only_argument, %the_only_argument : i32\n`;
  const body = Array.from({ length: 300 }, (_, n) => sum(n)).join("");
  const nest = `${"scf.if %c {\n".repeat(12)}${body}${"}\n".repeat(12)}`;
  await app.open(linkTo(`func.func @f(%c: i1, %the_only_argument: i32) {\n${nest}return\n}`));

  await app.input
    .locator(".cm-scroller")
    .evaluate((scroller) => scroller.scrollTo(0, scroller.scrollHeight / 2));
  await app.editor
    .getByText(/^%value_number_15\d$/)
    .first()
    .click();
  await expect(litLines(app.ir)).toBeInViewport({ ratio: 1 });
});

test("marks what promotion removed and added", async ({ app }) => {
  await app.open("#example=diamond");
  await expect(app.input.locator(".changed-line")).toHaveText([/alloca/, /store/, /store/, /load/]);
  await expect(app.ir.locator(".changed-line").filter({ hasText: "^join(%gap_1: i32):" })).toHaveCount(1);
});
