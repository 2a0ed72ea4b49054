// Holds the headers of the page's C editor to the interpreter's C library, in both directions.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { commands } from "@yowasp/clang";
import { init, run } from "phiground";

await init();

const fromRoot = (path) => new URL(`../../${path}`, import.meta.url);

/** The text of each file in a folder, by name. */
function filesIn(folder) {
  const names = readdirSync(fromRoot(folder)).filter((name) => name.includes("."));
  return Object.fromEntries(names.map((name) => [name, readFileSync(fromRoot(`${folder}/${name}`), "utf8")]));
}

const headers = filesIn("web/src/c/clang/include");
const declared = Object.values(headers).flatMap((header) =>
  Array.from(header.matchAll(/^\w[\w *]*?(\w+)\(.*\);$/gm), ([, name]) => name),
);

/** The message with which a call of the function, without arguments, stops. */
function stopOfCall(name) {
  const text = `declare void @${name}()\ndefine void @the.caller() {\n call void @${name}()\n ret void\n}`;
  return run(text).after.stop?.message;
}

const UNKNOWN_FUNCTION = stopOfCall("NAME");

/** Whether a call of the function gets past the interpreter's search for it. It may then fail for other reasons. */
const isInLibrary = (name) => stopOfCall(name) !== UNKNOWN_FUNCTION.replaceAll("NAME", name);

test("the interpreter has each function that the headers declare", () => {
  assert.ok(declared.includes("printf") && !isInLibrary("no_such_function"));
  assert.deepEqual(
    declared.filter((name) => !isInLibrary(name)),
    [],
  );
});

/** Names that belong to no header of standard C, but to one system's library or compiler. */
const SYSTEM_NAME = /^_(?!Exit$)|^(bcmp|memset_pattern16)$/;

test("the headers declare each function that the interpreter has", () => {
  // Any quoted word in the interpreter's source may be a name, and so may its `float` and `va_list` forms.
  const sources = readdirSync(fromRoot("crates"), { recursive: true })
    .filter((path) => /^(interp|ir)\/src\/.*\.rs$/.test(path))
    .map((path) => readFileSync(fromRoot(`crates/${path}`), "utf8"));
  const words = new Set(sources.flatMap((source) => source.match(/(?<=")[A-Za-z_]\w+(?=")/g) ?? []));
  const names = [...words].flatMap((word) => [word, `${word}f`, `v${word}`]);
  const inLibrary = names.filter((name) => !SYSTEM_NAME.test(name) && isInLibrary(name));
  assert.ok(inLibrary.includes("vsnprintf") && inLibrary.includes("sqrtf"));
  assert.deepEqual(
    inLibrary.filter((name) => !declared.includes(name)),
    [],
  );
});

test("clang finds no declaration at odds with its own idea of the function", async () => {
  const source = Object.keys(headers)
    .map((name) => `#include <${name}>\n`)
    .join("");
  const flags = ["--target=x86_64-linux-gnu", "-fsyntax-only", "-nostdlibinc", "-Iours", "-Wall", "-Werror"];
  await commands.clang(undefined, undefined, { fetchProgress() {} });
  await assert.doesNotReject(commands.clang([...flags, "all.c"], { "all.c": source, ours: headers }));
});
