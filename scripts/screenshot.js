// Takes docs/screenshot.png from the built site.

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
await page.getByRole("region", { name: "Input" }).getByText("%total", { exact: true }).first().hover();
await page.locator(".lit-value").first().waitFor();
await page.screenshot({ path: join(root, "docs/screenshot.png") });

await browser.close();
await server.close();
