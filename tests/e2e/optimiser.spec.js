// The optimising pipeline on the page.

import { linkTo } from "./inputs.js";
import { expect, test } from "./playground.js";

const folding = (name, sum) => `define i32 @${name}() {
  %x = alloca i32
  store i32 5, ptr %x
  %old = load i32, ptr %x
  %${sum} = add i32 %old, 2
  ret i32 %${sum}
}
`;
const TEXT = folding("first", "seven") + folding("second", "week");

test("the preset runs as its steps, and the report has the remarks on the chosen function", async ({
  app,
  page,
}) => {
  await app.open(linkTo(TEXT));
  await page.getByRole("button", { name: /^Passes/ }).click();
  await page.getByRole("button", { name: "Optimise (-O)" }).click();
  await page.keyboard.press("Escape");
  await expect(app.stage.getByRole("option", { name: /sccp/ }).first()).toBeAttached();

  const remarks = app.report.locator(".diagnostic > p");
  await expect(remarks.filter({ hasText: /^sccp: .*%seven/ })).toBeVisible();
  await expect(remarks.filter({ hasText: /^sccp: .*%week/ })).toHaveCount(0);
  await expect(app.report).toContainText(/remarks? on other functions/);
  await app.goToFunction("second");
  await expect(remarks.filter({ hasText: /^sccp: .*%week/ })).toBeVisible();
});

test("a link that names the preset has an unpromoted listing with stack cells", async ({ app }) => {
  const text = `define i32 @f(i1 %c) {
  %x = alloca i32
  store i32 1, ptr %x
  br i1 %c, label %then, label %end
then:
  call void @g()
  store i32 2, ptr %x
  br label %end
end:
  %r = load i32, ptr %x
  ret i32 %r
}
declare void @g()`;
  await app.open(linkTo(text, { passes: ["O"], listing: "unpromoted" }));
  await expect(app.asm.getByRole("textbox")).toContainText(/movl\s+\$2, -?\d*\(%r[sb]p\)/);
});
