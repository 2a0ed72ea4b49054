import { findOnPath } from "./shell.js";

/** The machine's own Chromium. Without one, Playwright uses the build that it downloads. */
export function systemChromium() {
  const names = ["chromium", "chromium-browser", "google-chrome"];
  return process.env.CHROMIUM ?? names.map(findOnPath).find(Boolean);
}

export function systemFirefox() {
  return process.env.FIREFOX ?? ["firefox-esr", "firefox"].map(findOnPath).find(Boolean);
}
