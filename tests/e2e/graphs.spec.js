import { expect, test } from "./classroom.js";
import { loops } from "./inputs.js";

test.beforeEach(async ({ room }) => {
  await room.open("#lesson=cooper-torczon");
  await room.radio("Graphs").check();
  await expect(room.region("Blocks")).toContainText("live in");
});

test("pointing at a block shows its facts and lights its text, and the text lights the block", async ({
  room,
}) => {
  await room.block("B5").hover();
  await expect(room.cfg).toContainText("B5 strictly dominates B6, B7, B8");
  await expect(room.cfg).toContainText("Frontier: B3. Live on entry: i, c");
  await expect(room.block("B3")).toHaveAccessibleName("B3, frontier");
  await expect(room.input.locator(".lit-line").first()).toContainText("B5: a = 5");

  await room.editor.getByText("200").hover();
  await expect(room.cfg.locator(".block.focus .name")).toHaveText("B2");
  await room.radio(/^Promoted$/).check();
  await expect(room.block("B1")).toContainText("i₁ ← φ(i₀, i₂)");
});

test("an edge that goes round the outside is in sight", async ({ room }) => {
  await room.choose("Examples", "Appel");
  await expect(room.block("B7")).toContainText("goto B2");
  const [edge, pane] = [await room.cfg.locator(".edge.back").boundingBox(), await room.cfg.boundingBox()];
  expect(edge.x).toBeGreaterThan(pane.x);
  expect(edge.x + edge.width).toBeLessThan(pane.x + pane.width);
});

test("the keyboard reaches each block", async ({ room }) => {
  await room.block("B0").focus();
  await room.press("ArrowDown", 3);
  await room.press("Enter");
  await expect(room.region("Merges in B3")).toContainText("a has a merge in B3");
});

test("the graph pans and zooms, and fits again", async ({ room, page }) => {
  const box = () => room.block("B4").locator(".face").boundingBox();
  const before = await box();
  await page.mouse.move(before.x - 30, before.y);
  await page.mouse.down();
  await page.mouse.move(before.x + 20, before.y - 100);
  await page.mouse.up();
  await expect.poll(async () => (await box()).y).toBeCloseTo(before.y - 100, 0);
  await page.mouse.wheel(0, -200);
  await expect.poll(async () => (await box()).width).toBeGreaterThan(before.width * 1.2);
  await room.cfg.getByRole("button", { name: "whole graph" }).click();
  await expect.poll(box).toEqual(before);
});

test("both graphs download as SVG and DOT, and names stay text", async ({ room, page }) => {
  await room.replaceText('define void @f() {\n  br label %"<b>&"\n"<b>&":\n  br label %"<b>&"\n}');
  await expect(room.block("<b>&")).toBeVisible();
  const save = async (name) =>
    (await room.download(page.getByRole("button", { name: `Download ${name}` }))).text;
  const dot = await save("cfg.dot");
  expect(dot).toContain('n1 [label="<b>&amp;:\\l  br label %\\"<b>&amp;\\"\\l"]');
  expect(dot).toContain("n0 -> n1;\n  n1 -> n1 [style=dashed];");
  expect((await save("dominators.dot")).match(/n\d -> n\d/g)).toEqual(["n0 -> n1"]);

  for (const name of ["cfg.svg", "dominators.svg"]) {
    const read = (text) => {
      const svg = new DOMParser().parseFromString(text, "image/svg+xml");
      return [
        svg.querySelectorAll(".name")[1].textContent,
        svg.querySelector(".edge").getAttribute("stroke"),
      ];
    };
    expect(await page.evaluate(read, await save(name))).toEqual(["<b>&", expect.stringMatching(/^rgb/)]);
  }
});

test("a name with characters that XML forbids still gives an SVG that opens", async ({ room, page }) => {
  const name = '"]]>\u0001\uffff</text><script>"';
  await room.replaceText(`define void @f() {\n  br label %${name}\n${name}:\n  ret void\n}`);
  await expect(room.cfg).toContainText("ret void");
  const { text } = await room.download(page.getByRole("button", { name: "Download cfg.svg" }));
  const read = (text) => {
    const svg = new DOMParser().parseFromString(text, "image/svg+xml");
    return [
      svg.querySelectorAll("parsererror, script").length,
      svg.querySelectorAll(".name")[1]?.textContent,
    ];
  };
  expect(await page.evaluate(read, text)).toEqual([0, expect.stringContaining("</text>")]);
});

test("a function of 500 blocks is laid out away from the page, and the view follows the steps", async ({
  room,
  page,
}) => {
  await room.radio("Lesson").check();
  await room.replaceText(loops(125));
  await expect(room.cfg.locator(".block")).toHaveCount(502);
  await expect(room.block("start")).toBeInViewport();
  // Only the code that is near the view is drawn.
  expect(await room.cfg.locator(".line").count()).toBeLessThan(200);

  await page.getByRole("button", { name: "Next step" }).click();
  await room.press("End");
  await expect(room.words).toContainText("The edge from J124 to H120");
  await expect(room.block("J124")).toBeInViewport();
  await expect(room.block("J124")).toContainText("φ");
});

test("a tall block draws only the lines near the view, and the step's line is among them", async ({
  room,
}) => {
  await room.radio("Lesson").check();
  await room.replaceText(`${"x = x + 1\n".repeat(1000)}return x`);
  await expect(room.words).toContainText("Step 1 of 2009");
  await room.slider.fill("1500");
  await expect(room.cfg.locator(".line.changed").first()).toBeInViewport();
  expect(await room.cfg.locator(".line").count()).toBeLessThan(300);
});

test("the longest function that a lesson takes is drawn, though each block has an exit to the last", async ({
  room,
}) => {
  const exits = Array.from({ length: 1999 }, (_, n) => `L${n}: if x > ${n} goto out`);
  await room.replaceText(`${exits.join("\n")}\nout: return x`);
  for (const graph of [room.cfg, room.tree]) await expect(graph.locator(".block")).toHaveCount(2000);
  const tops = await room.cfg.locator(".face").evaluateAll((faces) => faces.map((face) => face.getCTM().f));
  expect(tops.every((top, node) => node === 0 || top > tops[node - 1])).toBe(true);
});
