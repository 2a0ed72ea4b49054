// The download of clang, and the real compiler. Starting it takes seconds, so one test covers much.

import { readFileSync } from "node:fs";
import { example } from "../api/examples.js";
import { test as base, expect } from "./c-editor.js";
import { hostFixtures } from "./host.js";

const test = base.extend(hostFixtures);

const EXAMPLE_C = readFileSync(new URL("../../web/src/examples/from-c.c", import.meta.url), "utf8");

/** Opens the page, and lets Phiground's own compiler through. That is the host's delivery number 0. */
async function visit(app, host, address) {
  await app.page.goto(address);
  (await host.delivery(0)).finish();
  await expect(app.report).toContainText("Compiled in");
}

test("pasted C is compiled, run and corrected, and clang is downloaded only once", async ({
  app,
  c,
  page,
  host,
}) => {
  await visit(app, host, "./");

  await test.step("the offer compiles the paste, to just the IR that the example has", async () => {
    await app.replaceText(EXAMPLE_C);
    await app.input.getByRole("button", { name: "Compile it with clang" }).click();
    (await host.delivery(1)).finish();
    await expect(c.pane.getByRole("link", { name: "clang 22" })).toBeVisible();
    await expect(app.asm).toContainText("gcd:");
    await expect(app.report).toContainText("7 promoted, 1 kept");
    await expect(app.report).not.toContainText("optnone");
    const { text } = await app.download(app.input.getByRole("button", { name: "Download input.ll" }));
    expect(text).toBe(example("from-c"));
    await page.getByRole("banner").getByRole("button", { name: "Run" }).click();
    await expect(app.runPanel).toContainText(/prints\s*40/);
  });

  await test.step("errors and warnings are underlined, and the panes are stale", async () => {
    await c.replaceText('int f(void) {\n  int n = 1 / 0;\n  return sizeof "é😀" + missing;\n}');
    await expect(c.pane.locator(".cm-lintRange-error")).toHaveText(["missing"]);
    await expect(c.pane.locator(".cm-lintRange-warning")).toHaveText(["/"]);
    await expect(app.input.getByText("stale", { exact: true })).toBeVisible();
    await expect(app.asm.getByText("stale", { exact: true })).toBeVisible();
    await app.expectAccessible("light", ".source-column > :first-child");
  });

  await test.step("a header or a function that is not here is explained", async () => {
    await c.replaceText("#include <pthread.h>");
    await expect(c.pane).toContainText(/only these headers: assert\.h, .*stdio\.h/);
    await c.replaceText('#include <stdio.h>\nint f(int n) { return scanf("%d", &n); }');
    await expect(c.pane).toContainText("declare it yourself: int scanf(const char *restrict, ...);");
    await expect(c.pane).not.toContainText("include the header");
  });

  await test.step("an edited input is replaced only on request, and stays in a draft", async () => {
    await app.append("; mine");
    await c.replaceText("int one(void) { return 1; }");
    const replace = c.pane.getByRole("button", { name: "Replace it from the C" });
    await expect(replace).toBeVisible();
    await expect(app.editor).toContainText("; mine");
    await replace.click();
    await expect(app.asm).toContainText("one:");
    await page.getByRole("button", { name: "Back to it" }).click();
    await expect(app.asm).toContainText("gcd:");
    await replace.click();
  });

  await test.step("after a reload, clang comes from the cache", async () => {
    await page.reload();
    (await host.delivery(2)).finish();
    await expect(c.pane.getByRole("link", { name: "clang 22" })).toBeVisible();
    await c.append("\nint two(void) { return 2; }");
    await expect(app.asm).toContainText("two:");
    expect(host.deliveries).toHaveLength(3);
  });

  await test.step("a struct lights every value that was stored in its fields", async () => {
    await c.replaceText(
      "int g(void);\nint f(int n) {\n  struct { int x, y; } pair;\n  pair.x = g();\n  pair.y = n * n;\n  return pair.x + pair.y;\n}",
    );
    await expect(app.report).toContainText("%pair.4");
    await expect(app.ir.getByText("stale", { exact: true })).toHaveCount(0);
    await c.clickAt("} pair;", "pair");
    await expect(app.ir.locator(".cm-line", { hasText: "= add" }).locator(".lit-value")).toHaveText([
      "%call",
      "%mul",
    ]);
  });

  await test.step("the list of errors does not cover the line that is being typed", async () => {
    await c.append(`${"\n".repeat(60)}int late = absent;`);
    await expect(c.pane.locator(".c-diagnostics")).toContainText("absent");
    await expect(c.pane.locator(".cm-lintRange-error")).toBeInViewport();
  });
});

test("the download shows its progress, can be cancelled, and can be tried again", async ({
  app,
  c,
  host,
}) => {
  await visit(app, host, "#example=from-c");
  await c.loadButton.click();
  const sent = (await host.delivery(1)).sendUpTo(0.1);
  await expect(c.pane.getByRole("progressbar")).toHaveJSProperty("value", sent);
  await c.pane.getByRole("button", { name: "Cancel" }).click();

  await c.loadButton.click();
  const broken = await host.delivery(2);
  broken.sendUpTo(0.1);
  await expect(c.pane.getByRole("progressbar")).toHaveJSProperty("value", sent);
  broken.drop();
  await expect(c.pane).toContainText("Clang could not be loaded: the connection broke.");

  await c.pane.getByRole("button", { name: "Try again" }).click();
  (await host.delivery(3)).response.end("not an archive");
  await expect(c.pane).toContainText("the file arrived damaged");
  expect(await app.page.evaluate(() => caches.keys())).toEqual([]);
});

for (const [kind, answer] of [
  ["status 404", { status: 404 }],
  ["its own page", { contentType: "text/html", body: "<!doctype html>" }],
]) {
  test(`a site that answers for clang with ${kind} says that it has none`, async ({ app, c, page, host }) => {
    await page.route("**/clang/*", (route) => route.fulfill(answer));
    await visit(app, host, "#example=from-c");
    await expect(c.pane).toContainText(/This site does not have clang.*clang -O0 -S -emit-llvm/);
    await expect(c.loadButton).toHaveCount(0);
    await expect(app.asm).toContainText("gcd:");

    await app.replaceText(EXAMPLE_C);
    await expect(app.input).toContainText("This site does not have clang");
    await expect(app.input.getByRole("button", { name: "Compile it with clang" })).toHaveCount(0);
  });

  test(`a download of clang that gets ${kind} says that the site has none`, async ({
    app,
    c,
    page,
    host,
  }) => {
    await page.route("**/clang/*", (route) =>
      route.request().method() === "HEAD" ? route.fulfill({ status: 405 }) : route.fulfill(answer),
    );
    await visit(app, host, "#example=from-c");
    await c.loadButton.click();
    await expect(c.pane).toContainText("This site does not have clang");
  });
}
