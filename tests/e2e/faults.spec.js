import { expect, program, test } from "./playground.js";

/** Runs in each worker. A function's name in a request makes the worker hang or dawdle. */
function sabotage() {
  addEventListener("message", ({ data }) => {
    const request = JSON.stringify(data);
    const delay = request.includes("@hang") ? Infinity : request.includes("@slow") ? 500 : 0;
    const end = performance.now() + delay;
    while (performance.now() < end);
  });
}

test.beforeEach(({ context }) =>
  context.route("**/worker-*.js", async (route) => {
    const response = await route.fetch();
    await route.fulfill({ response, body: `(${sabotage})();${await response.text()}` });
  }),
);

test("a hang is reported at the deadline, and an edit does not wait for that", async ({ app, page }) => {
  await page.clock.install();
  await app.open();
  await app.replaceText(program("hang"));
  await expect(app.report).toContainText("Compiling…");
  await expect(app.asm).toContainText("stale");
  await page.clock.fastForward(30_000);
  await expect(app.report).toContainText(/The compiler stopped.*no answer in 30 s/);
  await expect(app.editor).toContainText("@hang");

  await app.report.getByRole("button", { name: "Try again" }).click();
  await expect(app.report).toContainText("Compiling…");
  await app.replaceText(program("revived"));
  await expect(app.asm).toContainText("revived:");
  await expect(page.getByText("stale")).toHaveCount(0);
});

test("a slow result never replaces that of a later text", async ({ app, page }) => {
  await app.open();
  await app.ir.evaluate((pane) => {
    window.shown = [];
    const note = () => window.shown.push(pane.textContent.match(/@\w+/)[0]);
    new MutationObserver(note).observe(pane, { subtree: true, childList: true, characterData: true });
  });
  for (const name of ["slow", "quick"]) await app.replaceText(program(name));
  await expect(app.ir).toContainText("@quick");
  await page.waitForTimeout(600);
  const shown = await page.evaluate(() => window.shown);
  expect(new Set(shown.slice(shown.indexOf("@quick")))).toEqual(new Set(["@quick"]));
});

test("a compiler that fails to load is reported, and the next edit starts another", async ({
  app,
  page,
  context,
}) => {
  await context.route("**/compiler-*.bin", (route) => route.abort());
  await page.goto("./");
  await expect(app.report).toContainText("The compiler could not be loaded");

  await context.unroute("**/compiler-*.bin");
  await app.replaceText(program("revived"));
  await expect(app.asm).toContainText("revived:");
});
