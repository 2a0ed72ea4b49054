import { guidedIds } from "../api/examples.js";
import { Classroom, expect, test } from "./classroom.js";

test("the arrow keys step through every phase, and no block moves", async ({ room, page }) => {
  await room.open("#lesson=loop");
  const places = () =>
    room.cfg
      .locator(".face")
      .evaluateAll((faces) => faces.map((face) => face.getBoundingClientRect().toJSON()));
  await expect(room.block("B3")).toContainText("return sum");
  const atStart = await places();

  await room.press("ArrowRight", 5);
  await expect(room.words).toContainText("B1 is entered from B0 and B2");
  await expect(room.tree.locator(".block:not(.pending)")).toHaveText(["B0", "B1"]);

  await room.press("Shift+ArrowRight");
  await room.press("ArrowRight");
  await expect(room.words).toContainText("B1 is in its own frontier");
  await expect(room.cfg.locator(".edge.followed.back")).toHaveCount(1);

  await room.press("Shift+ArrowRight");
  await room.press("ArrowRight", 6);
  await expect(room.block("B1")).toContainText("sum ← φ(?, ?)");
  await expect(page.getByRole("list", { name: "Worklist" })).toHaveText("B1");
  expect(await places()).toEqual(atStart);

  await room.goToPhase("Renaming");
  await room.press("PageDown", 15);
  await expect(page.getByRole("list", { name: "Stack of sum" }).getByRole("listitem")).toHaveText([
    "sum₀",
    "sum₁",
    "sum₂",
  ]);
  await expect(room.input.locator(".lit-line").first()).toContainText("B2:");
  await room.press("ArrowLeft");
  await expect(room.block("B2")).toContainText("sum ← sum₁ + i₁");

  await room.press("End");
  await expect(room.block("B1")).toContainText("sum₁ ← φ(sum₀, sum₂)");
  await expect(room.region("Copies")).toContainText("i₁ ← i₂");
  expect(await places()).toEqual(atStart);
});

test("it plays until it is paused, and the slider goes anywhere", async ({ room, page }) => {
  await room.open("#lesson=loop");
  await room.slider.fill("26");
  await expect(room.words).toContainText("Step 27 of");
  await page.getByRole("button", { name: "Play" }).click();
  await expect(room.words).toContainText(/Step (29|3\d) of/);
  await room.press("Space");
  await expect(page.getByRole("button", { name: "Play" })).toBeVisible();
});

test("the placement switch gives 13, 11 and 7 merges, and keeps its place", async ({ room }) => {
  await room.open("#lesson=cooper-torczon");
  await room.goToPhase("Renaming");
  await room.press("ArrowLeft");
  for (const [name, count] of Object.entries({ Minimal: 13, "Semi-pruned": 11, Pruned: 7 })) {
    await room.radio(`${name} ${count}`).check();
    await expect(room.cfg.locator(".line", { hasText: "φ" })).toHaveCount(count);
    await expect(room.words.getByRole("heading")).toHaveText("Placement");
  }
  // The switch has the focus, but was clicked: the arrows still step.
  await room.press("ArrowRight");
  await expect(room.words.getByRole("heading")).toHaveText("Renaming");
  await expect(room.radio("Pruned 7")).toBeChecked();
});

test("merges are written in three notations", async ({ room }) => {
  await room.open("#lesson=swap");
  await room.press("End");
  await expect(room.block("B1")).toContainText("%a_1 = phi i64 [ %x, %B0 ], [ %b_1, %B2 ]");
  await expect(room.region("Copies")).toContainText(/%a_1 ← %b_1.*%b_1 ← %a_1.*(mov|xchg)/);
  await room.radio("Arguments").check();
  await expect(room.block("B1")).toContainText("^B1(%a_1: i64, %b_1: i64)");
  await room.radio("Textbook").check();
  await expect(room.block("B1")).toContainText("a₁ ← φ(x, b₁)");
});

