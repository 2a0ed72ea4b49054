// What the page says must be true in the states that are easy to overlook.

import { expect, test } from "./classroom.js";
import { linkTo, program } from "./inputs.js";

async function visit(room, text, options) {
  await room.page.goto(linkTo(text, options));
  await expect(room.report).toContainText("Compiled in");
}

async function run(room, text) {
  await visit(room, text);
  await room.page.getByRole("banner").getByRole("button", { name: "Run" }).click();
  return room.region("Run");
}

/** From now on no worker hears of any request, so no newer result can come. */
function silenceWorkers(page) {
  return page.evaluate(() => {
    Worker.prototype.postMessage = () => {};
  });
}

test("with no promotion pass, the report counts the slots", async ({ room }) => {
  await visit(room, program("f"), { passes: [] });
  await expect(room.report).toContainText("1 slot in the input. No promotion pass is on.");
  await room.replaceText("func.func @f() {\n  return\n}");
  await expect(room.report).toContainText("There are no stack slots.");
});

test("a count of slots that includes pieces says so", async ({ room }) => {
  const ops =
    "%p = alloca [2 x i8]\nstore i8 1, ptr %p\n%q = getelementptr i8, ptr %p, i64 1\nstore i8 2, ptr %q\n%r = load i8, ptr %p\nret i8 %r";
  await visit(room, `define i8 @f() {\n${ops}\n}`);
  await expect(room.report).toContainText("3 slots, counting the pieces: 2 promoted, 1 split.");
});

test("an empty file is called empty, and leaves the text and the drafts alone", async ({ room, page }) => {
  await visit(room, program("kept"));
  await room.dropFile("failed.ll", "");
  await expect(page.getByRole("alert")).toContainText("failed.ll is empty.");
  await expect(room.editor).toContainText("@kept");
  await room.expectDrafts([]);
});

test("an empty pane has nothing to copy or download", async ({ room, page }) => {
  await visit(room, "func.func @broken(");
  await page.evaluate(() => navigator.clipboard.writeText("precious"));
  for (const pane of [room.ir, room.asm]) {
    await expect(pane.getByRole("button", { name: "Download" })).toBeDisabled();
    await pane.getByRole("button", { name: "Copy" }).press("Enter");
  }
  expect(await room.clipboard()).toBe("precious");
  await expect(page.getByText("copied")).toHaveCount(0);
});

test("copying or downloading a stale pane says that it is stale", async ({ room, page }) => {
  await visit(room, program("earlier"));
  await room.replaceText("func.func @broken(");
  await room.asm.getByRole("button", { name: "Copy" }).click();
  await expect(page.getByRole("alert")).toContainText("Assembly copied, but it is stale");
  expect(await room.clipboard()).toContain("earlier:");
  await room.download(room.ir.getByRole("button", { name: "Download" }));
  await expect(page.getByRole("alert")).toContainText("promoted.mlir downloaded, but it is stale");
});

test("a listing is marked stale a tenth of a second after an edit", async ({ room, page }) => {
  await page.clock.install({ time: 0 });
  await visit(room, program("earlier"));
  await silenceWorkers(page);
  await page.clock.pauseAt(3_600_000);
  await room.replaceText(program("later"));
  await page.clock.runFor(100);
  for (const pane of [room.ir, room.report, room.asm]) await expect(pane.getByText("stale")).toBeVisible();
});

test("the IR of another stage is marked stale until the chosen stage has come", async ({ room, page }) => {
  await visit(room, program("f"));
  await silenceWorkers(page);
  await room.stage.selectOption("As read");
  await expect(room.ir.getByText("stale")).toBeVisible();
  await expect(room.asm.getByText("stale")).toHaveCount(0);
});

test("the unpromoted listing is marked stale while it lags behind the promoted one", async ({
  room,
  page,
}) => {
  await visit(room, program("earlier"), { listing: "unpromoted" });
  await expect(room.asm).toContainText("earlier:");
  await page.evaluate(() => {
    const post = Worker.prototype.postMessage;
    Worker.prototype.postMessage = function (message, ...rest) {
      if (JSON.stringify(message).includes("mem2reg")) post.call(this, message, ...rest);
    };
  });
  await room.replaceText(program("later"));
  await expect(room.ir).toContainText("@later");
  await expect(room.asm.getByText("stale")).toBeVisible();
  await expect(room.radio(/^Unpromoted/)).toHaveAccessibleName("Unpromoted");
});

