import { expect, program, test } from "./playground.js";

/** Opens a second tab on the draft of the first. */
async function secondTab(app) {
  await app.open();
  await app.replaceText(program("common"));
  const other = await app.newTab();
  await expect(other.editor).toContainText("@common");
  return other;
}

test("two tabs that edit one draft end up with a draft each", async ({ app }) => {
  const other = await secondTab(app);
  await other.append(" // right");
  await app.expectDrafts(["@common", "@common"]);
  await app.page.reload();
  await expect(app.editor).toHaveText(/@common.*\}$/);

  await app.append(" // left");
  await other.append(" again");
  await app.page.reload();
  await other.page.reload();
  await expect(app.editor).toHaveText(/\} \/\/ left$/);
  await expect(other.editor).toHaveText(/\} \/\/ right again$/);
  await app.expectDrafts(["@common", "@common"]);
});

test("a tab that has heard nothing from the other still overwrites none of its text", async ({
  app,
  page,
}) => {
  await page.addInitScript(() => addEventListener("storage", (event) => event.stopImmediatePropagation()));
  const other = await secondTab(app);
  await other.append(" // right");
  await other.page.goto("about:blank");
  await app.append(" // left");
  await (await app.draftRows()).last().getByText("@common").click();
  await expect(app.editor).toHaveText(/\} \/\/ right$/);
  await page.goBack();
  await expect(app.editor).toHaveText(/\} \/\/ left$/);
});

test("switches in either tab make no copy", async ({ app }) => {
  const other = await secondTab(app);
  await other.asm.getByRole("radio", { name: "Intel" }).check();
  await expect(other.asm).toContainText(/\s[er]ax\b/);
  await app.asm.getByRole("radio", { name: "Unpromoted" }).check();
  for (const tab of [other, app]) {
    await tab.page.reload();
    await tab.expectDrafts(["@common"]);
  }
});

test("a draft that is deleted stays deleted, and the tab that shows it says so", async ({ app, page }) => {
  const other = await secondTab(app);
  await other.choose("Drafts", "Delete this draft");
  await expect(page.getByRole("alert")).toContainText("deleted in another tab");
  await app.expectDrafts([]);
  await other.page.reload();
  await other.expectDrafts([]);

  await page.getByRole("button", { name: "Keep it" }).click();
  await expect(page.getByRole("alert")).toHaveCount(0);
  await other.expectDrafts(["@common"]);
});

test("a long draft is shared between tabs in the same way", async ({ app, page }) => {
  await app.open();
  await app.dropFile("long.mlir", program("long"), 600_000);
  await expect(app.editor).toContainText("@long");
  const other = await app.newTab();
  await other.choose("Drafts", "long.mlir");
  await other.asm.getByRole("radio", { name: "Intel" }).check();
  await expect(other.asm).toContainText(/\s[er]ax\b/);
  await other.choose("Drafts", "Delete this draft");
  await expect(page.getByRole("alert")).toContainText("deleted in another tab");
  await app.expectDrafts([]);
});
