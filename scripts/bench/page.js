// Times the page in headless Chromium, by the page's own clock.

import { chromium } from "playwright-core";
import { browsers } from "../browsers.js";
import { serve } from "../serve.js";
import { median } from "./common.js";

/**
 * Runs in the page: the time at which an element first has an attribute.
 * @param {{ id: string, name: string, click?: string }} wanted With `click`, counted from a click on that.
 * @returns {Promise<number>}
 */
function timeUntil({ id, name, click }) {
  const start = click ? performance.now() : 0;
  if (click) document.getElementById(id)?.removeAttribute(name);
  return new Promise((resolve) => {
    const check = () => document.getElementById(id)?.hasAttribute(name) && resolve(performance.now() - start);
    new MutationObserver(check).observe(document, { subtree: true, attributeFilter: [name] });
    if (click) document.getElementById(click)?.click();
    check();
  });
}

/** Runs in the page: keeps the longest time for which its thread was too busy to take a message. */
function watchTasks() {
  let last = performance.now();
  const root = document.documentElement.dataset;
  setInterval(() => {
    root.longest = String(Math.max(Number(root.longest ?? 0), performance.now() - last));
    last = performance.now();
  }, 4);
}

/** @returns {Promise<[string, number][]>} */
export async function timePage() {
  const browser = await chromium.launch({ executablePath: browsers.chromium });
  /** @type {[string, number][]} */
  const rows = [];
  for (const isolated of [true, false]) {
    const { server, url } = await serve({ isolated });
    const threads = isolated ? "with threads" : "without threads";
    const page = await browser.newPage({ serviceWorkers: "block" });
    await page.goto(`${url}?backend=cpu`);
    await page.locator("#example-3").click();
    const times = [];
    for (let run = 0; run < 12; run++)
      times.push(await page.evaluate(timeUntil, { id: "link", name: "href", click: "prove" }));
    rows.push(
      [`click to link ${threads}, as soon as it loads`, times[0]],
      [`click to link ${threads}, warm`, median(times.slice(1))],
    );
    const link = String(await page.getByTestId("link").getAttribute("href"));

    if (isolated) {
      await page.evaluate(watchTasks);
      await page.getByTestId("canvas").hover({ position: { x: 200, y: 60 } });
      await page.mouse.down();
      await page.mouse.move(300, 400, { steps: 60 });
      await page.mouse.up();
      await page.evaluate(timeUntil, { id: "link", name: "href", click: "prove" });
      rows.push([
        "longest pause of its thread, drawing and proving",
        Number(await page.locator("html").getAttribute("data-longest")),
      ]);
    }
    // Whoever opens a link has no prover still compiling beside it.
    await page.close();
    if (!isolated) {
      const verdicts = [];
      for (let run = 0; run < 21; run++) {
        const visitor = await browser.newPage({ serviceWorkers: "block" });
        await visitor.goto(link);
        verdicts.push(await visitor.evaluate(timeUntil, { id: "verdict", name: "data-state" }));
        await visitor.close();
      }
      rows.push(["link opened to verdict, empty cache", median(verdicts)]);
    }
    server.close();
  }
  await browser.close();
  return rows;
}
