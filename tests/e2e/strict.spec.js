import { linkTo } from "./inputs.js";
import { expect, test } from "./playground.js";

const TWICE = "define i32 @twice(i32 %x) {\n  %y = add i32 %x, %x\n  ret i32 %y\n}";

/** LLVM refuses a call of a function that is declared nowhere. Phiground takes it to be external. */
const UNDECLARED = `define i32 @answer() {
  %x = call i32 @oracle()
  ret i32 %x
}`;

const strictSwitch = (app) => app.input.getByRole("checkbox", { name: "Strict" });

test("a text that LLVM would refuse is compiled, but is called valid nowhere", async ({ app, page }) => {
  await app.open(linkTo(UNDECLARED));
  await expect(app.asm).toContainText("answer:");
  const headline = /LLVM 22 itself would refuse this text\W*Line 2: .*@oracle/;
  await expect(app.report.getByRole("status")).toContainText(headline);
  await expect(app.report).toContainText("input tolerated");
  await expect(app.report).not.toContainText(/valid/i);
  await app.expectAccessible();

  await app.report.getByRole("button", { name: /call i32 @oracle/ }).click();
  await expect(app.editor).toBeFocused();
  await expect.poll(() => page.evaluate(() => getSelection().toString())).toBe("@oracle");

  const { text } = await app.download(app.report.getByRole("button", { name: "Download report.txt" }));
  expect(text).toMatch(headline);
  expect(text).toMatch(/^input: tolerated;/m);
  expect(text).not.toMatch(/valid/i);
});

test("the headline names MLIR for a text in MLIR", async ({ app }) => {
  await app.open(linkTo("```mlir\nfunc.func @fenced() {\n  return\n}\n```"));
  await expect(app.report.getByRole("status")).toContainText("MLIR 22 itself would refuse this text");
});

test("Strict makes such a fault an error, and drafts and links keep the switch", async ({ app, page }) => {
  await app.open();
  await strictSwitch(app).check();
  await app.replaceText(UNDECLARED);
  await expect(app.report).toContainText(/1 error.*@oracle/);

  await page.reload();
  await expect(app.report).toContainText("1 error");
  const link = await app.share();
  await strictSwitch(app).uncheck();
  await expect(app.asm).toContainText("answer:");

  await app.open(link);
  await expect(strictSwitch(app)).toBeChecked();
  await expect(app.report).toContainText("1 error");
});

test("the user's own SSA form is held to the same rules", async ({ app }) => {
  // LLVM wants the target at the top of a file.
  const candidate = `${TWICE}\ntarget triple = "x86_64-unknown-linux-gnu"`;
  await app.open(linkTo(TWICE, { candidate }));
  const panel = app.runPanel;
  await expect(panel).toContainText(/Your version is right.*LLVM 22 itself would refuse your version/);

  await strictSwitch(app).check();
  await expect(panel.getByText("stale")).toBeVisible();
  await panel.getByRole("button", { name: "Check", exact: true }).click();
  await expect(panel).toContainText("Your version has errors");
});
