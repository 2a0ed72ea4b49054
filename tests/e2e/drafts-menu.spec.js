import { expect, program, test } from "./playground.js";

async function makeDrafts(app, names) {
  await app.open();
  for (const name of names) await app.replaceText(program(name));
}

const binOf = (row) => row.getByRole("button", { name: "Delete this draft" });

test("a draft is titled by its source file, or else by its first function with a body", async ({ app }) => {
  const module = (name) =>
    `@.str = private constant [2 x i8] c"a\\00"\ndeclare i32 @puts(ptr)\ndefine void @${name}() {\n  ret void\n}`;
  const texts = {
    "sort.c": `source_filename = "/home/user/lab 2/sort.c"\n${module("main")}`,
    "heap.c": `source_filename = "C:\\\\labs\\\\heap.c"\n${module("main")}`,
    "@piped": `source_filename = "-"\n${module("piped")}`,
    "@bare": module("bare"),
    "@body": `memref.global @table : memref<i32>\nfunc.func private @outside()\n${program("body")}`,
    gcd: "// mail user@example.org\nfunc gcd(a, b) {\n  return a\n}",
    "x = 1": "# Exercise 3\nx = 1\nreturn x",
  };
  await app.open();
  for (const text of Object.values(texts)) await app.replaceText(text);
  await app.expectDrafts(Object.keys(texts).reverse());
});

test("the open draft is marked", async ({ app }) => {
  await makeDrafts(app, ["first", "second"]);
  await app.choose("Drafts", "@first");
  await expect((await app.draftRows()).locator("[aria-current]")).toHaveText([/^@first current/]);
});

test("the keyboard renames a draft, and the name outlasts edits and a reload", async ({ app, page }) => {
  await makeDrafts(app, ["first", "second"]);
  const rows = await app.draftRows();
  const name = page.getByRole("textbox", { name: "Name of the draft" });
  for (const key of ["ArrowDown", "Tab", "Enter"]) await page.keyboard.press(key);
  await name.fill("Not this");
  await name.press("Escape");
  await expect(rows.locator("strong")).toHaveText(["@second", "@first"]);

  await page.keyboard.press("Enter");
  await name.fill("<b>Lab 2</b>");
  await name.press("Enter");
  await expect(rows.first().getByRole("button", { name: "Rename" })).toBeFocused();
  await page.keyboard.press("Escape");
  await app.append(" // more");
  await page.reload();
  await app.expectDrafts(["<b>Lab 2</b>", "@first"]);
});

test("a double click on a bin deletes one draft", async ({ app }) => {
  await makeDrafts(app, ["first", "second", "third", "fourth"]);
  const rows = await app.draftRows();
  await binOf(rows.nth(1)).dblclick();
  await expect(rows.locator("strong")).toHaveText(["@fourth", "@second", "@first"]);
});

test("Undo restores every draft that its notice counts", async ({ app, page }) => {
  await page.clock.install();
  await makeDrafts(app, ["first", "second", "third"]);
  const rows = await app.draftRows();
  // With the timers stopped, the notice stays however slow the machine is.
  await page.clock.pauseAt(Date.now() + 600_000);
  await binOf(rows.last()).click();
  await binOf(rows.last()).click();
  await expect(rows).toHaveCount(1);
  await expect(page.getByText("2 drafts deleted.")).toBeVisible();
  await page.getByRole("button", { name: "Undo" }).click();
  await page.clock.resume();
  await page.reload();
  await app.expectDrafts(["@third", "@second", "@first"]);
});

test("the keyboard deletes a draft and restores it without leaving the menu", async ({ app, page }) => {
  await makeDrafts(app, ["first", "second"]);
  const rows = await app.draftRows();
  await binOf(rows.first()).press("Enter");
  await expect(page.getByRole("button", { name: "@first" })).toBeFocused();
  for (const key of ["ArrowDown", "Enter"]) await page.keyboard.press(key);
  await expect(rows.locator("strong")).toHaveText(["@second", "@first"]);
});

test("the open draft stays deleted until its text is edited", async ({ app, page }) => {
  await makeDrafts(app, ["mine"]);
  await app.choose("Drafts", "Delete this draft");
  await page.keyboard.press("Escape");
  await app.asm.getByRole("radio", { name: "Intel" }).check();
  await app.expectDrafts([]);
  await app.append(" // more");
  await app.expectDrafts(["@mine"]);
});

test("going back to a deleted draft says that it is gone", async ({ app, page }) => {
  await makeDrafts(app, ["mine"]);
  await app.choose("Examples", /^Diamond/);
  await app.choose("Drafts", "Delete this draft");
  await page.goBack();
  await expect(page.getByRole("alert")).toContainText("The draft that was open here is gone");
  await app.expectDrafts([]);
});

for (const colorScheme of ["light", "dark"]) {
  test(`axe finds nothing in the Drafts menu, in the ${colorScheme} theme`, async ({ app, page }) => {
    await page.emulateMedia({ colorScheme });
    await makeDrafts(app, ["first", "second", "third"]);
    const rows = await app.draftRows();
    await binOf(rows.last()).click();
    await rows.last().getByRole("button", { name: "Rename" }).click();
    await app.expectAccessible(colorScheme, ".header");
  });
}
