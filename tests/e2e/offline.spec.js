import { cp, rm } from "node:fs/promises";
import { fileURLToPath } from "node:url";
import { test as base, expect } from "@playwright/test";
import { build, preview } from "vite";
import { CEditor } from "./c-editor.js";
import { Classroom } from "./classroom.js";
import { Playground } from "./playground.js";

const WEB = fileURLToPath(new URL("../../web", import.meta.url));

// One worker runs these tests, so that the next release is built once.
base.describe.configure({ mode: "default" });

const test = base.extend({
  serviceWorkers: "allow",
  // A second real build of the site. Its title differs, and so does the name of every script and of the compiler.
  nextRelease: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
    async ({}, use, { project, workerIndex }) => {
      const outDir = `${project.outputDir}/next-release-${workerIndex}`;
      const rolldownOptions = { output: { hashCharacters: "hex" } };
      await build({
        root: WEB,
        logLevel: "error",
        build: { outDir, rolldownOptions },
        worker: { rolldownOptions },
        plugins: [
          { name: "new-title", transformIndexHtml: (html) => html.replace("<title>", "<title>New ") },
        ],
      });
      await use(outDir);
    },
    { scope: "worker", timeout: 120_000 },
  ],
  // A copy of the site on a server of its own, which a test may stop or put a new release on.
  site: async ({ page }, use, testInfo) => {
    const folder = testInfo.outputPath("site");
    async function publish(release) {
      await rm(folder, { recursive: true, force: true });
      await cp(release, folder, { recursive: true });
    }
    await publish(`${WEB}/dist`);
    const server = await preview({
      configFile: false,
      appType: "mpa",
      base: "/ssa/",
      build: { outDir: folder },
      preview: { port: 0 },
    });
    const [address] = server.resolvedUrls.local;
    // The notice is brief, so the wait for it starts before the page does.
    await Promise.all([
      page.getByText("The offline copy is ready").waitFor(),
      new Playground(page).open(address),
    ]);
    await use({ address, publish, stop: () => server.close() });
    await server.close();
  },
});

test("once the page says that the offline copy is ready, it and the lesson work with no server", async ({
  site,
  page,
}) => {
  await site.stop();
  await page.reload();
  await expect(new Playground(page).asm).toContainText("collatz:");

  const room = await new Classroom(page).open(`${site.address}?present#lesson=loop`);
  await room.press("End");
  await expect(room.block("B1")).toContainText("i₁ ← φ(i₀, i₂)");
});

const offerIn = (page) => page.getByText("A new release is ready");

test("the next visit gets a new release at once", async ({ site, nextRelease, page }) => {
  await site.publish(nextRelease);
  await page.reload();
  expect(await page.title()).toMatch(/^New /);
  await expect(new Playground(page).asm).toContainText("collatz:");
});

test("a tab at work keeps its own release until the user asks for the new one", async ({
  site,
  nextRelease,
  page,
}) => {
  const app = new Playground(page);
  await app.replaceText("mine = 1");
  await page.evaluate(() => (window.isSamePage = true));
  await site.publish(nextRelease);
  const other = await app.newTab(`${site.address}#example=diamond`);
  await expect(other.page).toHaveTitle(/^New /);
  await expect(offerIn(page)).toBeVisible();
  await other.page.reload();
  await expect(other.report).toContainText("Compiled in");
  await expect(offerIn(other.page)).toBeHidden();

  // The first release's lesson, worker and compiler are no longer on the host.
  await site.stop();
  await app.append("; return mine");
  await page.getByRole("radio", { name: "Lesson" }).check();
  await expect(new Classroom(page).block("entry")).toBeVisible();
  expect(await page.evaluate(() => window.isSamePage)).toBe(true);

  await page.getByRole("button", { name: "Reload" }).click();
  await expect(page).toHaveTitle(/^New /);
  await expect(app.editor).toHaveText("mine = 1; return mine");
});

test("an earlier release's files go once its tabs have closed", async ({ site, nextRelease, page }) => {
  const storedCompilers = () =>
    page.evaluate(async () => {
      const cache = await caches.open((await caches.keys())[0]);
      return (await cache.keys()).filter(({ url }) => url.endsWith(".bin")).length;
    });
  await site.publish(nextRelease);
  await page.evaluate(async () => void (await (await navigator.serviceWorker.ready).update()));
  await expect(offerIn(page)).toBeVisible();
  expect(await storedCompilers()).toBe(2);

  await page.goto("about:blank");
  await page.goto(site.address);
  await expect.poll(storedCompilers).toBe(1);
});

test("clang, once downloaded, serves the next release too, and with no server", async ({
  site,
  nextRelease,
  page,
}) => {
  const c = new CEditor(page);
  const isReady = () => expect(c.pane.getByRole("link", { name: "clang 22" })).toBeVisible();
  await page.goto(`${site.address}#example=from-c`);
  await c.loadButton.click();
  await isReady();

  await site.publish(nextRelease);
  await page.evaluate(async () => void (await (await navigator.serviceWorker.ready).update()));
  await expect(offerIn(page)).toBeVisible();
  await page.reload();
  await expect(page).toHaveTitle(/^New /);
  await isReady();

  await site.stop();
  await page.reload();
  await c.replaceText("int offline(void) { return 1; }");
  await expect(new Playground(page).asm).toContainText("offline:");
});
