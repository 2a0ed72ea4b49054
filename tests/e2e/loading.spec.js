import { expect, program, test } from "./playground.js";

test("the page says that it is loading, for as long as the compiler takes, and keeps what is typed", async ({
  app,
  page,
  context,
}) => {
  const requests = [];
  await context.route("**/*.wasm", (route) => requests.push(route));
  await page.clock.install();
  await page.goto("./");
  await expect.poll(() => requests.length).toBe(1);

  await app.replaceText(program("early"));
  // This is far past the time that a compilation may take.
  await page.clock.fastForward(120_000);
  for (const pane of [app.ir, app.report, app.asm])
    await expect(pane.getByText("Loading the compiler…")).toBeVisible();
  await expect(app.report).not.toContainText("Compiling…");

  // An edit or a deadline that restarted the download would leave this request without a worker.
  await requests[0].continue();
  await expect(app.asm).toContainText("early:");
  await expect(page.getByText("Loading the compiler…")).toHaveCount(0);
});
