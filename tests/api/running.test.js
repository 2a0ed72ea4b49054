import assert from "node:assert/strict";
import { test } from "node:test";
import { compare, compile, functions, grade, init, Lesson, run } from "phiground";
import { example } from "./examples.js";

await init();

const collatz = example("loop");

test("runs before and after the passes", () => {
  const { ok, before, after, agreement } = run(collatz, { args: [27], baseline: true });
  assert.deepEqual([ok, agreement, before.results, after.results], [true, "agree", ["111"], ["111"]]);
  assert.deepEqual([before.executed.loads, before.executed.stores], [224, 224]);
  assert.deepEqual([after.executed.loads, after.executed.stores], [0, 0]);
});

test("tells whether a result or a buffer is undefined", () => {
  const hasUndefined = (body) => {
    const text = `define i8 @f(ptr %out) {\n${body}\n}`;
    return run(text, { args: [functions(text)[0].parameters[0].example] }).after.hasUndefined ?? false;
  };
  assert.equal(hasUndefined("ret i8 7"), false);
  assert.equal(hasUndefined("ret i8 poison"), true);
  assert.equal(hasUndefined("%low = and i8 undef, 15\nret i8 %low"), true);
  assert.equal(hasUndefined("store i8 poison, ptr %out\nret i8 7"), true);
});

test("takes arguments of several kinds", () => {
  const text = `func.func @echo(%a: i64, %b: f64, %c: i1, %d: i8, %m: memref<?xi32>) -> (i64, f64, i1, i8) {
    return %a, %b, %c, %d : i64, f64, i1, i8
  }`;
  const { after } = run(text, { args: [2n ** 63n - 1n, 0.25, true, "0xff", [1, 2]] });
  assert.deepEqual(after.results, ["9223372036854775807", "0.25", "1", "-1"]);
  assert.deepEqual(after.buffers, [{ name: "%m", value: "[1, 2]" }]);
});

test("gives output, and the place where a run stops", () => {
  const text = `@s = constant [3 x i8] c"hi\\00"
declare i32 @puts(ptr)
define i32 @main() {
  call i32 @puts(ptr @s)
  %q = sdiv i32 1, 0
  ret i32 %q
}`;
  const { ok, after } = run(text);
  assert.deepEqual(
    [ok, after.ending, after.stdout, after.stop.line],
    [false, "undefinedBehaviour", "hi\n", 5],
  );
});

test("ends a runaway program, however deep it goes", () => {
  assert.equal(run(collatz, { args: [27], fuel: 50 }).after.ending, "outOfFuel");
  const bottomless = "func.func @f() {\n  func.call @f() : () -> ()\n  return\n}";
  assert.equal(run(bottomless).after.ending, "overLimit");
});

test("bad input is a result", () => {
  assert.match(run(collatz).diagnostics[0].message, /takes 1 argument/);
  assert.equal(run("func.func @").ok, false);
  assert.deepEqual(functions("func.func @"), []);
});

test("lists the functions", () => {
  const parameters = [{ name: "%start", type: "i64", example: "10" }];
  assert.deepEqual(functions(collatz), [{ name: "collatz", parameters }]);
});

test("grades one submission, or several", () => {
  const original = "x = a; x = x + 1; return x";
  const right = "x0 = a0; x1 = x0 + 1; return x1";
  assert.equal(grade(original, right).submissions[0].mark, "right");

  const reports = [];
  const onProgress = ({ done, total }) => reports.push(`${done}/${total}`);
  const { submissions } = grade(original, [original, "return a0"], { placement: "pruned", onProgress });
  const kinds = submissions.map(({ mark, findings }) => `${mark} ${findings[0].kind}`);
  assert.deepEqual(kinds, ["wrong invalid", "wrong differs"]);
  assert.deepEqual(reports, ["0/2", "1/2", "2/2"]);
  assert.equal(grade("x = = 1", right).originalErrors.length, 1);
  assert.throws(() => grade(original, [7]));
});

test("compares two programs", () => {
  const original = example("diamond");
  const { ir } = compile(original);
  assert.equal(compare(original, ir, { count: 40 }).functions[0].agreed, 40);

  const { verdict, functions } = compare(original, ir.replace("arith.subi", "arith.addi"));
  const { witness } = functions[0];
  assert.equal(verdict, "differ");
  const again = run(original, { args: witness.arguments.map(({ value }) => value) });
  assert.deepEqual(again.after.results, witness.original.results);
  assert.notDeepEqual(witness.candidate.results, witness.original.results);
});

const THREE_FUNCTIONS = "func f(x) { return x }\nfunc g(x) { return x + 1 }\nfunc h(x) { return x + 2 }";

test("a comparison reports its progress before the first function and after each", () => {
  const reports = [];
  const { verdict } = compare(THREE_FUNCTIONS, THREE_FUNCTIONS, { onProgress: (now) => reports.push(now) });
  assert.equal(verdict, "agree");
  assert.deepEqual(
    reports,
    [0, 1, 2, 3].map((done) => ({ done, total: 3 })),
  );
});

test("an error in the progress callback reaches the caller, and is no crash", () => {
  const lesson = new Lesson(collatz);
  let calls = 0;
  function onProgress() {
    calls += 1;
    compile(collatz);
  }
  assert.throws(
    () => compare(THREE_FUNCTIONS, THREE_FUNCTIONS, { onProgress }),
    /while another of its calls/,
  );
  assert.equal(calls, 1);
  assert.ok(lesson.outline().steps > 0);
});
