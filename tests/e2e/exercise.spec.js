import { inflateSync } from "node:zlib";
import { expect, test } from "./classroom.js";
import { linkTo } from "./inputs.js";

test.beforeEach(async ({ room }) => {
  await room.open("#lesson=loop");
  await room.radio("Exercise").check();
  await expect(room.sheet).toContainText("DF(B3)");
});

const press = (room, name) => room.sheet.getByRole("button", { name }).click();

test("a student marks frontiers, gets a reason for each miss, and puts them right", async ({ room }) => {
  await press(room, "DF(B2)");
  await room.block("B1").click();
  await press(room, "DF(B1)");
  await room.block("B3").click();
  await press(room, "Check");
  await expect(room.sheet.getByRole("status")).toHaveText("3 of 4 right");
  await expect(room.sheet.locator(".miss")).toHaveText([
    /^Missed\. B1 is in its own frontier/,
    /^Wrong\. B3 is not in the frontier of B1: every path/,
  ]);
  await expect(room.block("B3")).toHaveAccessibleName("B3, wrong");

  await room.sheet.getByRole("checkbox", { name: "B3" }).uncheck();
  await room.sheet.getByRole("checkbox", { name: "B1" }).check();
  await expect(room.sheet.getByRole("status")).toBeEmpty();
  await press(room, "Check");
  await expect(room.sheet.getByRole("status")).toHaveText("4 of 4 right");
});

test("merges are checked against the placement, and a link hands them in", async ({ room, page }) => {
  await room.choose("Examples", "Nested loops");
  await room.radio("Merges").check();
  for (const [slot, blocks] of Object.entries({ count: ["B1", "B3"], i: ["B1"], j: ["B1", "B3"] })) {
    await press(room, `φ(${slot})`);
    for (const block of blocks) await room.block(block).click();
  }
  await press(room, "Check");
  await expect(room.sheet.locator(".miss")).toHaveText(/^Wrong\. j has no merge in B1.*pruned/);

  await room.radio("Minimal").check();
  const link = await room.share();
  await page.goto("about:blank");
  await room.open(link);
  await press(room, "Check");
  await expect(room.sheet.getByRole("status")).toHaveText("4 of 4 right");
});

test("nothing gives the answers away", async ({ room }) => {
  await room.block("B2").hover();
  await expect(room.cfg.locator(".tag")).toHaveCount(0);
  await expect(room.cfg).not.toContainText("φ");
  await expect(room.region("Settings")).not.toContainText(/\d/);
});

const branching = (name) => `func ${name}(c) {\nB0: x = 0; if c goto B2\nB1: x = 1\nB2: return x\n}\n`;
const TWO_FUNCTIONS = linkTo(branching("f") + branching("g"), { view: "exercise" });

async function openTwoFunctions(room) {
  await room.open(TWO_FUNCTIONS);
  await expect(room.editor).toContainText("func g");
  await expect(room.functionName).toHaveText("f");
}

const mark = (room, block) => room.sheet.getByRole("checkbox", { name: block }).check();

test("each function keeps its own marks, also in a link", async ({ room, page }) => {
  await openTwoFunctions(room);
  await mark(room, "B1");
  await room.goToFunction("g");
  await expect(room.sheet).toContainText("DF(B0) = {}");
  await mark(room, "B2");
  const link = await room.share();

  await page.goto("about:blank");
  await room.open(link);
  await expect(room.sheet).toContainText("DF(B0) = {B2}");
  await room.goToFunction("f");
  await expect(room.sheet).toContainText("DF(B0) = {B1}");
});

test("marks stay with their function when another is put above it", async ({ room, page }) => {
  await openTwoFunctions(room);
  await mark(room, "B1");
  await room.editor.press("ControlOrMeta+Home");
  await page.keyboard.insertText(branching("above"));
  await room.functionButton.click();
  await expect(page.getByRole("dialog")).toContainText("above");
  await page.keyboard.press("Escape");
  await expect(room.functionName).toHaveText("f");
  await expect(room.sheet).toContainText("DF(B0) = {B1}");
  await room.goToFunction("above");
  await expect(room.sheet).toContainText("DF(B0) = {}");
});

test("an undone paste returns marks to their own function", async ({ room }) => {
  await openTwoFunctions(room);
  await room.waitForCommands();
  await mark(room, "B1");
  await room.replaceText(branching("other") + branching("g"));
  await expect(room.functionName).toHaveText("other");
  await room.goToFunction("g");
  await room.editor.press("ControlOrMeta+z");
  await expect(room.functionName).toHaveText("f");
  await expect(room.sheet).toContainText("DF(B0) = {B1}");
});

test("marks outlast the tab, and the sheet's link leads back to them", async ({ room, page }) => {
  await openTwoFunctions(room);
  await mark(room, "B1");
  await page.goto("about:blank");
  const later = await room.newTab("./");
  await page.close();
  await expect(later.sheet).toContainText("DF(B0) = {B1}");

  await later.page.goto("about:blank");
  await later.page.goto(TWO_FUNCTIONS);
  await later.page.getByRole("button", { name: "Continue it" }).click();
  await expect(later.sheet).toContainText("DF(B0) = {B1}");
});

test("the same mark in another function does not overwrite a draft", async ({ room, page }) => {
  await openTwoFunctions(room);
  await mark(room, "B1");
  await page.goto("about:blank");
  await openTwoFunctions(room);
  await room.goToFunction("g");
  await mark(room, "B1");
  await room.expectDrafts(["f", "f"]);
});

test("Clear leaves no answer in the link, and can be undone", async ({ room, page }) => {
  await openTwoFunctions(room);
  await mark(room, "B1");
  await room.goToFunction("g");
  await mark(room, "B2");
  await room.radio("Merges").check();
  await mark(room, "B1");

  await press(room, "Clear");
  await page.getByRole("button", { name: "Undo" }).click();
  await expect(room.sheet).toContainText("= {B1}");

  await press(room, "Clear");
  const payload = (await room.share()).split("#v1.")[1];
  const { options } = JSON.parse(inflateSync(Buffer.from(payload, "base64url")));
  expect(options).toMatchObject({ marks: [], otherMarks: [] });
});

test("marks go with the program that is pasted over, and return with an undo", async ({ room }) => {
  await room.waitForCommands();
  await mark(room, "B1");
  await room.replaceText(branching("other"));
  await expect(room.sheet).not.toContainText("DF(B3)");
  await expect(room.sheet).toContainText("DF(B0) = {}");
  await room.editor.press("ControlOrMeta+z");
  await expect(room.sheet).toContainText(/DF\(B0\) = \{B1\}.*DF\(B3\)/);
});