test("the merges of regions are listed wherever they are counted", async ({ room }) => {
  await room.open("./#lesson=regions");
  await room.goToPhase("Clean-up");
  const merges = ["scf.formerges sum", "scf.ifmerges sum"];
  const listed = async (name) => (await room.region(name).getByRole("listitem").allTextContents()).sort();
  await expect.poll(() => listed("Merges placed")).toEqual(merges);
  await expect(room.region("Merges placed").getByRole("table")).toHaveCount(0);
  await room.radio("Graphs").check();
  await expect.poll(() => listed("Blocks")).toEqual(merges);
});

test("the list of merges says why a while counts twice", async ({ room }) => {
  await room.page.goto("./#example=while");
  await room.radio("Graphs").check();
  await expect(room.region("Blocks")).toContainText("two merges for each slot");
});

test("an empty sheet on regions is not called right", async ({ room }) => {
  await room.open("./#lesson=regions");
  await room.radio("Exercise").check();
  await room.radio("Merges").check();
  await room.sheet.getByRole("button", { name: "Check" }).click();
  await expect(room.sheet).toContainText("There is nothing to mark");
  await expect(room.sheet).not.toContainText("right");
});

test("the promoted graph says that the counts beside it are from before clean-up", async ({ room }) => {
  await room.open("./#lesson=cytron");
  await room.radio("Graphs").check();
  await room.cfg.getByRole("radio", { name: "Promoted" }).check();
  await expect(room.region("Blocks")).toContainText("The graph shows the code after clean-up");
  await room.cfg.getByRole("radio", { name: "Input" }).check();
  await expect(room.region("Blocks")).not.toContainText("after clean-up");
  // The pane of promoted IR is beside the counts too, whatever the graph shows.
  await expect(room.region("Settings")).toContainText("counted before clean-up");
});

test("a worksheet with no questions gives no full marks", async ({ room }) => {
  await room.open(linkTo("func.func @f() {\n  return\n}", { view: "exercise", part: "merge" }));
  await room.sheet.getByRole("button", { name: "Check" }).click();
  await expect(room.sheet).toContainText("There is nothing to mark");
});

test("a result that is poison gets no green tick, and leads to the overflow", async ({ room }) => {
  const panel = await run(
    room,
    "define i8 @f() {\n  %big = mul nsw i8 100, 3\n  %r = add i8 %big, 1\n  ret i8 %r\n}",
  );
  await expect(panel).toContainText("Undefined result");
  await expect(panel.locator(".verdict.good")).toHaveCount(0);
  const before = room.region("Before the passes");
  await expect(before).toContainText("overflow");
  await before.getByRole("button", { name: /mul nsw/ }).click();
  await expect(room.editor).toBeFocused();
  expect(await room.page.evaluate(() => String(getSelection()))).toContain("mul nsw");
});

test("a result that was never assigned gets no green tick", async ({ room }) => {
  const panel = await run(
    room,
    "define i32 @f() {\n  %x = alloca i32\n  %r = load i32, ptr %x\n  ret i32 %r\n}",
  );
  await expect(panel).toContainText("Undefined result");
});

test("an input with no function says that there is nothing to run", async ({ room }) => {
  await expect(await run(room, "declare i32 @elsewhere()")).toContainText("defines no function to run");
});

test("the end of a long output can be read and downloaded", async ({ room }) => {
  await run(room, "func main() { i = 0; while i < 9000 { i = i + 1; print i } }");
  const after = room.region("After the passes");
  const { text } = await room.download(after.getByRole("button", { name: "Download all" }));
  expect(text.trim().split("\n")).toHaveLength(9000);
  await expect(after).not.toContainText("9000");
  await after.getByRole("button", { name: "Show more" }).click();
  await expect(after).toContainText("8999 9000");
});
