// Fills fuzz/corpus from the file tests and the page's examples, and makes a dictionary of their words.

import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { extname, join } from "node:path";
import { root } from "../scripts/shell.js";

const READERS = { ".mlir": "mlir", ".ll": "llvm", ".tac": "tac" };

/** Values at the edges of the limits, and marks of pasted text. */
const ODD_WORDS = [
  ...[
    "-1",
    "2147483648",
    "4294967295",
    "9223372036854775807",
    "18446744073709551616",
    "1e999",
    "0x7FF8000000000000",
  ],
  ...["i0", "i1", "i129", "i8388608", "0x", "?x", "<0 x ", "[0 x ", "{}", "...", "\\00", '""'],
  ...["\r\n", "\u00a0", "\ufeff", "“", "é", "𝛗", "```", "\n// -----\n", "; <label>:"],
];

/** Small seeds mutate better, so a file is cut at its dividers and loses its comments. */
function* seeds() {
  for (const folder of ["tests/cases", "web/src"])
    for (const file of readdirSync(join(root, folder), { recursive: true })) {
      const reader = READERS[extname(file)];
      if (!reader) continue;
      const sections = readFileSync(join(root, folder, file), "utf8").split(/^(?:\/\/|;) -----$/m);
      for (const section of sections) yield [reader, section.replace(/^ *(\/\/|; (?!<label>)).*\n/gm, "")];
    }
}

const words = Object.fromEntries(
  ["pipeline", ...Object.values(READERS)].map((name) => [name, new Set(ODD_WORDS)]),
);
for (const [index, [reader, text]] of [...seeds()].entries())
  for (const target of [reader, "pipeline"]) {
    const folder = join(import.meta.dirname, "corpus", target);
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, `seed-${index}`), text);
    for (const [word] of text.matchAll(/(?<![\w%@^.])[!#]?[a-z][\w.]{1,40}|[^\0-~]/giu))
      words[target].add(word);
  }

const quoted = (word) => `"${Buffer.from(word).toString("hex").replace(/../g, "\\x$&")}"\n`;
for (const [target, list] of Object.entries(words))
  writeFileSync(join(import.meta.dirname, "corpus", `${target}.dict`), [...list].map(quoted).join(""));
