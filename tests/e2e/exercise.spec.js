import { expect, test } from "./classroom.js";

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
