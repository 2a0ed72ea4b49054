// The tests of this file cause real traps: V8 is told to give an instance little memory, and a call is made with little stack
// left.

import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { CrashError, compare, compile, explain, functions, init, Lesson, run } from "phiground";
import instantiate from "../../crates/wasm/pkg/phiground.js";
import { LITTLE_MEMORY, tooLargeForLittleMemory } from "../e2e/inputs.js";

setFlagsFromString(LITTLE_MEMORY);
setFlagsFromString("--expose-gc");
const gc = runInNewContext("gc");

const LOOP = "x = 0; while x < n { x = x + 1 }; return x";
const HUGE = tooLargeForLittleMemory();
const OUT_OF_MEMORY = { name: "CrashError", message: "Phiground ran out of memory" };

const crash = () => assert.throws(() => compile(HUGE), OUT_OF_MEMORY);

/** The bindings' own loader gives the exports of the instance that is running. */
const currentMemory = async () => (await instantiate()).memory;

/** Finalizers run in a later task than the collection that finds their objects dead. */
async function collectGarbage() {
  await sleep();
  gc();
  await sleep(10);
}

test("a call before init says what is missing", () => {
  assert.throws(() => compile(LOOP), /await init\(\) first/);
});

test("each function that runs out of memory throws, and the next call works", async () => {
  await init();
  const expected = compile(LOOP);
  const calls = [compile, run, explain, functions, (text) => compare(text, text), (text) => new Lesson(text)];
  for (const call of calls) {
    assert.throws(() => call(HUGE), OUT_OF_MEMORY);
    assert.deepEqual(compile(LOOP), expected);
  }
});

test("another init after a crash does no harm", async () => {
  crash();
  const lesson = new Lesson(LOOP);
  await Promise.all([init(), init()]);
  assert.ok(lesson.outline().steps > 0);
  assert.equal(compile(LOOP).verifier.ok, true);
});

test("a call that overflows the stack throws, and the next call works", () => {
  // The reader of TAC recurses into each parenthesis.
  const text = `return ${"(".repeat(500)}x${")".repeat(500)}`;
  const messages = [];
  // The recursion fills the stack, and then tries the call at every 100th level on its way back.
  function compileFromTheDeep(level) {
    try {
      return compileFromTheDeep(level + 1);
    } catch (overflow) {
      if (level % 100 !== 0) throw overflow;
    }
    try {
      return compile(text);
    } catch (error) {
      if (error instanceof CrashError) messages.push(error.message);
      throw error;
    }
  }
  const result = compileFromTheDeep(0);
  assert.deepEqual(new Set(messages), new Set(["Phiground ran out of stack"]));
  assert.deepEqual(result, compile(text));
});

test("the crashed instance's memory is released at once, though its error and lesson are kept", async () => {
  const memory = new WeakRef(await currentMemory());
  const kept = [new Lesson(LOOP)];
  try {
    compile(HUGE);
  } catch (error) {
    kept.push(error);
  }
  await collectGarbage();
  assert.equal(memory.deref(), undefined);
  assert.ok(kept[1] instanceof CrashError);
});

test("a lesson of the crashed instance fails clearly, and leaves the new instance alone", async () => {
  // After a crash the allocator starts afresh, so the old lessons and the new ones have the same addresses.
  const twoLessons = () => [new Lesson(LOOP), new Lesson(LOOP)];
  crash();
  const old = twoLessons();
  const outline = old[0].outline();
  crash();
  const fresh = twoLessons();

  assert.equal(old[0].isAlive, false);
  assert.throws(() => old[0].outline(), /lost when Phiground crashed/);
  old[0].free();
  // The second lesson is left to its finalizer.
  old.length = 0;
  await collectGarbage();

  // A new lesson would take over any memory that was freed by mistake.
  new Lesson("y = 1; return y").outline();
  for (const lesson of fresh) assert.deepEqual(lesson.outline(), outline);
});

test("a bad argument or a freed lesson is no crash", () => {
  const [kept, freed] = [new Lesson(LOOP), new Lesson(LOOP)];
  freed.free();
  freed.free();
  assert.throws(() => freed.outline(), /has been freed/);
  assert.throws(() => compile(LOOP, { passes: 7 }), TypeError);
  assert.throws(() => kept.frame(0, "runes"), TypeError);
  assert.ok(kept.outline().steps > 0);
});
