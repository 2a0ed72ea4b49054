// Installs a Chromium for the browser tests, unless the machine has one.

import { systemChromium } from "./browser.js";
import { attempt, findOnPath, run } from "./shell.js";

// A container lacks the libraries that a downloaded browser needs; the package brings them along.
function installFromApt() {
  const mayUseApt = process.getuid?.() === 0 && findOnPath("apt-get");
  return (
    mayUseApt &&
    attempt("apt-get", "update", "-qq") &&
    attempt("apt-get", "install", "-qq", "--no-install-recommends", "chromium")
  );
}

if (!systemChromium() && !installFromApt()) run("playwright", "install", "--only-shell", "chromium");
