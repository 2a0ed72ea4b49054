import { findOnPath } from "./shell.js";

export const HEADLESS_SHELL = "chromium-headless-shell";

/** Finds the machine's own Chromium. Without one, Playwright uses the build that it downloads. */
export function systemChromium() {
  const names = ["chromium", "chromium-browser", "google-chrome", HEADLESS_SHELL];
  return process.env.CHROMIUM ?? names.map(findOnPath).find(Boolean);
}

/**
 * Prefers Chromium's headless shell, which has no window or toolbar to start. Starting those is two thirds of a
 * short test's work.
 */
export function leanestChromium() {
  return process.env.CHROMIUM ?? findOnPath(HEADLESS_SHELL) ?? systemChromium();
}

export function systemFirefox() {
  return process.env.FIREFOX ?? ["firefox-esr", "firefox"].map(findOnPath).find(Boolean);
}