test("regions gain iter_args, which lowering shows as block arguments", async ({ room, page }) => {
  await room.open("#lesson=regions");
  await room.goToPhase("Clean-up");
  await expect(room.block("entry")).toContainText(/iter_args\(%sum_\d = %c0\)/);
  await page.getByRole("checkbox", { name: "Lower to blocks" }).check();
  await expect(room.block("for1")).toContainText(/\^for1\(.*%sum_1: i32\)/);
  await expect(room.words.getByRole("heading")).toHaveText("Clean-up");
});

test("a click on a block says why it has a merge, or none", async ({ room }) => {
  await room.open("#lesson=nested-loops");
  await room.block("B1").click();
  const reasons = room.region("Merges in B1");
  await expect(reasons).toContainText("count has a merge in B1");
  await expect(reasons).toContainText(/j has no merge in B1.*pruned placement leaves/);
  await room.radio("Minimal").check();
  await expect(reasons).toContainText("j has a merge in B1");
  await room.press("Escape");
  await expect(reasons).toBeHidden();
});

test("a link restores the view, function, slot, placement and step", async ({ room, page, browser }) => {
  await room.open("#lesson=loop");
  await room.replaceText(
    "func one() { return 1 }\nfunc two(p) { if p { x = 1; y = 2 }\n return x }\nfunc three(q) { if q { u = 1; w = 2 }\n return u }",
  );
  await room.goToFunction("three");
  await page.getByRole("combobox", { name: "Slot" }).selectOption("w");
  await room.radio("Minimal").check();
  await expect(room.cfg).toContainText("func three(q)");
  await room.goToPhase("Renaming");
  await room.press("ArrowLeft", 2);
  await expect(room.words).toContainText("it gets a φ for w");
  const words = await room.words.textContent();

  const context = await browser.newContext({ serviceWorkers: "block" });
  const visitor = await new Classroom(await context.newPage()).open(await room.share());
  await expect(visitor.words).toHaveText(words);
  await expect(visitor.functionName).toHaveText("three");
  await expect(visitor.page.getByRole("combobox", { name: "Slot" })).toHaveValue("w");
  await expect(visitor.radio("Minimal")).toBeChecked();
  await context.close();
});

test("a mistake in the text keeps the last graph, and says what is wrong", async ({ room }) => {
  await room.open("#lesson=loop");
  await room.replaceText("goto nowhere");
  await expect(room.region("Errors")).toContainText("nowhere");
  await expect(room.cfg).toContainText("stale");
  await room.replaceText("here: x = 1");
  await expect(room.cfg.locator(".name")).toHaveText(["here"]);
  await room.replaceText("func.func private @f()");
  await expect(room.cfg).toContainText("there is no function with a body");
});

test("each guided example has a note, and reaches its last step", async ({ room, page }) => {
  test.slow();
  await room.open("#lesson=straight-line");
  const seen = [];
  for (const position of guidedIds.keys()) {
    if (position > 0) await page.getByRole("button", { name: "Next example" }).click();
    await expect(room.region("Guide")).toContainText(`${position + 1} of ${guidedIds.length}`);
    await expect(room.words).toContainText("Step 1 of");
    seen.push(new URL(page.url()).hash.replace("#lesson=", ""));
    await room.press("End");
    await expect(room.words.getByRole("heading")).toHaveText("Leaving SSA");
  }
  expect(seen.toSorted()).toEqual(guidedIds.toSorted());
});

test("the playground loads none of this, and shows TAC's memory form", async ({ app, page }) => {
  const requests = [];
  page.on("request", (request) => requests.push(request.url()));
  await app.open();
  await app.replaceText("x = 1; return x");
  await page.getByRole("button", { name: "Memory form" }).click();
  await expect(app.ir).toContainText("%x = memref.alloca()");
  const isLessonLoaded = () => requests.some((url) => url.includes("Classroom"));
  expect(isLessonLoaded()).toBe(false);
  await page.getByRole("radio", { name: "Lesson" }).check();
  await expect.poll(isLessonLoaded).toBe(true);
  const { words } = new Classroom(page);
  await expect(words).toContainText("Step 1 of");
  await page.keyboard.press("ArrowRight");
  await expect(words).toContainText("Step 2 of");
});
