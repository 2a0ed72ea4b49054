import { randomBytes } from "node:crypto";
import { linkTo } from "./inputs.js";
import { expect, Playground, program, test } from "./playground.js";

test("a shared link restores text and options in a fresh context", async ({ app, browser, baseURL }) => {
  await app.open();
  await app.replaceText(`// φ 😀\n${program("shared")}`);
  await app.asm.getByRole("radio", { name: "Intel" }).check();
  await app.stage.selectOption("As read");
  const link = await app.share();
  expect(link).toContain(`${baseURL}#v1.`);

  const context = await browser.newContext();
  const visitor = await new Playground(await context.newPage()).open(link);
  await expect(visitor.editor).toContainText("// φ 😀");
  await expect(visitor.ir).toContainText("memref.load");
  await expect(visitor.asm).toContainText(/shared:[^%]*\s[er]ax\b/);
  await context.close();
});

test("options that are missing or unknown do not stop a link", async ({ app }) => {
  await app.open(linkTo(program("later"), { lesson: 3, syntax: "arm" }));
  await expect(app.ir).toContainText("return %x");
  await expect(app.asm).toContainText("%eax");
});

test("options chosen on an example survive a reload", async ({ app, page }) => {
  await app.open("#example=diamond");
  await app.asm.getByRole("radio", { name: "Intel" }).check();
  await page.waitForURL(/#v1\./);
  await page.reload();
  await expect(app.asm).toContainText(/distance:[^%]*\s[er]ax\b/);
});

const withNoise = (bytes) =>
  `${program("long")}\n// ${randomBytes(bytes).toString("base64").replace(/.{76}/g, "$&\n// ")}`;

test("a link that is long for a chat offers a file, which restores text and options", async ({
  app,
  page,
}) => {
  const text = withNoise(2000);
  await app.open(linkTo(text, { syntax: "intel" }));
  await app.share();
  await expect(page.getByText("a chat tool may cut")).toBeVisible();
  const file = await app.download(page.getByRole("button", { name: "Save as a file" }));
  expect(file.name).toBe("shared.mlir");

  await app.open(linkTo(file.text));
  await expect(app.asm).toContainText("%eax");
  await app.dropFile(file.name, file.text);
  await expect(app.asm).toContainText(/long:[^%]*\s[er]ax\b/);
  expect((await app.download(app.input.getByRole("button", { name: "Download" }))).text).toBe(text);
});

test("a text that no link can hold gets only the file", async ({ app, page }) => {
  await app.open();
  await app.dropFile("long.mlir", withNoise(2 ** 20));
  await expect(app.editor).toContainText("@long");
  await page.evaluate(() => navigator.clipboard.writeText("earlier"));
  await page.getByRole("button", { name: "Share" }).click();
  await expect(page.getByRole("alert")).toContainText(/too long for a link.*Save as a file/);
  expect(await app.clipboard()).toBe("earlier");
});

const good = linkTo(program("f"));
const withLetterChanged = (at) => good.slice(0, at) + (good[at] === "A" ? "B" : "A") + good.slice(at + 1);

const refused = {
  "cut short": [() => good.slice(0, -9), /damaged/],
  "with a letter changed": [() => withLetterChanged(60), /damaged/],
  "that is no link at all": [() => "#%%%", /damaged/],
  "with the wrong content": [() => linkTo(7), /damaged/],
  "of a later version": [() => good.replace("v1", "v99"), /newer Phiground/],
  "to no example": [() => "#example=nothing", /names an example/],
  // This link is also cut short, which the page would report if it inflated the link to its end.
  // A cut of eight letters leaves whole base64.
  "that inflates past the limit": [() => linkTo(" ".repeat(2 ** 27)).slice(0, -8), /64 MiB/],
};

test("a link that is refused gets a message and a working page", async ({ app, page }) => {
  for (const [kind, [makeLink, message]] of Object.entries(refused)) {
    await app.open(makeLink());
    await expect(page.getByRole("alert"), kind).toContainText(message);
    await expect(app.asm).toContainText("collatz:");
    await page.getByRole("button", { name: "Dismiss" }).click();
  }
});

test("the message about a damaged link goes when a whole one opens", async ({ app, page }) => {
  await app.open(good.slice(0, -9));
  await expect(page.getByRole("alert")).toContainText("damaged");
  await app.open(good);
  await expect(app.asm).toContainText("f:");
  await expect(page.getByRole("alert")).toHaveCount(0);
});

test("Share and Embed write to the clipboard during the click, as Safari demands", async ({ app, page }) => {
  await page.addInitScript(() => {
    for (const method of ["write", "writeText"]) {
      const write = navigator.clipboard[method].bind(navigator.clipboard);
      navigator.clipboard[method] = (data) =>
        window.event?.type === "click"
          ? write(data)
          : Promise.reject(new DOMException("", "NotAllowedError"));
    }
  });
  await app.open(good);
  expect(await app.share()).toContain("#v1.");
  await page.getByRole("radio", { name: "Graphs" }).check();
  await page.getByRole("button", { name: "Embed" }).click();
  await expect(page.getByText("iframe is copied")).toBeVisible();
  expect(await app.clipboard()).toMatch(/^<iframe /);
});

test("where copying is refused, Share shows the link", async ({ app, page }) => {
  await page.addInitScript(() => {
    navigator.clipboard.write = () => Promise.reject(new DOMException("", "NotAllowedError"));
  });
  await app.open(good);
  await page.getByRole("button", { name: "Share" }).click();
  await expect(page.getByRole("textbox", { name: "Text to copy" })).toHaveValue(/#v1\./);
});
