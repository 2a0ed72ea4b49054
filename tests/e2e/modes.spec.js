import { Classroom, expect, test } from "./classroom.js";

test("presenting fits a 1024x768 projector, in large type", async ({ room, page }) => {
  await page.setViewportSize({ width: 1024, height: 768 });
  await room.open("#lesson=cooper-torczon");
  await page.getByRole("button", { name: "Present" }).click();
  await expect(room.input).toBeHidden();
  await expect(room.region("Guide")).toContainText("Minimal gives 13");
  await room.goToPhase("Renaming");
  for (const part of [room.block("B0"), room.block("B4"), room.tree, room.words, room.slider])
    await expect(part).toBeInViewport({ ratio: 0.99 });
  const sizeOf = (words) => Number.parseFloat(getComputedStyle(words).fontSize);
  expect(await room.words.getByRole("paragraph").evaluate(sizeOf)).toBeGreaterThan(20);

  await page.waitForURL(/\?present#v1\./);
  await page.reload();
  await expect(room.words).toContainText("Now walk down");
  await room.press("Escape");
  await expect(room.input).toBeVisible();
});

test("the embed code shows the same step in an iframe", async ({ room, page, baseURL }) => {
  await room.open("#lesson=diamond");
  await room.goToPhase("Frontiers");
  await page.getByRole("button", { name: "Embed" }).click();
  await expect(page.getByText("iframe is copied")).toBeVisible();
  const body = await room.clipboard();
  await page.route("**/notes.html", (route) => route.fulfill({ contentType: "text/html", body }));
  await page.goto(`${baseURL}notes.html`);

  const embedded = new Classroom(page.frameLocator("iframe"));
  await expect(embedded.words).toContainText("The frontier of a block");
  await expect(embedded.page.getByRole("banner")).toBeHidden();
  await embedded.page.getByRole("button", { name: "Next step" }).click();
  await expect(embedded.words).toContainText("is in the frontier of");
  await expect(embedded.page.getByRole("link")).toHaveAttribute("href", /\/#v1\./);
});

test("on a phone the words stay in sight, and nothing sticks out", async ({ room, page }) => {
  await page.setViewportSize({ width: 390, height: 844 });
  await room.open("#lesson=cytron");
  await expect(room.words).toBeInViewport({ ratio: 0.99 });
  for (const view of ["Lesson", "Graphs", "Exercise"]) {
    await room.radio(view).check();
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
  }
});

for (const colorScheme of ["light", "dark"]) {
  test(`axe finds nothing in the lesson's views, in the ${colorScheme} theme`, async ({ room, page }) => {
    test.slow();
    const audit = () => room.expectAccessible(colorScheme);
    await page.emulateMedia({ colorScheme });
    await room.open("#lesson=ssa-book");
    for (const phase of ["Slots", "Placement", "Renaming", "Clean-up"]) {
      await room.goToPhase(phase);
      await room.press("ArrowRight", phase === "Clean-up" ? 1 : 3);
      await audit();
    }
    await room.radio("Graphs").check();
    await expect(room.region("Blocks")).toBeVisible();
    await room.block("BD").click();
    await audit();
    await room.radio("Exercise").check();
    await page.getByRole("button", { name: "Check" }).click();
    await expect(room.sheet).toContainText("Missed.");
    await audit();
    for (const mode of ["present", "embed"]) {
      await room.open(`?${mode}#lesson=swap`);
      await audit();
    }
  });
}
