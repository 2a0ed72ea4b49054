// Going to a function in a real paste, and sharing that function.

import { linkTo, programs } from "./inputs.js";
import { cpp, cppWithDebugInfo, paste, rust, verdictOn } from "./pastes.js";
import { expect, Playground, test } from "./playground.js";

/** All four panes must show the start of the function. */
async function expectPanesOn(app, symbol, shortName) {
  for (const pane of [app.input, app.ir])
    await expect(pane.locator(".cm-line", { hasText: /^define / }).getByText(symbol)).toBeInViewport();
  await expect(app.report.getByRole("heading", { name: shortName, exact: true })).toBeInViewport();
  await expect(app.asm.getByText(`${shortName}:`, { exact: true })).toBeInViewport();
}

test("a paste of C++ opens on the user's first function, and the list goes to any other", async ({
  app,
  page,
}) => {
  await paste(app, cppWithDebugInfo());
  await expectPanesOn(app, /^@_Z5total/, "total");

  await app.functionButton.click();
  const own = page.getByRole("list", { name: "Your functions" }).getByRole("button");
  await expect(own.first()).toHaveText(/^total \d+ kept total\(std::vector<Order/);
  await expect(own.filter({ hasText: "std::__" }).filter({ hasText: /^std::/ })).toHaveCount(0);
  await expect(page.getByRole("list", { name: "Library code" })).toContainText("std::vector::begin");
  for (const theme of ["light", "dark"]) {
    await page.emulateMedia({ colorScheme: theme });
    await app.expectAccessible(theme);
  }

  await page.keyboard.type("ask");
  await expect(own).toHaveText([/^ask 1 kept/]);
  await page.keyboard.press("Enter");
  await expect(page.getByRole("dialog")).toHaveCount(0);
  await expectPanesOn(app, "@_Z3askv", "ask");

  await page.getByRole("radio", { name: "Graphs" }).check();
  await expect(app.functionButton).toHaveText(/ask$/);
  await expect(page.getByRole("region", { name: "Control flow", exact: true })).toContainText("while.cond");
  await app.goToFunction("largest");
  await page.getByRole("radio", { name: "Playground" }).check();
  await expectPanesOn(app, /^@_Z7largest/, "largest");
});

test("a paste of Rust opens on the user's function, which follows the library's", async ({ app, page }) => {
  await paste(app, rust());
  await expectPanesOn(app, /5words5count/, "words::count");
  await page.getByRole("radio", { name: "Lesson" }).check();
  await expect(app.functionButton).toHaveText(/words::count$/);
});

test("what lies outside the functions is folded, and Copy and Download still give everything", async ({
  app,
}) => {
  const text = cppWithDebugInfo();
  await paste(app, text);
  for (const pane of [app.input, app.ir]) {
    await pane.locator(".cm-scroller").evaluate((scroller) => scroller.scrollTo(0, 0));
    await expect(pane).not.toContainText("target triple");
    await pane.getByRole("button", { name: /^\d+ lines of types and globals$/ }).click();
    await expect(pane).toContainText("target triple");
    await pane.getByRole("textbox").press("ControlOrMeta+End");
    await expect(pane.getByRole("button", { name: /lines of metadata$/ })).toBeVisible();
  }
  const download = (pane) => app.download(pane.getByRole("button", { name: "Download" }));
  expect((await download(app.input)).text).toBe(text);
  expect((await download(app.ir)).text).toContain("!DICompileUnit(");
  expect((await download(app.asm)).text).toContain("\t.globl\t_Z3askv\n");

  // An edit opens no fold, and closes none that the user has opened.
  await app.append("@added = global i32 0");
  await expect(app.ir.getByText("stale")).toHaveCount(0);
  await app.ir.getByRole("textbox").press("ControlOrMeta+Home");
  await expect(app.ir).toContainText("target triple");
  await expect(app.input.getByRole("button", { name: /lines of metadata$/ })).toBeVisible();
});

test("the listing hides directives and demangles, with a switch for each", async ({ app }) => {
  await paste(app, cpp());
  await app.goToFunction("largest");
  const listing = app.asm.getByRole("textbox");
  await expect(listing).toContainText(/call\s+std::vector::size/);
  await expect(listing).not.toContainText(".cfi_");

  // The maps must fit the shortened text.
  await listing.locator(".cm-line", { hasText: "std::max" }).first().click();
  await expect(app.input.locator(".lit-line")).toHaveText(/call .*@_ZSt3maxIi/);

  await app.asm.getByRole("checkbox", { name: "Directives" }).check();
  await expect(listing).toContainText(/largest:\s+\.cfi_startproc/);
  await app.asm.getByRole("checkbox", { name: "Demangle" }).uncheck();
  await expect(listing.getByText(/^_Z7largest\w+:$/)).toBeInViewport();

  await app.open(await app.share());
  await expect(listing).toContainText(/_Z7largest\w+:\s+\.cfi_startproc/);
});

test("the refusal of another function takes one line", async ({ app }) => {
  const refused = (name) => `func.func @${name}() {\n  "unknown.op"() : () -> ()\n  return\n}`;
  await app.open(linkTo([programs(1), refused("odd"), refused("odder")].join("\n")));
  await expect(app.asm.getByText("2 refusals outside this function")).toBeVisible();
  await expect(app.asm.locator(".diagnostic")).toHaveCount(0);
  await app.goToFunction("odder");
  await expect(app.asm.locator(".diagnostic")).toHaveText([/unknown\.op/]);
  await app.asm.getByText("1 refusal outside this function").click();
  await expect(app.asm.locator(".diagnostic")).toHaveCount(2);
});

test("no line wraps inside a token", async ({ app, page }) => {
  await page.setViewportSize({ width: 1280, height: 720 });
  await paste(app, cpp());
  await app.goToFunction("largest");
  await expect(app.ir.getByText(/^@_Z7largest/).first()).toBeInViewport();
  const tokens = page.locator(".cm-line :is(.token-symbol, .token-value, .token-type, .token-meta)");
  const rowCounts = await tokens.evaluateAll((all) =>
    all.map((token) => new Set([...token.getClientRects()].map(({ y }) => y)).size),
  );
  expect(rowCounts.length).toBeGreaterThan(100);
  expect(Math.max(...rowCounts)).toBe(1);
});

test("Share cuts the link down to the function", async ({ app, page, context }) => {
  await paste(app, cppWithDebugInfo());
  await app.goToFunction("ask");
  const whole = await app.share();
  await page.getByRole("button", { name: "Only this function" }).click();
  await expect(page.getByText("It holds only ask")).toBeVisible();
  const cut = await app.clipboard();
  expect(cut.length).toBeLessThan(whole.length / 10);
  await page.getByRole("button", { name: "Dismiss" }).click();
  await page.getByRole("button", { name: "Link to this function" }).click();
  await expect(page.getByText("It holds only ask")).toBeVisible();
  expect(await app.clipboard()).toBe(cut);

  const visitor = await new Playground(await context.newPage()).open(cut);
  await expect(verdictOn(visitor, "%limit")).toContainText(/shop\.cpp:38.*scanf/);
  await expect(visitor.functionButton).toHaveCount(0);
  await visitor.open(whole);
  await expectPanesOn(visitor, "@_Z3askv", "ask");
});

test("a link points at a verdict", async ({ app, page, context }) => {
  await paste(app, cppWithDebugInfo());
  await app.goToFunction("ask");
  await verdictOn(app, "%tries").getByRole("button", { name: "Link to this verdict" }).click();
  await expect(page.getByText("and holds only ask")).toBeVisible();
  const cut = await app.clipboard();
  await page.getByRole("button", { name: "Link to the whole text" }).click();
  await expect(page.getByText("It opens on the verdict on %tries.")).toBeVisible();

  for (const link of [cut, await app.clipboard()]) {
    const visitor = await new Playground(await context.newPage()).open(link);
    await expect(visitor.report.locator(".lit-slot")).toContainText("%tries");
    await expect(visitor.report.locator(".lit-slot")).toBeInViewport();
    await expect(visitor.input.locator(".lit-line")).toHaveText(/%tries = alloca/);
    await expect(visitor.input.locator(".lit-line")).toBeInViewport();
  }
});

test("a link to a function or a verdict that the text lacks opens on the first function", async ({ app }) => {
  await app.open(linkTo(programs(3), { function: "gone", verdict: { slot: "%gone" } }));
  await expect(app.functionButton).toHaveText(/f0$/);
  await expect(app.report.locator(".lit-slot")).toHaveCount(0);
});

test("a new text opens at its own top", async ({ app }) => {
  await app.open(linkTo(programs(80), { function: "f60" }));
  await expect(app.ir.getByText("@f60")).toBeInViewport();
  await app.replaceText(programs(90));
  await expect(app.report).toContainText("90 slots");
  for (const pane of [app.input, app.ir, app.report])
    await expect(pane.getByText("@f0", { exact: true })).toBeInViewport();
  await expect(app.asm.getByText("f0:")).toBeInViewport();
});
