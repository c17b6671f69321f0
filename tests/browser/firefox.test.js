import assert from "node:assert/strict";
import { after, test } from "node:test";
import puppeteer from "puppeteer-core";
import { serve } from "../../scripts/serve.js";
import { browsers } from "../../scripts/browsers.js";
import { SEVEN, withByte, zkwnn } from "./harness.js";

const firefox = await puppeteer.launch({
  browser: "firefox",
  executablePath: browsers.firefox,
  defaultViewport: { width: 1100, height: 1000 },
});
after(() => firefox.close());

async function visit(address) {
  const page = await (await firefox.createBrowserContext()).newPage();
  await page.goto(address);
  await attribute(page, "loading", "hidden");
  return page;
}

/** Polls from outside, since the page's policy forbids the scripts that would wait inside it. */
async function attribute(page, id, name) {
  for (let tries = 0; tries < 600; tries++) {
    const value = await page.evaluate((id, name) => document.getElementById(id).getAttribute(name), id, name);
    if (value !== null) return value;
    await new Promise((resolve) => setTimeout(resolve, 100));
  }
  assert.fail(`#${id} never got ${name}`);
}

for (const isolated of [true, false]) {
  test(`Firefox draws, proves and verifies ${isolated ? "with" : "without"} threads`, async (t) => {
    const { server, url } = await serve({ isolated });
    t.after(() => server.close().closeAllConnections());
    const page = await visit(url);
    const box = await page.evaluate(() => document.getElementById("canvas").getBoundingClientRect().toJSON());
    for (const [index, [x, y]] of SEVEN[0].entries()) {
      await page.mouse.move(box.x + x * box.width, box.y + y * box.height);
      if (index === 0) await page.mouse.down();
    }
    await page.mouse.up();
    await page.evaluate(() => document.getElementById("prove").click());
    const link = await attribute(page, "link", "href");
    assert.match(
      await page.evaluate(() => document.getElementById("status").textContent),
      isolated ? /\d threads/ : /one thread/,
    );
    assert.equal(zkwnn("verify", link).label, "7");
    assert.equal(await attribute(await visit(link), "verdict", "data-state"), "accepted");
    assert.equal(
      await attribute(await visit(withByte(link, 900, (byte) => byte ^ 1)), "verdict", "data-state"),
      "rejected",
    );
  });
}
