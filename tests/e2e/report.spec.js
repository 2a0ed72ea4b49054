// Finding out why a slot was kept.

import { linkTo } from "./inputs.js";
import { cpp, cppWithDebugInfo, paste, verdictOn } from "./pastes.js";
import { expect, test } from "./playground.js";

const badges = async (app) => new Set(await app.report.locator(".slot-heading .badge").allTextContents());

test("a search finds why a named variable of a named function stayed in memory", async ({ app, page }) => {
  const text = cppWithDebugInfo();
  expect(text.split("\n").length).toBeGreaterThan(20_000);
  await paste(app, text);
  await app.report.getByRole("searchbox").fill("largest best");
  const verdict = app.report.locator(".slot");
  await expect(verdict).toHaveText([/kept\s*best shop\.cpp:24.*std::max/]);
  await expect(verdict).not.toContainText("hint");

  await verdict.getByRole("button", { name: /call/ }).click();
  await expect(app.input.locator(".lit-line")).toHaveText(/@_ZSt3maxIi/);
  await expect(app.input.locator(".lit-line")).toBeInViewport();
  await expect(app.functionButton).toHaveText(/largest$/);
  await app.expectAccessible("light", ".report");

  await app.report.getByRole("searchbox").fill("no_such_variable");
  await app.report.getByRole("button", { name: "Show all slots" }).click();
  await expect(verdictOn(app, "%best")).toBeInViewport();
  await expect(page.getByText("-fno-discard-value-names")).toHaveCount(0);
});

test("the filter narrows thousands of verdicts, which scroll to their end", async ({ app }) => {
  await paste(app, cpp());
  await expect(app.report.getByText("-fno-discard-value-names")).toHaveCount(1);
  await expect(app.report.getByRole("radio", { name: /^All \d,\d{3}$/ })).toBeChecked();
  for (const [name, outcome] of [
    [/^Kept/, "kept"],
    [/^Promoted/, "promoted"],
  ]) {
    await app.report.getByRole("radio", { name }).check();
    await expect.poll(() => badges(app)).toEqual(new Set([outcome]));
  }

  await app.report.getByRole("button", { name: "Stages" }).click();
  await expect(app.report.getByRole("table")).toBeInViewport();
  const last = app.report.locator(".slots > li").last();
  await expect(last).toHaveAttribute("aria-posinset", await last.getAttribute("aria-setsize"));
  expect(await app.report.locator(".slot").count()).toBeLessThan(40);
  await expect(app.report.getByText("Show more")).toHaveCount(0);
});

test("the report keeps its place across a typo, and when rows appear above", async ({ app, page }) => {
  await paste(app, cpp());
  await app.editor.getByText("alloca", { exact: true }).first().click();
  await page.keyboard.press("End");
  const scroller = app.report.locator(".report-body");
  await scroller.evaluate((element) => element.scrollTo(0, element.scrollHeight / 2));
  await expect(app.report.getByRole("heading", { name: "total", exact: true })).toHaveCount(0);
  const topRow = () =>
    scroller.evaluate((element) => {
      const { top } = element.getBoundingClientRect();
      const rows = [...element.querySelectorAll(".slots > li")];
      return rows
        .filter((row) => row.getBoundingClientRect().bottom > top + 1)
        .slice(0, 3)
        .map((row) => row.querySelector("b, h4").textContent);
    });
  await expect.poll(topRow).toHaveLength(3);
  const before = await topRow();

  await page.keyboard.insertText("\n%extra = alloca");
  await expect(app.report.getByRole("status")).toContainText("1 error");
  await expect(app.report.locator(".diagnostic")).toBeInViewport();
  expect(await topRow()).toEqual(before);

  await page.keyboard.insertText(" i32");
  await expect(app.report.getByRole("status")).toContainText("Valid");
  await expect.poll(topRow).toEqual(before);
});

test("a pass that would free a slot is offered as one click", async ({ app, page }) => {
  await app.open("#example=array");
  await page.getByRole("button", { name: /^Passes/ }).click();
  await page.getByRole("button", { name: "Promote only", exact: true }).click();
  await page.keyboard.press("Escape");
  await app.report.getByRole("button", { name: "Run sroa → mem2reg" }).click();
  await expect(page.getByRole("button", { name: /^Passes/ })).toContainText("sroa → mem2reg");
  await expect(app.ir).not.toContainText("memref");
});

test("the report says where LLVM would differ", async ({ app }) => {
  const body =
    "br label %later\nlater:\n%x = alloca i32\nstore i32 1, ptr %x\n%r = load i32, ptr %x\nret i32 %r";
  await app.open(linkTo(`define i32 @f() noinline optnone {\n${body}\n}`));
  await expect(app.report).toContainText(/LLVM.*optnone/);
  await expect(verdictOn(app, "%x")).toContainText(/LLVM.*entry block/);
});
