import { readFile } from "node:fs/promises";
import { gzipSync } from "node:zlib";
import { Classroom } from "./classroom.js";
import { linkTo } from "./inputs.js";
import { expect, test } from "./playground.js";

test("the site works where the compiler has the wrong type, and the policy is a header too", async ({
  app,
  page,
  context,
}) => {
  const html = await readFile(new URL("../../web/dist/index.html", import.meta.url), "utf8");
  const [policy] = html.match(/default-src[^"]*/);
  expect(policy).not.toMatch(/'unsafe-|data:|blob:|\*/);
  // The policy is sent as a header, so that it binds the workers as well.
  await context.route("**/*", async (route) => {
    const response = await route.fetch();
    const type = response.url().endsWith(".bin") ? "text/plain" : response.headers()["content-type"];
    await route.fulfill({ response, headers: { "content-type": type, "content-security-policy": policy } });
  });

  await app.open("index.html");
  await expect(app.input.locator(".cm-scroller")).toHaveCSS("display", "flex");
  await page.getByRole("button", { name: "Run" }).click();
  await expect(page.getByText("Same behaviour")).toBeVisible();
  await page.getByRole("radio", { name: "Lesson" }).check();
  await expect(new Classroom(page).block("test")).toBeVisible();
});

test("the first result takes one module, and a page of 130 kB gzipped at most", async ({
  app,
  page,
  context,
}) => {
  const responses = [];
  const modules = [];
  context.on("response", (response) => responses.push(response));
  await context.route("**/compiler-*.bin", (route) => modules.push(route));
  await page.goto(linkTo("define i32 @shared(i32 %x) {\n  ret i32 %x\n}"));
  await expect.poll(() => modules.length).toBe(1);
  await expect(app.editor).toContainText("@shared");
  await page.waitForTimeout(500);
  const bodies = await Promise.all(responses.map((response) => response.body()));
  const sizes = bodies.map((body) => gzipSync(body).length);
  expect(sizes.reduce((sum, size) => sum + size)).toBeLessThan(130_000);

  // Any other request for a module stays unanswered.
  await modules[0].continue();
  await expect(app.asm).toContainText("shared:");
});
