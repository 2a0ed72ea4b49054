import { expect, program, test } from "./playground.js";

/** Adds a comment at the start of the text, where a long one is in view. */
async function prepend(app, words) {
  await app.editor
    .locator(".cm-line")
    .first()
    .click({ position: { x: 1, y: 5 } });
  await app.page.keyboard.insertText(`// ${words}\n`);
}

/** Waits until IndexedDB holds one draft, whose text starts with `start`. */
function expectInDatabase(page, start) {
  const starts = () =>
    page.evaluate(async (length) => {
      const result = (request) =>
        new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
      if ((await indexedDB.databases()).length === 0) return [];
      const database = await result(indexedDB.open("phiground"));
      const drafts = await result(database.transaction("records").objectStore("records").getAll());
      return drafts.map(({ snapshot }) => snapshot.text.slice(0, length));
    }, start.length);
  return expect.poll(starts).toEqual([start]);
}

for (const length of [2_800_000, 6_000_000]) {
  test(`a draft of ${length} characters is saved at each edit`, async ({ app, page }) => {
    await app.open();
    await app.dropFile("long.mlir", program("long"), length);
    await expect(app.editor).toContainText("@long");
    for (const words of ["one", "two", "three"]) {
      await prepend(app, words);
      await expectInDatabase(page, `// ${words}`);
    }
    await expect(page.getByRole("alert")).toHaveCount(0);

    const later = await app.newTab();
    await expect(later.editor).toContainText(/three.*two.*one.*@long/);
    await later.expectDrafts(["long.mlir"]);
  });
}

test("the last key in a long draft is kept when the tab closes before the database has it", async ({
  app,
  page,
}) => {
  await app.open();
  await app.dropFile("long.mlir", program("long"), 2_800_000);
  await expectInDatabase(page, "func.func @long");
  // From here on, no write of this tab reaches the database.
  await page.evaluate(() => {
    IDBDatabase.prototype.transaction = () => ({
      objectStore: () => ({ put() {}, delete() {}, transaction: { commit() {} } }),
    });
  });
  await prepend(app, "last words");
  await page.goto("about:blank");
  await app.open();
  await expect(app.editor).toContainText("last words");
  await app.expectDrafts(["long.mlir"]);
});

function blockLocalStorage() {
  Object.defineProperty(window, "localStorage", {
    get() {
      throw new DOMException("blocked", "SecurityError");
    },
  });
}

function fillLocalStorage() {
  for (let size = 2 ** 23; size >= 1; size /= 2)
    try {
      localStorage.setItem(size, localStorage.getItem(size) ?? "x".repeat(size));
    } catch {}
}

function blockDatabase() {
  for (const method of ["open", "databases"])
    IDBFactory.prototype[method] = () => {
      throw new DOMException("blocked", "SecurityError");
    };
}

function fillDatabase() {
  IDBObjectStore.prototype.put = () => {
    throw new DOMException("full", "QuotaExceededError");
  };
}

test("with localStorage full, drafts go to the database", async ({ app, page }) => {
  await page.addInitScript(fillLocalStorage);
  await app.open();
  await app.replaceText(program("mine"));
  await expectInDatabase(page, program("mine"));
  await expect(page.getByRole("alert")).toHaveCount(0);
  await expect((await app.newTab()).editor).toContainText("@mine");
});

const brokenStorage = { blocked: [blockLocalStorage, blockDatabase], full: [fillLocalStorage, fillDatabase] };

for (const [state, scripts] of Object.entries(brokenStorage)) {
  test(`with all storage ${state}, the page holds the draft itself, and asks before it goes`, async ({
    app,
    page,
  }) => {
    const asked = [];
    page.on("dialog", (dialog) => asked.push(dialog.type()) && dialog.accept());
    for (const script of scripts) await page.addInitScript(script);
    await app.open();
    await app.replaceText(program("mine"));
    await expect(page.getByRole("alert")).toContainText("cannot store this draft");
    await app.choose("Examples", /^Diamond/);
    await expect(page.getByText("only until this tab closes")).toBeVisible();
    await app.choose("Drafts", "@mine not stored");
    await expect(app.ir).toContainText("@mine");

    await app.replaceText(program("later"));
    await page.keyboard.type(" // last words");
    await page.reload();
    await expect(app.editor).toContainText(/@later.*last words/);
    await expect(page.getByRole("alert")).toContainText("cannot store this draft");
    expect(asked).toEqual(["beforeunload"]);
  });
}

test("the warning goes once a deletion has made room", async ({ app, page }) => {
  await page.addInitScript(fillDatabase);
  await app.open();
  await app.dropFile("old.mlir", program("old"), 10_000);
  await expect(app.editor).toContainText("@old");
  await page.evaluate(fillLocalStorage);
  await app.choose("Examples", /^Diamond/);
  await app.replaceText(program("mine"));
  await expect(page.getByRole("alert")).toContainText("cannot store");

  await (await app.draftRows()).last().getByRole("button", { name: "Delete" }).click();
  await expect(page.getByRole("alert")).toHaveCount(0);
  await (await app.newTab()).expectDrafts(["@mine"]);
});
