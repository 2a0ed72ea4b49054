import { example, exampleIds } from "../api/examples.js";
import { expect, program, test } from "./playground.js";

test("opens on a working example", async ({ app }) => {
  await app.open();
  await expect(app.ir).toContainText("^test(%n_1: i64");
  await expect(app.report).toContainText("Valid at every stage");
  await expect(app.asm).toContainText("collatz:");
});

test("compiles as you type", async ({ app }) => {
  await app.open();
  await app.editor.press("ControlOrMeta+a");
  await app.editor.pressSequentially(program("typed"));
  await expect(app.ir).toContainText("return %x : i32");
  await expect(app.report).toContainText("1 slot: 1 promoted");
  await expect(app.asm).toContainText("typed:");
});

test("an error is underlined and leaves the last output, stale, until it is repaired", async ({
  app,
  page,
}) => {
  await app.open();
  await app.replaceText(`// φ 😀\n${program("f")}`);
  await expect(app.ir).toContainText("@f(");

  // The middle of the name lies between its two characters, where a double click may select either.
  const name = app.editor.getByText("%y", { exact: true }).last();
  await app.waitForFonts();
  const { width, height } = await name.boundingBox();
  await name.dblclick({ position: { x: width * 0.75, y: height / 2 } });
  await page.keyboard.type("oops");
  await expect(app.input.locator(".cm-lintRange-error")).toHaveText("%oops");
  await expect(app.report).toContainText("1 error");
  await expect(app.ir).toContainText("return %x");
  for (const pane of [app.ir, app.asm]) await expect(pane.getByText("stale")).toBeVisible();

  await app.report.getByRole("button", { name: "return %oops" }).click();
  await page.keyboard.type("%y");
  await expect(app.report).toContainText("Valid");
  await expect(page.getByText("stale")).toHaveCount(0);
  await expect(app.input.locator(".cm-lintRange-error")).toHaveCount(0);
});

test("every example is in the menu and compiles, but for the one that must not", async ({ app, page }) => {
  await app.open();
  const opened = [];
  for (const index of exampleIds.keys()) {
    await page.getByRole("button", { name: "Examples" }).click();
    await page.getByRole("dialog").getByRole("button").nth(index).click();
    const id = new URL(page.url()).hash.replace("#example=", "");
    opened.push(id);
    if (id === "dominance-error") {
      await expect(app.report).toContainText("1 error");
      await expect(app.ir).toContainText("Nothing to show");
    } else {
      const [, name] = example(id).match(/(?:func\.func @|^define [^@]*@|^func )(\w+)/m);
      await expect(app.asm).toContainText(`${name}:`);
      await expect(app.report).toContainText("Valid");
    }
  }
  expect(opened.toSorted()).toEqual(exampleIds.toSorted());
});

test("LLVM IR is coloured as such, and can be shown as MLIR", async ({ app }) => {
  await app.open();
  await app.replaceText(`define i32 @f(i32 %x) { ; a comment
  %cell = alloca i32
  store i32 %x, ptr %cell
  %y = load i32, ptr %cell
  ret i32 %y
}`);
  await expect(app.input.locator(".token-op")).toHaveText(["define", "alloca", "store", "load", "ret"]);
  await expect(app.input.locator(".token-comment")).toHaveText("; a comment");
  await expect(app.ir).toContainText("ret i32 %x");
  await app.ir.getByRole("radio", { name: "MLIR" }).check();
  await expect(app.ir).toContainText("llvm.return %x");
});

test("markup in the input stays text", async ({ app, page }) => {
  await app.open();
  await app.replaceText(program('"<img src=x>"'));
  await expect(app.report).toContainText("<img src=x>");
  await expect(page.locator("main img[src=x]")).toHaveCount(0);
});

test("opens a chosen file, whatever its line breaks", async ({ app, page }) => {
  await app.open();
  const buffer = Buffer.from(program("f").replace("return %y", "return %z").replaceAll("\n", "\r\n"));
  const chooser = page.waitForEvent("filechooser");
  await page.getByRole("button", { name: "Open" }).click();
  await (await chooser).setFiles({ name: "f.mlir", mimeType: "text/plain", buffer });
  await expect(app.input.locator(".cm-lintRange-error")).toHaveText("%z");
});

test("opens a dropped file", async ({ app }) => {
  await app.open();
  await app.dropFile("dropped.mlir", program("dropped"));
  await expect(app.ir).toContainText("@dropped");
  await expect(app.input).not.toContainText("collatz");
});

test("copies and downloads each pane", async ({ app }) => {
  await app.open("#example=diamond");
  const panes = [
    [app.input, "input.mlir", "memref.alloca"],
    [app.ir, "promoted.mlir", "%gap_1"],
    [app.report, "report.txt", "merge %gap_1 at ^join"],
    [app.asm, "promoted.s", "distance:"],
  ];
  for (const [pane, fileName, content] of panes) {
    await pane.getByRole("button", { name: "Copy" }).click();
    await expect.poll(() => app.clipboard()).toContain(content);

    const file = await app.download(pane.getByRole("button", { name: "Download" }));
    expect(file).toEqual({ name: fileName, text: await app.clipboard() });
  }
});

test("Enter indents by the braces, and the comment key knows the language", async ({ app, page }) => {
  await app.open();
  await app.replaceText("define void @f() {");
  await expect(app.input.locator(".cm-matchingBracket, .cm-nonmatchingBracket")).toBeVisible();
  await page.keyboard.type("\nentry:\nret void\n}");
  await expect(app.ir).toContainText("ret void");
  await page.keyboard.press("ControlOrMeta+/");
  const lines = await app.editor.locator(".cm-line").allTextContents();
  expect(lines).toEqual(["define void @f() {", "  entry:", "    ret void", "; }"]);
});

test("an edit can still be undone after a visit to another view", async ({ app, page }) => {
  await app.open();
  await app.replaceText(program("mine"));
  await page.getByRole("radio", { name: "Graphs" }).check();
  await expect(page.getByRole("region", { name: "Control flow" })).toContainText("@mine");
  await page.getByRole("radio", { name: "Playground" }).check();
  await app.editor.press("ControlOrMeta+z");
  await expect(app.asm).toContainText("collatz:");
});

test("many lines typed at once go in as a paste, and replace all that is selected", async ({ app, page }) => {
  await app.open();
  // Unless the editor takes the text itself, the browser inserts it and reports an input event.
  await page.evaluate(() => addEventListener("input", () => (document.title = "inserted by the browser")));
  for (const count of [200, 100]) {
    await app.editor.fill(Array.from({ length: count }, (_, n) => program(`f${n}`)).join("\n"));
    await expect(app.report).toContainText(`${count} slots`);
  }
  await expect(page).toHaveTitle(/Phiground/);
});

test("wide characters before a mistake shift neither its underline nor its excerpt", async ({ app }) => {
  await app.open();
  const texts = {
    "%oops": 'func.func @"φ😀漢"(%x: i32) -> i32 attributes {note = "é😀"} { return %oops : i32 }',
    "%none": '; 😀\ndefine i32 @"φ😀漢"(i32 %"é😀") { ret i32 %none }',
    nowhere: "// 😀\nα = 1; 𝑥 = α; goto nowhere",
  };
  for (const [culprit, text] of Object.entries(texts)) {
    await app.replaceText(text);
    await expect(app.input.locator(".cm-lintRange-error")).toHaveText(culprit);
    await expect(app.report.locator("mark")).toHaveText(culprit);
  }
});
