import { readFile } from "node:fs/promises";
import { gzipSync } from "node:zlib";
import { Classroom } from "./classroom.js";
import { expect, program, test } from "./playground.js";

test("the site works where the wasm has the wrong type, and the policy is a header too", async ({
  app,
  page,
  context,
}) => {
  const html = await readFile(new URL("../../web/dist/index.html", import.meta.url), "utf8");
  const [policy] = html.match(/default-src[^"]*/);
  expect(policy).not.toMatch(/'unsafe-|data:|blob:|\*/);
  // As a header, it binds the workers as well.
  await context.route("**/*", async (route) => {
    const response = await route.fetch();
    const type = response.headers()["content-type"].replace("application/wasm", "text/plain");
    await route.fulfill({ response, headers: { "content-type": type, "content-security-policy": policy } });
  });

  await app.open("index.html");
  await expect(app.input.locator(".cm-scroller")).toHaveCSS("display", "flex");
  await page.getByRole("button", { name: "Run" }).click();
  await expect(page.getByText("Same behaviour")).toBeVisible();
  await page.getByRole("radio", { name: "Lesson" }).check();
  await expect(new Classroom(page).block("test")).toBeVisible();
});

test("the first result takes 600 kB gzipped at most, and 130 kB of that is the page", async ({
  app,
  page,
  context,
}) => {
  const bodies = [];
  context.on("response", (response) => bodies.push(response.body()));
  const held = new Promise((resolve) => context.route("**/*.wasm", resolve));
  await page.goto("./");
  const compiler = await (await (await held).fetch()).body();
  await expect(app.editor).toContainText("@collatz");
  await page.waitForTimeout(500);
  const sizes = (await Promise.all(bodies)).map((body) => gzipSync(body).length);
  const ofPage = sizes.reduce((sum, size) => sum + size);
  expect(ofPage).toBeLessThan(130_000);
  expect(ofPage + gzipSync(compiler).length).toBeLessThan(600_000);
});

test("what is typed before the editor's commands have come can be undone", async ({ app, page }) => {
  const held = new Promise((resolve) => page.route("**/tools-*.js", resolve));
  await app.open();
  await app.replaceText(program("early"));
  await expect(app.asm).toContainText("early:");
  await (await held).continue();
  await expect(async () => {
    await page.keyboard.press("ControlOrMeta+f");
    await expect(app.input.getByPlaceholder("Find")).toBeVisible({ timeout: 200 });
  }).toPass();
  await app.input.getByRole("textbox", { name: "Source text" }).press("ControlOrMeta+z");
  await expect(app.asm).toContainText("collatz:");
});
