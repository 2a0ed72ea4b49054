import { cp, readFile, writeFile } from "node:fs/promises";
import { test as base, expect } from "@playwright/test";
import { preview } from "vite";
import { Classroom } from "./classroom.js";
import { Playground } from "./playground.js";

const test = base.extend({
  serviceWorkers: "allow",
  // A copy of the site on a server of its own, which a test may stop or put a new release on.
  site: async ({ page }, use, testInfo) => {
    const folder = testInfo.outputPath("site");
    await cp(new URL("../../web/dist", import.meta.url), folder, { recursive: true });
    const server = await preview({
      configFile: false,
      base: "/ssa/",
      build: { outDir: folder },
      preview: { port: 0 },
    });
    const [address] = server.resolvedUrls.local;
    await new Playground(page).open(address);
    await page.waitForFunction(() => navigator.serviceWorker.controller);

    async function release() {
      const edit = async (file, from, to) =>
        writeFile(`${folder}/${file}`, (await readFile(`${folder}/${file}`, "utf8")).replace(from, to));
      await edit("index.html", "<title>", "<title>New ");
      await edit("sw.js", /(?<="index\.html",revision:")/, "new");
    }
    await use({ address, release, stop: () => server.close() });
    await server.close();
  },
});

test("after one visit to the playground, it and the lesson work with no server", async ({ site, page }) => {
  await site.stop();
  await page.reload();
  await expect(new Playground(page).asm).toContainText("collatz:");

  const room = await new Classroom(page).open(`${site.address}?present#lesson=loop`);
  await room.press("End");
  await expect(room.block("B1")).toContainText("i₁ ← φ(i₀, i₂)");
});

test("the next visit picks up a new release", async ({ site, page }) => {
  await site.release();
  await page.reload();
  await expect(page).toHaveTitle(/^New /);
});

test("a release waits for someone who is at work, and keeps their text", async ({ site, page }) => {
  const app = new Playground(page);
  await app.replaceText("mine = 1");
  await site.release();
  await page.evaluate(async () => void (await (await navigator.serviceWorker.ready).update()));
  await expect(page.getByText("A new release is ready")).toBeVisible();
  await expect(page).not.toHaveTitle(/^New /);
  await page.getByRole("button", { name: "Reload" }).click();
  await expect(page).toHaveTitle(/^New /);
  await expect(app.editor).toHaveText("mine = 1");
});
