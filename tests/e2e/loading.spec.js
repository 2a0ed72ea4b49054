import { programs } from "./inputs.js";
import { expect, program, test } from "./playground.js";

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
  await context.route("**/compiler-*.bin", () => {});
  const deliverTools = holdTools(page);
  await page.goto("./");
  await app.replaceText(programs(80));
  const lastFunction = app.editor.getByText("@f79");
  await expect(lastFunction).toBeInViewport();

  await deliverTools();
  await expect(lastFunction).toBeInViewport();
});
