// Storage like this is in people's browsers: release 0.1.0 wrote it. Add a case for each new format; never edit one.

import { expect, test } from "./classroom.js";

const OPTIONS = {
  passes: ["mem2reg"],
  syntax: "intel",
  loopConstants: true,
  listing: "promoted",
  view: "playground",
  placement: "pruned",
  lowered: false,
  blocks: "code",
  part: "frontier",
  marks: [],
};

const source = (name) => `func ${name}(c) {\nB0: x = 0; if c goto B2\nB1: x = 1\nB2: return x\n}`;

function revision(id, savedAt, text, options = {}) {
  const draft = { version: 1, id, savedAt, snapshot: { text, options: { ...OPTIONS, ...options } } };
  return [`phiground.draft.${id}.${savedAt}`, JSON.stringify(draft)];
}

/** A tab of the site that runs none of today's code, and so can act as release 0.1.0 did. */
async function oldTab(context, ...revisions) {
  const page = await context.newPage();
  await page.goto("icon.svg");
  await page.evaluate((all) => {
    for (const [key, value] of all) localStorage.setItem(key, value);
  }, revisions);
  return page;
}

test("drafts of version 1 open whole", async ({ app, room, context }) => {
  const answers = { view: "exercise", marks: [["frontier", "B0", "B2"]], candidate: "x₀ ← 0" };
  await oldTab(
    context,
    revision("0k3j9x21b7c4qz", 1767225600000, source("marked"), answers),
    // Two tabs could leave two revisions under one id.
    revision("1a2b3c40d5e6f7", 1767225700000, source("earlier")),
    revision("1a2b3c40d5e6f7", 1767225800000, source("later")),
  );
  await app.open();
  await expect(app.asm).toContainText(/later:[^%]*\s[er]ax\b/);
  await app.choose("Drafts", "earlier");
  await app.page.reload();
  await expect(app.asm).toContainText("earlier:");
  await app.expectDrafts(["later", "earlier", "marked"]);

  await app.choose("Drafts", "marked");
  await expect(room.sheet).toContainText("DF(B0) = {B2}");
  await room.radio("Playground").check();
  await app.page.getByRole("button", { name: "Run" }).click();
  await room.radio("Check your SSA").check();
  await expect(app.page.getByRole("textbox", { name: "Your SSA form" })).toHaveText("x₀ ← 0");
});

test("a long draft of version 1, which fills most of localStorage, can be edited", async ({
  app,
  context,
}) => {
  await oldTab(
    context,
    revision("0k3j9x21b7c4qz", 1767225600000, `${source("long")}\n//${" pad\n//".repeat(4e5)}`),
  );
  await app.open();
  await app.editor.getByText("return").click();
  await app.page.keyboard.press("End");
  await app.page.keyboard.insertText(" + 41");
  await expect.poll(() => app.page.evaluate(() => localStorage.length)).toBe(0);
  const later = await app.newTab();
  await expect(later.editor).toContainText("return x + 41");
  await later.expectDrafts(["long"]);
});

test("a tab of release 0.1.0 that goes on from a draft takes no text from today's", async ({
  app,
  context,
}) => {
  const first = revision("0k3j9x21b7c4qz", 1767225600000, source("common"));
  const old = await oldTab(context, first);
  await app.open();
  // The old release continued a draft under a new id, and removed the revision that it came from.
  await old.evaluate(
    ([[oldKey], [key, value]]) => {
      localStorage.setItem(key, value);
      localStorage.removeItem(oldKey);
    },
    [first, revision("1a2b3c40d5e6f7", 1767225700000, source("theirs"))],
  );
  await app.expectDrafts(["theirs", "common"]);
});

test("a deleted draft stays deleted when a tab of release 0.1.0 puts it back", async ({ app, context }) => {
  const first = revision("0k3j9x21b7c4qz", 1767225600000, source("common"));
  await oldTab(context, first);
  await app.open();
  await app.choose("Drafts", "Delete this draft");
  await oldTab(context, first);
  await (await app.newTab()).expectDrafts([]);
});
