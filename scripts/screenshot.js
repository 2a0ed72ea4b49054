// Takes the pictures in docs/ from the built site.

import { join } from "node:path";
import { chromium } from "@playwright/test";
import { preview } from "vite";
import { systemChromium } from "./browser.js";
import { root } from "./shell.js";

const server = await preview({ root: join(root, "web") });
const browser = await chromium.launch({ executablePath: systemChromium() });
const page = await browser.newPage({ viewport: { width: 1440, height: 760 }, deviceScaleFactor: 1.5 });

await page.goto(server.resolvedUrls?.local[0] ?? "");
await page.getByRole("radio", { name: /Unpromoted.*\d/ }).waitFor();
// The first compilation includes the browser's own compiling of the wasm.
await page.getByRole("radio", { name: "Intel" }).check();
await page.getByText("%eax").first().waitFor({ state: "detached" });
await page.getByRole("radio", { name: "AT&T" }).check();
await page.getByText("%eax").first().waitFor();
await page.getByRole("region", { name: "Input" }).getByText("%n", { exact: true }).first().hover();
await page.locator(".lit-value").first().waitFor();
await page.screenshot({ path: join(root, "docs/screenshot.png") });

await page.setViewportSize({ width: 1440, height: 900 });
await page.goto(new URL("#lesson=cooper-torczon", page.url()).href);
await page.getByText("Step 1 of").waitFor();
await page.getByRole("slider", { name: "Step" }).fill("100");
await page.getByText("Step 101 of").waitFor();
await page.getByRole("heading", { name: "Phiground" }).click();
await page.screenshot({ path: join(root, "docs/lesson.png") });

await browser.close();
await server.close();
