// Drives the built site in Chromium, as a visitor would.

import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import { chromium } from "playwright-core";
import { serve } from "../../scripts/serve.js";
import { browsers } from "../../scripts/browsers.js";

export const SEVEN = [
  [
    [0.3, 0.2],
    [0.5, 0.2],
    [0.7, 0.2],
    [0.56, 0.5],
    [0.42, 0.8],
  ],
];
export const FOUR = [
  [
    [0.4, 0.2],
    [0.28, 0.58],
    [0.72, 0.58],
  ],
  [
    [0.6, 0.25],
    [0.6, 0.85],
  ],
];

/** A browser, a server and a scratch folder. */
export async function launch({ webgpu = false, ...hosting } = {}) {
  const args = webgpu ? ["--enable-unsafe-webgpu"] : [];
  const browser = await chromium.launch({ executablePath: browsers.chromium, args });
  const { server, url } = await serve(hosting);
  const folder = mkdtempSync(join(tmpdir(), "zkwnn-"));
  const errors = [];

  /** Opens an address in a context that has seen nothing. */
  async function visit(address = url, { before, ...options } = {}) {
    const context = await browser.newContext({
      viewport: { width: 1100, height: 1000 },
      serviceWorkers: "block",
      ...options,
    });
    context.setDefaultTimeout(60_000);
    const page = await context.newPage();
    page.on("pageerror", (error) => errors.push(error.message));
    page.on("console", (line) => /Content Security Policy|panicked/.test(line.text()) && errors.push(line.text()));
    await before?.(page);
    await page.goto(address);
    await page.locator("#loading").waitFor({ state: "hidden" });
    return page;
  }

  /** Closes every page, none of which may have reported an error. */
  async function tidy() {
    await Promise.all(browser.contexts().map((context) => context.close()));
    assert.deepEqual(errors.splice(0), []);
  }

  async function close() {
    await browser.close();
    server.close().closeAllConnections();
    rmSync(folder, { recursive: true });
  }

  return { url, server, errors, visit, tidy, close, scratch: (name) => join(folder, name) };
}

/** Draws with the mouse. Points are from 0 to 1 across the pad. */
export async function draw(page, strokes) {
  await page.getByTestId("canvas").scrollIntoViewIfNeeded();
  const box = await page.getByTestId("canvas").boundingBox();
  for (const stroke of strokes) {
    for (const [index, [x, y]] of stroke.entries()) {
      await page.mouse.move(box.x + x * box.width, box.y + y * box.height, { steps: index ? 4 : 1 });
      if (index === 0) await page.mouse.down();
    }
    await page.mouse.up();
  }
}

export async function prove(page) {
  await page.getByTestId("prove").click();
  await page.getByTestId("link").waitFor();
  return page.getByTestId("link").getAttribute("href");
}

export const text = (page, id) => page.locator(`#${id}`).textContent();
export const href = (page, id) => page.locator(`#${id}`).getAttribute("href");
export const pixels = (page, id) => page.locator(`#${id}`).evaluate((canvas) => canvas.toDataURL());
export const press = (page, name) => page.getByRole("button", { name }).first().click();

/** Presses a button, and saves the file that it gives in the site's scratch folder. */
export async function download(site, page, button) {
  const [file] = await Promise.all([page.waitForEvent("download"), press(page, button)]);
  await file.saveAs(site.scratch(file.suggestedFilename()));
  return site.scratch(file.suggestedFilename());
}

/** Drops or pastes files, or some text, on the page. */
export function give(page, how, { paths = [], words = "" }) {
  const files = paths.map((path) => ({ name: basename(path), bytes: [...readFileSync(path)] }));
  return page.evaluate(
    ([how, files, words]) => {
      const data = new DataTransfer();
      if (words) data.setData("text/plain", words);
      for (const { name, bytes } of files) {
        data.items.add(new File([new Uint8Array(bytes)], name, { type: name.endsWith(".png") ? "image/png" : "" }));
      }
      const isDrop = how === "drop";
      dispatchEvent(
        isDrop ? new DragEvent(how, { dataTransfer: data }) : new ClipboardEvent(how, { clipboardData: data }),
      );
    },
    [how, files, words],
  );
}

/** For `visit`: keeps the prover from starting, and so every job waiting, until `release`. */
export function heldProver() {
  let release;
  const released = new Promise((resolve) => (release = resolve));
  const hold = (route) => released.then(() => route.continue());
  return { before: (page) => page.context().route("**/prover*_bg.wasm", hold), release };
}

export async function verdict(page) {
  const element = page.locator("[data-testid=verdict][data-state]");
  await element.waitFor();
  const [state, cause] = await Promise.all(["data-state", "data-cause"].map((name) => element.getAttribute(name)));
  return { state, cause, text: await element.innerText() };
}

/** Runs the native binary, and gives its exit status with the JSON that it printed. */
export function zkwnn(...args) {
  const { status, stdout, error } = spawnSync(process.env.ZKWNN ?? "target/debug/zkwnn", [...args, "--json"]);
  assert.ifError(error);
  return { status, ...JSON.parse(stdout) };
}

/** Runs the first commands of a page of the manual in the site's scratch folder, and gives their output. */
export function walkThrough(site, page) {
  const [, commands] = readFileSync(page, "utf8").match(/```sh\n([^]*?)```/);
  symlinkSync(resolve("examples"), site.scratch("examples"));
  const binaries = dirname(resolve(process.env.ZKWNN ?? "target/debug/zkwnn"));
  return execFileSync("sh", ["-ec", commands], {
    cwd: site.scratch("."),
    env: { ...process.env, PATH: `${binaries}:${process.env.PATH}`, ZKWNN_SITE: site.url },
    encoding: "utf8",
  });
}

/** The link with one byte of its proof changed. */
export function withByte(link, index, change) {
  const [site, payload] = link.split("#proof=");
  const bytes = Buffer.from(payload, "base64url");
  bytes[index] = change(bytes[index]);
  return `${site}#proof=${bytes.toString("base64url")}`;
}
