// The built site in Chromium, with a stopwatch that runs inside the page.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { chromium } from "@playwright/test";
import { preview } from "vite";
import { systemChromium } from "../../../scripts/browser.js";
import { root } from "../../../scripts/shell.js";

const outDir = join(root, "web/dist");

export async function openSite() {
  const requests = [];
  function log(request, _response, next) {
    requests.push({ path: request.url === "/" ? "index.html" : request.url, time: Date.now() });
    next();
  }
  const server = await preview({
    configFile: false,
    build: { outDir },
    preview: { port: 0 },
    plugins: [{ name: "log", configurePreviewServer: ({ middlewares }) => void middlewares.use(log) }],
  });
  const browser = await chromium.launch({ executablePath: systemChromium() });

  return {
    /** Opens the page as on a first visit, and closes it when `use` is done. */
    async visit(fragment, use, serviceWorkers = "block") {
      const viewport = { width: 1440, height: 900 };
      const page = await browser.newPage({ viewport, serviceWorkers, permissions: ["clipboard-write"] });
      await page.addInitScript(installStopwatch);
      await page.goto(server.resolvedUrls.local[0] + fragment, { waitUntil: "commit" });
      return use(page).finally(() => page.close());
    },

    /** The files that the server was asked for up to a time, with their gzipped sizes. */
    filesUntil: (end) =>
      requests
        .filter(({ time }) => time <= end)
        .map(({ path }) => ({ path, bytes: gzipSync(readFileSync(join(outDir, path))).length })),

    close: () => Promise.all([browser.close(), server.close()]),
  };
}

/** Installs the stopwatch. This function runs inside the page. */
function installStopwatch() {
  const textOf = (selector) => document.querySelector(selector)?.textContent ?? "";
  let lastInput = 0;
  for (const type of ["keydown", "click", "popstate"])
    addEventListener(type, ({ timeStamp }) => (lastInput = timeStamp), { capture: true });

  window.watchFor = (wanted) => {
    window.stopped = new Promise((resolve) => {
      const observer = new MutationObserver(() => {
        if (!wanted.every(([selector, text]) => textOf(selector).includes(text))) return;
        observer.disconnect();
        // Asking for a size makes the browser lay the change out.
        document.body.getBoundingClientRect();
        resolve({ milliseconds: performance.now() - lastInput, time: Date.now() });
      });
      observer.observe(document, { subtree: true, childList: true, characterData: true });
    });
  };
  window.watchFor([["[data-pane=asm]", ":"]]);
}

/** Waits for the first result, and gives the time of day at which it showed. */
export const firstResult = async (page) => (await page.evaluate(() => window.stopped)).time;

/** The milliseconds from the input event of `act` until each `[selector, text]` of `wanted` is laid out. */
export async function timeUntil(page, wanted, act) {
  await page.evaluate((wanted) => window.watchFor(wanted), wanted);
  await act();
  return (await page.evaluate(() => window.stopped)).milliseconds;
}

/** The longest that a key pressed during `act` waited for the main thread, in milliseconds. */
export async function longestWait(page, act) {
  await page.evaluate(() => {
    window.waits = [];
    addEventListener("keydown", ({ timeStamp }) => window.waits.push(performance.now() - timeStamp), true);
  });
  await act();
  return page.evaluate(() => Math.max(...window.waits));
}
