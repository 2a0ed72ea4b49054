import { expect, test } from "./playground.js";

const WHOLE = "**/phiground_bg*.wasm";
const LLVM_IR = "define i32 @beyond(i32 %x) {\n  ret i32 %x\n}";

test("a first visit gets its result from the starter alone", async ({ app, context }) => {
  await context.route(WHOLE, (route) => route.abort());
  await app.open();
  await expect(app.asm).toContainText("collatz:");
});

test("what the starter lacks waits for the whole compiler", async ({ app, context }) => {
  const held = [];
  await context.route(WHOLE, (route) => held.push(route));
  await app.open();
  await app.replaceText(LLVM_IR);
  await expect.poll(() => held.length).toBeGreaterThan(0);
  await expect(app.asm).toContainText("collatz:");

  await context.route(WHOLE, (route) => route.continue());
  await Promise.all(held.map((route) => route.continue()));
  await expect(app.asm).toContainText("beyond:");
});

test("the page works without the starter", async ({ app, context }) => {
  await context.route("**/starter*.wasm", (route) => route.abort());
  await app.open();
  await expect(app.asm).toContainText("collatz:");
});
