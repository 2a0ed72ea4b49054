import { test as base, expect } from "./classroom.js";
import { hostFixtures } from "./host.js";
import { linkTo, program } from "./inputs.js";

const test = base.extend(hostFixtures);

const bar = (where) => where.getByRole("progressbar", { name: "Compiler downloaded" });
const tryAgain = (where) => where.getByRole("button", { name: "Try again" });

async function openRunPanel(room) {
  await room.page.getByRole("banner").getByRole("button", { name: "Run" }).click();
  return room.region("Run");
}

/** Opens the page, and lets the compiler through at once. */
async function visit(room, host) {
  await room.page.goto("./");
  (await host.delivery(0)).finish();
  await expect(room.report).toContainText("Compiled in");
}

test("a slow download shows its progress, has no deadline, and serves every worker", async ({
  room,
  page,
  host,
}) => {
  await page.clock.install();
  await page.goto("./");
  const delivery = await host.delivery(0);
  const panel = await openRunPanel(room);
  await expect(room.region("After the passes")).toContainText("sroa, mem2reg");
  await room.replaceText(program("early"));

  for (const fraction of [0.2, 0.5, 0.88]) {
    const sent = delivery.sendUpTo(fraction);
    for (const pane of [room.ir, room.report, room.asm, panel]) {
      await expect(bar(pane)).toHaveAttribute("value", String(sent));
      await expect(bar(pane)).toHaveAttribute("max", String(delivery.bytes.length));
    }
    // Each wait is longer than a compilation may take.
    await page.clock.fastForward(40_000);
  }
  await expect(room.report).not.toContainText("Compiling…");

  delivery.finish();
  await expect(room.asm).toContainText("early:");
  await expect(panel).toContainText("Same behaviour");
  await expect(room.radio(/^Unpromoted \d+/)).toBeVisible();
  await room.radio("Lesson").check();
  await expect(room.cfg.locator(".block")).toHaveCount(1);
  await expect(bar(page)).toHaveCount(0);
  expect(host.deliveries).toHaveLength(1);
});

for (const view of ["playground", "graphs", "lesson", "exercise"]) {
  test(`on a phone, the ${view} view has the progress and the retry on the screen`, async ({
    app,
    page,
    host,
  }) => {
    await page.setViewportSize({ width: 390, height: 844 });
    await page.goto(linkTo(program("pocket"), { view }));
    await expect(app.editor).toContainText("@pocket");
    const note = page.getByRole("complementary", { name: "Download" });
    const delivery = await host.delivery(0);
    await expect(bar(note)).toHaveAttribute("value", String(delivery.sendUpTo(0.5)));
    await expect(bar(note)).toBeInViewport({ ratio: 1 });

    delivery.drop();
    await expect(tryAgain(note)).toBeInViewport({ ratio: 1 });
    await tryAgain(note).click();
    (await host.delivery(1)).finish();
    await expect(note).toHaveCount(0);
  });
}

test("a stalled download says so, and can be started again", async ({ app, page, host }) => {
  await page.clock.install();
  await page.goto("./");
  await expect(bar(app.ir)).toHaveAttribute("value", String((await host.delivery(0)).sendUpTo(0.3)));
  await page.clock.fastForward(10_000);
  await expect(app.ir).toContainText("download has stalled");
  await app.expectAccessible();

  await tryAgain(app.ir).click();
  (await host.delivery(1)).finish();
  await expect(app.asm).toContainText("collatz:");
});

test("the Run panel retries a download that broke off, and then runs", async ({ room, page, host }) => {
  await page.goto("./");
  const panel = await openRunPanel(room);
  const delivery = await host.delivery(0);
  await expect(bar(panel)).toHaveAttribute("value", String(delivery.sendUpTo(0.88)));
  delivery.drop();
  for (const pane of [room.ir, room.report, room.asm, panel])
    await expect(pane).toContainText("The compiler could not be loaded: the connection broke.");

  await tryAgain(panel).click();
  (await host.delivery(1)).finish();
  await expect(panel).toContainText("Same behaviour");
});

test("a lesson retries after a network's sign-in page came in place of the compiler", async ({
  room,
  page,
  host,
}) => {
  await page.goto("./#lesson=loop");
  (await host.delivery(0)).response.end("<html>Please sign in</html>");
  await expect(room.cfg).toContainText("the file arrived damaged");
  await expect(room.cfg.getByRole("button", { name: "Download cfg.svg" })).toBeDisabled();

  await tryAgain(room.cfg).click();
  await expect(bar(room.cfg)).toBeVisible();
  (await host.delivery(1)).finish();
  await expect(room.block("B1")).toBeVisible();
});

test("a failed download starts again when the browser is back online", async ({
  app,
  page,
  context,
  host,
}) => {
  host.refused = /\.bin$/;
  await page.goto("./");
  await expect(app.report).toContainText("the site could not be reached");
  host.refused = null;
  await context.setOffline(true);
  await context.setOffline(false);
  (await host.delivery(0)).finish();
  await expect(app.asm).toContainText("collatz:");
});

for (const [kind, refused] of [
  ["script", /RunPanel.*\.js$/],
  ["style sheet", /RunPanel.*\.css$/],
]) {
  test(`the Run panel retries its ${kind}`, async ({ room, page, host }) => {
    await visit(room, host);
    host.refused = refused;
    const panel = await openRunPanel(room);
    await expect(page.getByText("could not be loaded")).toBeVisible();
    host.refused = null;
    await tryAgain(page).click();
    await expect(panel).toContainText("Same behaviour");
    await expect(panel.locator(".run-body")).toHaveCSS("display", "grid");
  });
}

test("a view whose script hangs offers a reload, which keeps the text", async ({ room, page, host }) => {
  await page.clock.install();
  await visit(room, host);
  await room.replaceText("mine = 1; return mine");
  await page.route(/Classroom.*\.js$/, () => {}, { times: 1 });
  await room.radio("Graphs").check();
  await expect(page.getByText("Loading…")).toBeVisible();
  await page.clock.fastForward(11_000);
  await page.getByRole("button", { name: "Reload the page" }).click();
  (await host.delivery(1)).finish();
  await expect(room.cfg).toContainText("mine");
});

test("the Run panel and the graphs retry the scripts of their workers", async ({ room, host }) => {
  await visit(room, host);
  host.refused = /worker/;
  const panel = await openRunPanel(room);
  await expect(panel).toContainText("a script could not be loaded");
  host.refused = null;
  await tryAgain(panel).click();
  await expect(panel).toContainText("Same behaviour");

  host.refused = /worker/;
  await room.radio("Graphs").check();
  await expect(room.cfg).toContainText("a script could not be loaded");
  host.refused = null;
  await tryAgain(room.cfg).click();
  await expect(room.block("test")).toBeVisible();
});

test("the editor's commands and the examples are retried", async ({ room, page, host }) => {
  host.refused = /tools-|ExampleList/;
  await visit(room, host);
  const alert = page.getByRole("alert");
  await expect(alert).toContainText("undo, search and underlines could not be loaded");
  await page.getByRole("button", { name: "Examples" }).click();
  const menu = page.getByRole("dialog", { name: "Examples" });
  await expect(menu).toContainText("could not be loaded");

  host.refused = null;
  await tryAgain(menu).click();
  await expect(menu).toContainText("Diamond");
  await expect(alert).toHaveCount(0);
});
