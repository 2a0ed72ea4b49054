// The C editor before clang is loaded. clang.spec.js has the download and the real compiler.

import { readFileSync } from "node:fs";
import { test as base, expect } from "./c-editor.js";
import { linkTo, program } from "./inputs.js";

const test = base.extend({
  // None of these tests asks for clang, so no part of it may be fetched. The page may ask whether it is there.
  app: async ({ app, page }, use) => {
    const requests = [];
    page.on("request", (request) => {
      if (request.method() !== "HEAD" && /\/clang[/-]/.test(request.url())) requests.push(request.url());
    });
    await use(app);
    expect(requests).toEqual([]);
  },
});

const TWICE = "int twice(int n) {\n  return n + n;\n}\n";

test("a shared link opens its C and its IR, with nothing stale", async ({ app, c, page }) => {
  await app.open("#example=from-c");
  const link = await app.share();
  await page.goto("about:blank");
  await app.open(link);
  await expect(c.editor).toContainText("int gcd(int a, int b)");
  await expect(app.asm).toContainText("gcd:");
  await expect(c.loadButton).toHaveText(/^Load clang \(2\d MB\)$/);
  await expect(c.pane).toContainText("To compile your edits");
  await expect(c.staleBadges).toHaveCount(0);
  await app.expectAccessible();
});

test("an edit of the C makes every pane stale, survives a reload, and can be undone", async ({
  app,
  c,
  page,
}) => {
  await app.open("#example=from-c");
  await app.waitForCommands();
  await c.append("int later;");
  await expect(c.staleBadges).toHaveCount(4);
  await expect(c.pane).toContainText("This C is not compiled yet");
  await c.editor.press("ControlOrMeta+z");
  await expect(c.staleBadges).toHaveCount(0);

  await c.editor.press("ControlOrMeta+Shift+Z");
  await page.reload();
  await expect(c.staleBadges).toHaveCount(4);
  await expect(app.asm).toContainText("gcd:");
  expect(await c.text()).toMatch(/int later;$/);
  await app.expectDrafts(["reduce"]);
});

test("the C stays through an edit of the input, and goes and returns with the whole input", async ({
  app,
  c,
}) => {
  await app.open("#example=from-c");
  await app.waitForCommands();
  await app.append("; mine");
  await expect(c.pane).toContainText("no longer follows this C");
  await expect(c.staleBadges).toHaveCount(0);

  await app.replaceText(program("other"));
  await expect(c.pane).toBeHidden();
  await app.editor.press("ControlOrMeta+z");
  await expect(c.editor).toContainText("int gcd(");
});

test("closing the C editor keeps the input, and leaves the C in a draft", async ({ app, c, page }) => {
  await app.open("#example=from-c");
  await c.append("int kept;");
  await c.pane.getByRole("button", { name: "Close the C editor" }).click();
  await expect(c.pane).toBeHidden();
  await expect(app.asm).toContainText("gcd:");
  await expect(c.staleBadges).toHaveCount(0);
  await page.getByRole("button", { name: "Back to it" }).click();
  expect(await c.text()).toMatch(/int kept;$/);
});

test("pasted C gets an offer in place of an error, and a dropped file opens as C", async ({ app, c }) => {
  await app.open();
  await app.waitForCommands();
  await app.replaceText(TWICE);
  await expect(
    app.input.getByRole("button", { name: /^Compile it with clang \(2\d MB download\)$/ }),
  ).toBeVisible();
  await expect(app.report).not.toContainText("error");
  await expect(app.input.locator(".cm-lintRange-error")).toHaveCount(0);

  await app.dropFile("twice.c", TWICE.replaceAll("\n", "\r\n"));
  await expect(c.loadButton).toBeVisible();
  expect(await c.text()).toBe(TWICE);
});

test("Start from C opens an empty C editor, whose text alone makes a draft", async ({ app, c, page }) => {
  await app.open();
  await app.input.getByRole("button", { name: "Start from C" }).click();
  await expect(c.editor).toBeFocused();
  await page.keyboard.insertText(TWICE);
  await page.reload();
  await expect(c.editor).toContainText("twice");
  await app.expectDrafts(["twice"]);
});

test("a link whose C has no fingerprints never passes its text off as that C's", async ({ app, c }) => {
  await app.open(linkTo(program("unrelated"), { c: TWICE }));
  await expect(c.pane).toContainText("no longer follows this C");
  await expect(app.asm).toContainText("unrelated:");
});

test("a line of the C lights its counterparts in all four panes, and they light it", async ({ app, c }) => {
  await app.open("#example=from-c");
  await app.waitForFonts();
  await c.clickAt("reduce(&a, b)", "reduce");
  await expect(app.input.locator(".lit-line")).toHaveText([/load i32, ptr %b\.addr/, /call void @reduce/]);
  await expect(app.ir.locator(".lit-line")).toHaveText([/call void @reduce/]);
  await expect(app.report.locator(".lit-slot")).toHaveText([/%a\.addr.*kept/]);
  await expect(app.asm.locator(".lit-line").last()).toHaveText(/call\s+reduce/);

  await app.ir.locator(".cm-line", { hasText: "icmp ne" }).hover();
  await expect(c.pane.locator(".lit-line")).toHaveText(["while (b != 0) {"]);
});

test("a variable of the C lights what it became, but only while the IR is that C's", async ({ app, c }) => {
  await app.open("#example=from-c");
  await app.waitForFonts();
  await c.clickAt("while (b != 0)", "b");
  // The other function has a `b` of its own.
  await expect(c.pane.locator(".lit-value")).toHaveText(Array(5).fill("b"));
  await expect(app.input.locator(".lit-line").first()).toContainText("%b.addr = alloca");
  await expect(
    app.ir.locator(".cm-line", { hasText: "phi" }).first().locator(".lit-value").first(),
  ).toHaveText("%b.addr_1");
  await expect(app.report.locator(".lit-slot")).toHaveText([/%b\.addr.*with 1 merge/]);
  await expect(app.asm.locator(".lit-value").first()).toHaveText(/^%e\w\w$/);

  await app.report.getByRole("button", { name: "%rest" }).hover();
  await expect(c.pane.locator(".lit-value")).toHaveText(["rest", "rest"]);

  await c.editor.press("ControlOrMeta+Home");
  await c.editor.press("Enter");
  await c.pointAt("while (b != 0)", "b");
  await expect(c.staleBadges).toHaveCount(4);
  await expect(app.page.locator(".lit-line, .lit-value")).toHaveCount(0);
});

test("going to a function takes the C there too", async ({ app, c, page }) => {
  await page.setViewportSize({ width: 1280, height: 560 });
  await app.open("#example=from-c");
  await app.waitForCommands();
  await expect(c.editor.getByText("main", { exact: true })).not.toBeInViewport();
  await app.goToFunction("main");
  await expect(c.editor.getByText("main", { exact: true })).toBeInViewport();
});

test("the offline copy has no part of clang", () => {
  const serviceWorker = readFileSync(new URL("../../web/dist/sw.js", import.meta.url), "utf8");
  expect(serviceWorker).toContain("assets/compiler-");
  expect(serviceWorker).not.toContain("clang");
});
