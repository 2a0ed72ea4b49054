// Times the built site in Chromium. A time runs from the input event until the page has laid out its answer.

import { join } from "node:path";
import { root } from "../../scripts/shell.js";
import { linkTo, loops } from "../e2e/inputs.js";
import { overNative } from "./api.js";
import { median } from "./measure.js";
import { firstResult, longestWait, openSite, timeUntil } from "./page/site.js";
import { functions } from "./shapes/mlir.js";

const PANES = ["[data-pane=ir]", ".report", "[data-pane=asm]"];
/** The time between the keys of a quick typist. */
const KEY_INTERVAL_MS = 80;

export async function* page() {
  const site = await openSite();
  try {
    yield await download(site);
    yield* await typing(site, 300, 16);
    yield* await typing(site, 10_000, 150);
    for (const lines of [300, 10_000]) yield* await permalinks(site, lines);
    for (const branches of [7, 125]) yield* await classroom(site, branches);
    yield* overNative("Chromium", (text) => compileSeconds(site, text));
  } finally {
    await site.close();
  }
}

const row = (name, value, rest) => ({ name, value, unit: "ms", ...rest });

async function medianOf(rounds, measure) {
  const samples = [];
  for (let round = 0; round < rounds; round++) samples.push(await measure(round));
  return median(samples);
}

/** Whole MLIR functions, of about this many lines. The first is `@f0`. */
function linesOfMlir(count) {
  const all = functions(count / 50).split(/(?=^func\.func)/m);
  let left = count;
  const fits = (text) => {
    const lines = text.split("\n").length - 1;
    if (lines > left) return false;
    left -= lines;
    return true;
  };
  return all.filter(fits).join("").replace(/@f\d+/, "@f0");
}

async function download(site) {
  const files = site.filesUntil(await site.visit("", firstResult, "allow"));
  const kilobytes = (some) => some.reduce((sum, { bytes }) => sum + bytes, 0) / 1000;
  const wasm = kilobytes(files.filter(({ path }) => path.endsWith(".bin")));
  const detail = `${wasm.toFixed(0)} kB of WebAssembly, ${(kilobytes(files) - wasm).toFixed(0)} kB of the rest`;
  return row("download until the first result, gzipped", kilobytes(files), { unit: "kB", detail });
}

/** Each key lengthens the first function's name, which all three panes show. */
function typing(site, lines, atMost) {
  const text = linesOfMlir(lines);
  return site.visit(linkTo(text), async (page) => {
    await firstResult(page);
    await page.getByLabel("Source text").getByText("@f0").click();
    await page.keyboard.press("Home");
    for (const _ of "func.func @f0") await page.keyboard.press("ArrowRight");
    await page.mouse.move(0, 0);
    await page.waitForTimeout(1000);

    const keystroke = await medianOf(51, async (round) => {
      await page.waitForTimeout(KEY_INTERVAL_MS);
      const wanted = PANES.map((pane) => [pane, `f0${"x".repeat(round + 1)}`]);
      return timeUntil(page, wanted, () => page.keyboard.press("x"));
    });
    const [, compiling] = (await page.getByText("Compiled in").textContent()).match(/([\d.]+ ms)/);
    const wait = await longestWait(page, () =>
      page.keyboard.type("y".repeat(60), { delay: KEY_INTERVAL_MS / 4 }),
    );
    const size = `${lines.toLocaleString("en")} lines`;
    return [
      row(`keystroke to three panes, ${size}`, keystroke, {
        atMost,
        detail: `the last compiled in ${compiling}`,
      }),
      row(`longest wait of a key, ${size}`, wait, { atMost: 50 }),
    ];
  });
}

function permalinks(site, lines) {
  const text = linesOfMlir(lines);
  return site.visit("", async (page) => {
    await firstResult(page);
    const opening = await medianOf(3, async (round) => {
      const name = `@round${round}`;
      const follow = () => page.evaluate((link) => (location.hash = link), linkTo(text.replace("@f0", name)));
      const time = await timeUntil(page, [["[data-pane=input]", name]], follow);
      await page.locator(".report").getByText(name).waitFor();
      return time;
    });
    const making = await medianOf(3, async () => {
      const share = () => page.getByRole("button", { name: "Share" }).click();
      const time = await timeUntil(page, [[".notices", "Link copied"]], share);
      await page.getByRole("button", { name: "Dismiss" }).click();
      return time;
    });
    const size = `${lines.toLocaleString("en")} lines`;
    return [
      row(`permalink to text in the editor, ${size}`, opening),
      row(`Share to link copied, ${size}`, making),
    ];
  });
}

function classroom(site, branches) {
  return site.visit(linkTo(loops(branches), { view: "lesson" }), async (page) => {
    await page.getByText("Step 1 of").waitFor();
    // Blocks of other sizes need another layout.
    const layout = await medianOf(3, async () => {
      await page.getByRole("radio", { name: "Names" }).check();
      await page.locator(".cfg .line").first().waitFor({ state: "detached" });
      return timeUntil(page, [[".cfg .line", "x"]], () => page.getByRole("radio", { name: "Code" }).check());
    });
    await page.getByRole("button", { name: "Renaming" }).click();
    await page.getByRole("heading", { name: "Renaming" }).waitFor();
    const first = Number(await page.getByRole("slider", { name: "Step" }).inputValue()) + 1;
    const step = await medianOf(21, (round) =>
      timeUntil(page, [[".narration", `Step ${first + round + 1} of`]], () =>
        page.keyboard.press("ArrowRight"),
      ),
    );
    const size = `${4 * branches + 2} blocks`;
    return [row(`graph laid out and drawn, ${size}`, layout), row(`a step of the lesson, ${size}`, step)];
  });
}

/** Times the npm package's `compile` on an empty page of the site. */
function compileSeconds(site, text) {
  return site.visit("icon.svg", async (page) => {
    await page.route("**/crates/wasm/**", (route) =>
      route.fulfill({ path: join(root, new URL(route.request().url()).pathname) }),
    );
    await page.reload();
    const samples = await page.evaluate(
      async ([entry, text]) => {
        const { init, compile } = await import(entry);
        await init();
        return [1, 2, 3].map(() => {
          const start = performance.now();
          compile(text);
          return (performance.now() - start) / 1000;
        });
      },
      ["/crates/wasm/dist/browser.js", text],
    );
    return median(samples);
  });
}
