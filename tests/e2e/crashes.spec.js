// The tests of this file cause real traps, since their browser gives an instance little memory.

import { leanestChromium } from "../../scripts/browser.js";
import { LITTLE_MEMORY, tooLargeForLittleMemory } from "./inputs.js";
import { expect, program, test } from "./playground.js";

test.use({ launchOptions: { executablePath: leanestChromium(), args: [`--js-flags=${LITTLE_MEMORY}`] } });

test("running out of memory is reported, the text is kept, and the same worker carries on", async ({
  app,
  page,
}) => {
  await app.open();
  const [worker] = page.workers();
  await app.dropFile("huge.tac", tooLargeForLittleMemory());
  await expect(app.report).toContainText(/The compiler stopped.*Phiground ran out of memory/);
  await expect(app.editor).toContainText("func f0(");

  await app.replaceText(program("revived"));
  await expect(app.asm).toContainText("revived:");
  expect(page.workers()).toContain(worker);
});
