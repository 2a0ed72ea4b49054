import { programs } from "./inputs.js";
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

/** Holds back the editor's commands. The returned function delivers them, and waits until that is drawn. */
function holdTools(page) {
  const held = new Promise((resolve) => page.route("**/tools-*.js", resolve));
  return async () => {
    const route = await held;
    await route.continue();
    await page.evaluate(async (url) => {
      await import(url);
      await new Promise(requestAnimationFrame);
      await new Promise(requestAnimationFrame);
    }, route.request().url());
  };
}

test("what is typed before the editor's commands have come can be undone", async ({ app, page }) => {
  const deliverTools = holdTools(page);
  await app.open();
  await app.replaceText(program("early"));
  await expect(app.asm).toContainText("early:");
  await deliverTools();

  await app.editor.press("ControlOrMeta+z");
  await expect(app.asm).toContainText("collatz:");
  await app.editor.press("ControlOrMeta+Shift+Z");
  await expect(app.asm).toContainText("early:");
});

test("a long paste keeps its cursor in view when the editor's commands come before its result", async ({
  app,
  page,
  context,
}) => {
  // The compiler never arrives, so nothing but the commands can move the editor.
  await context.route("**/*.wasm", () => {});
  const deliverTools = holdTools(page);
  await page.goto("./");
  await app.replaceText(programs(80));
  const lastFunction = app.editor.getByText("@f79");
  await expect(lastFunction).toBeInViewport();

  await deliverTools();
  await expect(lastFunction).toBeInViewport();
});
