import { defineConfig } from "@playwright/test";
import { leanestChromium } from "../../scripts/browser.js";

const PORT = Number(process.env.PORT ?? 4871);
// The site is served below the root, so that an absolute address in the site fails the tests.
const BASE = "/courses/ssa/";

export default defineConfig({
  outputDir: "../../test-results",
  reporter: "list",
  forbidOnly: true,
  fullyParallel: true,
  workers: 2,
  timeout: 60_000,
  expect: { timeout: 15_000 },
  use: {
    baseURL: `http://localhost:${PORT}${BASE}`,
    viewport: { width: 1440, height: 900 },
    permissions: ["clipboard-read", "clipboard-write"],
    // A service worker would fetch the whole site in each test, so only offline.spec.js allows one.
    serviceWorkers: "block",
    launchOptions: { executablePath: leanestChromium() },
  },
  webServer: {
    command: `vite preview web --base ${BASE} --port ${PORT} --strictPort`,
    cwd: "../..",
    port: PORT,
  },
});
