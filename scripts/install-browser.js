// Installs Chromium and Firefox for the browser tests, unless the machine has them.

import { HEADLESS_SHELL, systemChromium, systemFirefox } from "./browser.js";
import { attempt, findOnPath, run } from "./shell.js";

const hasShell = process.env.CHROMIUM ?? findOnPath(HEADLESS_SHELL);
const missing = [...(hasShell ? [] : [HEADLESS_SHELL]), ...(systemFirefox() ? [] : ["firefox-esr"])];

// A container lacks the libraries that a downloaded browser needs; the packages bring them along.
const mayUseApt = process.getuid?.() === 0 && findOnPath("apt-get");
if (missing.length > 0 && mayUseApt && attempt("apt-get", "update", "-qq"))
  for (const name of missing) attempt("apt-get", "install", "-qq", "--no-install-recommends", name);

if (!systemChromium()) run("playwright", "install", "--only-shell", "chromium");
