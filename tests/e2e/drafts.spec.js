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
  await app.choose("Examples", "Diamond");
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

test("two tabs that edit one draft both keep their text", async ({ app, context }) => {
  await app.open();
  await app.replaceText(program("common"));
  const other = await new Playground(await context.newPage()).open();
  await expect(other.editor).toContainText("@common");

  await other.replaceText(program("right"));
  await expect(other.ir).toContainText("@right");
  await app.page.reload();
  await expect(app.editor).toContainText("@common");

  await app.replaceText(program("left"));
  await app.page.reload();
  await other.page.reload();
  await expect(app.editor).toContainText("@left");
  await expect(other.editor).toContainText("@right");
});

test("a deleted draft can be brought back", async ({ app, page }) => {
  await app.open();
  await app.replaceText(program("mine"));
  await app.choose("Examples", "Diamond");
  await app.choose("Drafts", "Delete this draft");
  await expect(page.getByRole("dialog")).not.toContainText("@mine");
  await page.getByRole("button", { name: "Undo" }).click();
  await app.choose("Drafts", "@mine");
  await expect(app.editor).toContainText("@mine");
});

const breakStorage = {
  blocked: () => {
    Object.defineProperty(window, "localStorage", {
      get() {
        throw new DOMException("blocked", "SecurityError");
      },
    });
  },
  full: () => {
    for (let size = 2 ** 23; size >= 1; size /= 2)
      try {
        localStorage.setItem(size, localStorage.getItem(size) ?? "x".repeat(size));
      } catch {}
  },
};

for (const [state, script] of Object.entries(breakStorage)) {
  test(`with storage ${state}, the page holds the draft itself, and asks before it goes`, async ({
    app,
    page,
  }) => {
    const asked = [];
    page.on("dialog", (dialog) => asked.push(dialog.type()) && dialog.accept());
    await page.addInitScript(script);
    await app.open();
    await app.replaceText(program("mine"));
    await expect(page.getByRole("alert")).toContainText("cannot store");
    await app.choose("Examples", "Diamond");
    await app.choose("Drafts", "@mine");
    await expect(app.ir).toContainText("@mine");

    await app.replaceText(program("later"));
    await page.keyboard.type(" // last words");
    await page.reload();
    await expect(app.editor).toContainText(/@later.*last words/);
    expect(asked).toEqual(["beforeunload"]);
  });
}
