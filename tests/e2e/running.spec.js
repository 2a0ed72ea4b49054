import { linkTo, linkToLongComparison } from "./inputs.js";
import { expect, program, test } from "./playground.js";

const ENDLESS = "func.func @spin() {\n  cf.br ^loop\n^loop:\n  cf.br ^loop\n}";

const ORIGINAL = `define i32 @max(i32 %a, i32 %b) {
  %m = alloca i32
  store i32 %a, ptr %m
  %less = icmp slt i32 %a, %b
  br i1 %less, label %then, label %join
then:
  store i32 %b, ptr %m
  br label %join
join:
  %r = load i32, ptr %m
  ret i32 %r
}`;

const inSsa = (phi) => `define i32 @max(i32 %a, i32 %b) {
entry:
  %less = icmp slt i32 %a, %b
  br i1 %less, label %then, label %join
then:
  br label %join
join:
  %m = phi i32 ${phi}
  ret i32 %m
}`;

async function openPanel(app, text) {
  await app.open("./#example=loop");
  if (text) await app.replaceText(text);
  await app.page.getByRole("banner").getByRole("button", { name: "Run" }).click();
  return app.page.getByRole("region", { name: "Run", exact: true });
}

test("runs an example before and after the passes", async ({ app, page }) => {
  const panel = await openPanel(app);
  await expect(panel).toContainText("Same behaviour");
  await panel.getByLabel("%start").fill("27");
  await expect(panel.getByText("stale")).toBeVisible();
  await page.keyboard.press("Enter");
  for (const name of ["Before the passes", "After the passes"])
    await expect(panel.getByRole("region", { name }).getByRole("definition")).toHaveText("111");
  await expect(panel.getByRole("row", { name: /loads/ }).getByRole("cell")).toHaveText(["224", "0", "224"]);
  await app.expectAccessible("light", ".run-panel");
});

test("shows undefined behaviour at its op", async ({ app }) => {
  const panel = await openPanel(app, "define i32 @f() {\n  %q = udiv i32 1, 0\n  ret i32 %q\n}");
  await expect(panel).toContainText("this divides by zero");
  await expect(panel.getByRole("columnheader")).toHaveText(["executed", "before", "after"]);
  await panel.getByRole("button", { name: /udiv/ }).first().click();
  await expect(app.editor).toBeFocused();
});

test("an endless loop delays no compilation, and can be stopped", async ({ app }) => {
  const panel = await openPanel(app, ENDLESS);
  await panel.getByRole("button", { name: "Run without a limit" }).click();
  await app.replaceText(program("meanwhile"));
  await expect(app.ir).toContainText("@meanwhile");
  await expect(panel).toContainText("Running…");

  await panel.getByRole("button", { name: "Stop" }).click();
  await expect(panel).toContainText("Stopped");
  await panel.getByRole("button", { name: "Run", exact: true }).click();
  await expect(panel).toContainText("Same behaviour");
});

test("catches a wrong phi, and keeps the user's version", async ({ app, page }) => {
  const panel = await openPanel(app, ORIGINAL);
  const editor = panel.getByRole("textbox", { name: "Your SSA form" });
  const check = async (text) => {
    await editor.press("ControlOrMeta+a");
    await page.keyboard.insertText(text);
    await panel.getByRole("button", { name: "Check", exact: true }).click();
  };
  await panel.getByRole("radio", { name: "Check your SSA" }).check();

  await check(inSsa("[ %a, %entry ]"));
  await expect(panel).toContainText("Your version has errors");
  await check(inSsa("[ %b, %entry ], [ %a, %then ]"));
  await expect(panel).toContainText("@max returns 0, where the original returns 1");
  await expect(panel).toContainText("this happens on %a = 0, %b = 1");
  await app.expectAccessible("light", ".run-panel");
  await check(inSsa("[ %a, %entry ], [ %b, %then ]"));
  await expect(panel).toContainText("Your version is right");
  await check(ORIGINAL);
  await expect(panel).toContainText("can be promoted, and is still a stack slot");
  await check(inSsa("[ %a, %entry ], [ %b, %then ]"));

  await page.reload();
  await page.getByRole("banner").getByRole("button", { name: "Run" }).click();
  await panel.getByRole("radio", { name: "Check your SSA" }).check();
  await expect(editor).toContainText("[ %a, %entry ], [ %b, %then ]");
});

test("a link that carries an answer opens the panel, and checks it", async ({ app }) => {
  const original = "if c { t = 1 } else { t = 2 }\nreturn c";
  const candidate = "A: if c₀ goto B else goto C\nB: goto D\nC: goto D\nD: t₀ ← φ(1, 2)\nreturn c₀";
  await app.open(linkTo(original, { candidate }));
  await expect(app.runPanel).toContainText(/Your version is right.*the φ t₀ is needless/);

  await app.runPanel.getByRole("checkbox", { name: "Must be pruned" }).check();
  await expect(app.runPanel.getByText("stale")).toBeVisible();
  await app.runPanel.getByRole("button", { name: "Check", exact: true }).click();
  await expect(app.runPanel).toContainText("Your version is not right yet");
});

test("a long comparison shows how far it has come, and can be stopped", async ({ app, page }) => {
  await app.open(linkToLongComparison());
  const panel = app.runPanel;

  const bar = page.getByRole("progressbar", { name: "Functions compared" });
  await expect(panel).toContainText(/[1-9]\d* of 500 functions/);
  const done = () => bar.evaluate(({ value }) => value);
  const earlier = await done();
  await expect.poll(done).toBeGreaterThan(earlier);

  await panel.getByRole("button", { name: "Stop" }).click();
  await expect(panel).toContainText("Stopped");
  await expect(bar).toHaveCount(0);
});
