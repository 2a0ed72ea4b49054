// Links like these are in other people's course notes. Add one for each new version; never edit one.

import { expect, test } from "./playground.js";

const VERSION_1 =
  "#v1.eJx1kEFqwzAQRa8yfDAkoCapsxNN6D3iLIQzNgJpZKRxcTDe5nq9UnEb6KJ08wc-7w3DzFCeFBb7PX0-DH1wLj4JvTbSjdLu1qD3zueim2qy5I_1ll7O66S5EaKq5RDoRJFj5m7nQkit22zJPps3f6zPK_gEiqbMVE3mx7xc_5LV_XdfSO72P5lZxyyr8H1ZI0sjMEiD-iQFdsbgSuECe0HkWGfucTUod1E3wcKLcoABR7_-oGfh7FsYFHU9wx4Mgi_qpYfFKENOMSnfsCxfJ4plTQ";

test("a link of version 1 opens", async ({ app, page }) => {
  await app.open(VERSION_1);
  await expect(app.editor).toContainText("// φ, version 1");
  await expect(page.getByRole("button", { name: "Passes" })).toHaveText(/^Passes\s*mem2reg$/);
  await expect(app.ir).toContainText('"memref.load"');
  await expect(app.asm).toContainText(/\s[er]ax\b/);
  await expect(app.asm.getByRole("radio", { name: "Unpromoted" })).toBeChecked();
  await expect(app.input.getByRole("checkbox", { name: "Strict" })).not.toBeChecked();
});

const VERSION_1_WITH_C =
  "#v1.eJw9i0EKwjAQRa8yzKqC0DDWtnHlQbJLJhDQSalRhDB3N-nC1Yf336tY-FvwBhg4JmH45BTgHocTVCcAO5cDOVEneAbMW0lZXq2o6Ht3BHHo0xqFcQT3Nhc_d9vn55YeHP462Zksmeu0tjftnZA167KQnVT1B3mvKc4";

test("a link of version 1 with C opens, and its fingerprints still hold", async ({ app, page }) => {
  await app.open(VERSION_1_WITH_C);
  const cPane = page.getByRole("region", { name: "C", exact: true });
  await expect(cPane).toContainText("void f(void) {} // φ");
  await expect(app.asm).toContainText("f:");
  await expect(cPane).toContainText("To compile your edits");
  await expect(cPane).not.toContainText("no longer follows");
});
