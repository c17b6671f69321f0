// Small screens and large text. With SHOTS set to a folder, it leaves screenshots there.

import assert from "node:assert/strict";
import { after, afterEach, test } from "node:test";
import { draw, href, launch, press, prove, SEVEN, verdict } from "./harness.js";

const site = await launch();
afterEach(site.tidy);
after(site.close);

const SCREENS = [
  { name: "phone", width: 375, height: 667, textSize: 100 },
  { name: "large-text", width: 375, height: 667, textSize: 200 },
  { name: "landscape", width: 667, height: 375, textSize: 100 },
  { name: "laptop", width: 1366, height: 657, textSize: 100 },
];

function visit({ width, height, textSize }) {
  const enlarge = (size) =>
    addEventListener("DOMContentLoaded", () => (document.documentElement.style.fontSize = `${size}%`));
  return site.visit(site.url, { viewport: { width, height }, before: (page) => page.addInitScript(enlarge, textSize) });
}

async function assertInSight(page, id) {
  const { y, height } = await page.locator(`#${id}`).boundingBox();
  assert.ok(y >= 0 && y + height <= page.viewportSize().height, `#${id} is at ${y}, and ${height} high`);
}

/** Nothing may be wider than the screen, or than its own box, but a message's excerpt. */
async function assertNothingClipped(page, name) {
  if (process.env.SHOTS) await page.screenshot({ path: `${process.env.SHOTS}/${name}.png`, fullPage: true });
  const clipped = await page.evaluate(() =>
    [...document.querySelectorAll("html, main *:not(input, textarea, .unseen, .excerpt)")]
      .filter((element) => element.clientWidth > 0 && element.scrollWidth > element.clientWidth + 1)
      .map((element) => element.id || element.outerHTML.slice(0, 80)),
  );
  assert.deepEqual(clipped, []);
}

for (const screen of SCREENS) {
  test(`the pad fits, and each result lands in sight (${screen.name})`, async () => {
    const page = await visit(screen);
    if (screen.name === "laptop") await assertInSight(page, "prove");
    await draw(page, SEVEN);
    await assertInSight(page, "canvas");
    await page.getByLabel("Message (optional").fill("For Ada, on Friday");
    await prove(page);
    await assertInSight(page, "copy");
    await press(page, "Reveal my drawing");
    await assertNothingClipped(page, `${screen.name}-draw`);
    assert.ok((await page.locator("#history .words").boundingBox()).width >= 100);

    const link = await href(page, "reveal-link");
    await page.getByRole("link", { name: "Check a proof" }).click();
    for (const pasted of [link, link.slice(0, 900)]) {
      await page.getByLabel("Paste a link").fill(pasted);
      await page.locator("#check").click();
      const { state } = await verdict(page);
      await assertInSight(page, "verdict-title");
      await assertNothingClipped(page, `${screen.name}-${state}`);
    }
  });
}

test("the pad stays under the pointer when the share box closes", async () => {
  const page = await visit({ width: 1100, height: 1200, textSize: 100 });
  await draw(page, SEVEN);
  await prove(page);
  await page.evaluate(() => scrollTo(0, 400));
  const before = await page.getByTestId("canvas").boundingBox();
  // A far-off dot would be ignored, and leave the proof standing.
  await page.mouse.move(before.x + 0.55 * before.width, before.y + 0.7 * before.height);
  await page.mouse.down();
  assert.ok(await page.getByTestId("link").isHidden());
  assert.deepEqual(await page.getByTestId("canvas").boundingBox(), before);
});
