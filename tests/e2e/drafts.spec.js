import { linkTo } from "./inputs.js";
import { expect, Playground, program, test } from "./playground.js";

test("the draft survives an immediate reload", async ({ app, page }) => {
  await app.open();
  await app.replaceText(program("mine"));
  await page.keyboard.type(" // last words");
  await page.reload();
  await expect(app.editor).toContainText(/@mine.*last words/);
});

test("opening and editing an example keeps the draft", async ({ app }) => {
  await app.open();
  await app.replaceText(program("mine"));
  await app.choose("Examples", /^Diamond/);
  await expect(app.editor).toContainText("@distance");
  await app.replaceText(program("second"));

  await app.choose("Drafts", "@mine");
  await expect(app.ir).toContainText("@mine");
  await app.choose("Drafts", "@second");
  await expect(app.ir).toContainText("@second");
});

test("opening a link keeps the draft", async ({ app, page }) => {
  await app.open();
  const link = await app.share();
  await app.replaceText(program("mine"));

  await page.goto(link);
  await expect(app.editor).toContainText("@collatz");
  await page.goBack();
  await expect(app.editor).toContainText("@mine");

  await page.goto(link);
  await app.open();
  await expect(app.editor).toContainText("@mine");
});

test("the last key before the tab closes is kept", async ({ app, page, context }) => {
  const next = new Playground(await context.newPage());
  await page.clock.install();
  await app.open();
  await app.replaceText(program("mine"));
  // With the timers stopped, only the closing of the tab can save these keys.
  await page.clock.pauseAt(Date.now() + 600_000);
  await page.keyboard.type(" // last words");
  await Promise.all([page.waitForEvent("close"), page.close({ runBeforeUnload: true })]);
  await context.clock.resume();
  await next.open();
  await expect(next.editor).toContainText(/@mine.*last words/);
});

test("pasting over the whole text on a later visit starts a new draft", async ({ app, page }) => {
  await app.open();
  await app.replaceText(program("monday"));
  await page.goto("about:blank");
  await app.open();
  await page.evaluate((text) => navigator.clipboard.writeText(text), program("tuesday"));
  await app.editor.press("ControlOrMeta+a");
  await app.editor.press("ControlOrMeta+v");
  await expect(app.ir).toContainText("@tuesday");
  await app.expectDrafts(["@tuesday", "@monday"]);
  await app.choose("Drafts", "@monday");
  await expect(app.ir).toContainText("@monday");
});

test("deleting the whole text keeps its draft, and makes no empty one", async ({ app, page }) => {
  await app.open();
  await app.replaceText(program("mine"));
  await page.keyboard.type(" // last words");
  await app.editor.press("ControlOrMeta+a");
  await app.editor.press("Delete");
  await page.reload();
  await expect(app.editor).toContainText("Paste MLIR");
  await app.editor.pressSequentially("x = 1");
  await app.expectDrafts(["x = 1", "@mine"]);
  await app.choose("Drafts", "@mine");
  await expect(app.editor).toContainText("last words");
});

test("a selection that misses only the last character also replaces the text", async ({ app, page }) => {
  await app.open();
  await app.replaceText(program("mine"));
  await app.editor.press("ArrowLeft");
  await app.editor.press("ControlOrMeta+Shift+Home");
  await page.keyboard.insertText(program("other").slice(0, -1));
  await app.expectDrafts(["@other", "@mine"]);
});

test("undo and redo of a replacement move between the two drafts", async ({ app, page }) => {
  await app.open();
  await app.replaceText(program("first"));
  await page.reload();
  await app.waitForCommands();
  await app.replaceText(program("second"));
  for (const key of ["z", "Shift+Z", "z"]) await app.editor.press(`ControlOrMeta+${key}`);
  await app.append(" // more");
  await app.expectDrafts(["@first", "@second"]);
  await page.reload();
  await expect(app.editor).toContainText(/@first.*more/);
});

test("undoing a paste over an example makes no draft of the example", async ({ app, page }) => {
  await app.open("#example=diamond");
  await app.waitForCommands();
  await app.replaceText(program("mine"));
  await app.editor.press("ControlOrMeta+z");
  await page.reload();
  await expect(app.editor).toContainText("@distance");
  await app.expectDrafts(["@mine"]);
});

test("New gives an empty editor, where a copy of a draft is edited apart from it", async ({ app, page }) => {
  await app.open();
  await app.replaceText(program("mine"));
  await page.getByRole("button", { name: "New" }).click();
  await expect(app.editor).toContainText("Paste MLIR");
  await expect(app.editor).toBeFocused();
  await page.keyboard.insertText(program("mine"));
  await app.expectDrafts(["@mine"]);
  await app.append(" // variant");
  await app.expectDrafts(["@mine", "@mine"]);
  await page.goBack();
  await expect(app.editor).not.toContainText("variant");
});

test("pasting over your own SSA form keeps the earlier one", async ({ app, page }) => {
  await app.open(linkTo(program("task")));
  await page.getByRole("button", { name: "Run" }).click();
  await page.getByRole("radio", { name: "Check your SSA" }).check();
  const answer = page.getByRole("textbox", { name: "Your SSA form" });
  for (const text of ["first attempt", "second attempt"]) {
    await answer.press("ControlOrMeta+a");
    await page.keyboard.insertText(text);
  }
  await (await app.draftRows()).nth(1).getByText("@task").click();
  await expect(answer).toHaveText("first attempt");
});

test("after a reload and edits, Back and Forward show what was there", async ({ app, page }) => {
  const shows = (text) => expect(app.editor).toContainText(text);
  await app.open();
  await app.choose("Examples", /^Diamond/);
  await app.replaceText(program("first"));
  await app.choose("Examples", /^Diamond/);
  await app.replaceText(program("second"));
  await app.choose("Drafts", "@first");
  await page.reload();
  await app.append(" // edited");
  await app.choose("Drafts", "@second");
  await app.append(" // newest");

  for (const text of [/@first.*edited/, /@second.*newest/, /@first.*edited/, "@collatz"]) {
    await page.goBack();
    await shows(text);
  }
  await page.goForward();
  await shows(/@first.*edited/);
  await app.expectDrafts(["@second", "@first"]);
});

test("a file that is opened again returns to its draft, unless that was edited", async ({ app, page }) => {
  await app.open();
  for (let times = 0; times < 3; times++) {
    await app.choose("Examples", /^Diamond/);
    await app.dropFile("lab.mlir", program("lab"));
    await expect(app.editor).toContainText("@lab");
  }
  await app.expectDrafts(["lab.mlir"]);

  await app.append(" // edited");
  await app.dropFile("lab.mlir", program("lab"));
  await expect(app.editor).not.toContainText("edited");
  await app.expectDrafts(["lab.mlir", "lab.mlir"]);
  await page.goBack();
  await expect(app.editor).toContainText("edited");
});

test("an SSA form that is out of sight stays with its own program", async ({ app, page }) => {
  const answer = app.runPanel.getByRole("textbox", { name: "Your SSA form" });
  await app.open();
  await app.replaceText(program("homework"));
  await page.getByRole("button", { name: "Run", exact: true }).first().click();
  await app.runPanel.getByRole("radio", { name: "Check your SSA" }).check();
  await answer.fill("my private answer");
  await app.runPanel.getByRole("radio", { name: "Before and after" }).check();

  await app.replaceText(program("question"));
  await app.runPanel.getByRole("radio", { name: "Check your SSA" }).check();
  await expect(answer).toContainText("Write or paste your own SSA form");
  await app.choose("Drafts", "@homework");
  await expect(answer).toContainText("my private answer");
});
