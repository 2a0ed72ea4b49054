import { deflateSync } from "node:zlib";
import { expect, Playground, program, test } from "./playground.js";

const linkTo = (content) => `#v1.${deflateSync(JSON.stringify(content)).toString("base64url")}`;

test("a shared link restores text and options in a fresh context", async ({ app, browser, baseURL }) => {
  await app.open();
  await app.replaceText(`// φ 😀\n${program("shared")}`);
  await app.asm.getByRole("radio", { name: "Intel" }).check();
  await app.ir.getByRole("radio", { name: "reading" }).check();
  const link = await app.share();
  expect(link).toContain(`${baseURL}#v1.`);

  const context = await browser.newContext();
  const visitor = await new Playground(await context.newPage()).open(link);
  await expect(visitor.editor).toContainText("// φ 😀");
  await expect(visitor.ir).toContainText("memref.load");
  await expect(visitor.asm).toContainText(/\.intel_syntax.*shared:/);
  await context.close();
});

test("options that are missing or unknown do not stop a link", async ({ app }) => {
  await app.open(linkTo({ text: program("later"), options: { lesson: 3, syntax: "arm" } }));
  await expect(app.ir).toContainText("return %x");
  await expect(app.asm).toContainText(/%[er]ax/);
});

test("options chosen on an example survive a reload", async ({ app, page }) => {
  await app.open("#example=diamond");
  await app.asm.getByRole("radio", { name: "Intel" }).check();
  await page.waitForURL(/#v1\./);
  await page.reload();
  await expect(app.asm).toContainText(/\.intel_syntax.*distance:/);
});

const good = linkTo({ text: program("f"), options: {} });
const withLetterChanged = (at) => good.slice(0, at) + (good[at] === "A" ? "B" : "A") + good.slice(at + 1);

const refused = {
  "cut short": [() => good.slice(0, -9), /damaged/],
  "with a letter changed": [() => withLetterChanged(60), /damaged/],
  "that is no link at all": [() => "#%%%", /damaged/],
  "with the wrong content": [() => linkTo({ text: 7 }), /damaged/],
  "of a later version": [() => good.replace("v1", "v99"), /newer Phiground/],
  "that inflates past the limit": [() => linkTo({ text: " ".repeat(2 ** 25), options: {} }), /32 MiB/],
};

for (const [kind, [makeLink, message]] of Object.entries(refused)) {
  test(`a link ${kind} gets a message and a working page`, async ({ app, page }) => {
    await app.open(makeLink());
    await expect(page.getByRole("alert")).toContainText(message);
    await expect(app.asm).toContainText("collatz:");
  });
}
