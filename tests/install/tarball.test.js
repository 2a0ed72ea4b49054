import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { test } from "node:test";
import { chromium } from "@playwright/test";
import { build, createServer, preview } from "vite";
import { systemChromium } from "../../scripts/browser.js";
import { root } from "../../scripts/shell.js";
import { MAIN_JOB, Project } from "./project.js";

const project = new Project();
project.run("npm", "pack", "--ignore-scripts", root);
project.install(`./${readdirSync(project.folder).find((name) => name.endsWith(".tgz"))}`);
project.write("index.html", '<script type="module" src="/main.js"></script>');
project.write("main.js", `${MAIN_JOB}\ndocument.body.innerHTML = "<pre>" + asm + "</pre>";`);
const vite = { root: project.folder, logLevel: "error", server: { port: 0 }, preview: { port: 0 } };

async function assemblyFromPage(server, context) {
  context.after(() => server.close());
  const browser = await chromium.launch({ executablePath: systemChromium() });
  context.after(() => browser.close());
  const page = await browser.newPage();
  await page.goto(server.resolvedUrls.local[0]);
  return page.locator("pre").textContent();
}

test("the tarball works in Node", () => {
  assert.match(project.assemblyFromNode(), /^twice:/m);
});

test("the tarball works in Vite's development server", async (context) => {
  const server = await (await createServer(vite)).listen();
  assert.match(await assemblyFromPage(server, context), /^twice:/m);
});

test("the tarball works in a site that Vite has built", async (context) => {
  await build(vite);
  assert.match(await assemblyFromPage(await preview(vite), context), /^twice:/m);
});
