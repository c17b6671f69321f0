// What the browser keeps from one visit to the next: proofs and models.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, afterEach, test } from "node:test";
import { download, draw, href, launch, press, prove, SEVEN, text, verdict, zkwnn } from "./harness.js";

const site = await launch();
afterEach(site.tidy);
after(site.close);

const MODEL = "tests/fixtures/v1/bloom.wnn";
const last = (page, name) => page.getByRole("button", { name }).last().click();
const agree = (page) => page.on("dialog", (dialog) => dialog.accept());

async function proveWith(page, message) {
  await page.locator("#example-7").click();
  await page.getByLabel("Message (optional").fill(message);
  return prove(page);
}

test("past proofs survive a reload, open in their own rows, and can be deleted", async () => {
  const countAsking = () => (navigator.storage.persist = async () => (window.asked = true));
  const page = await site.visit(site.url, { before: (page) => agree(page).addInitScript(countAsking) });
  const links = [await proveWith(page, "first"), await proveWith(page, "second")];
  assert.ok(await page.evaluate(() => window.asked));
  await page.reload();
  await last(page, /^Show the proof/);
  assert.equal(await page.locator("#history li:last-child #link").getAttribute("href"), links[0]);
  assert.equal(await text(page, "result-message"), "first");

  await last(page, /^Delete the proof/);
  assert.equal(await page.locator("#history li").count(), 1);
  assert.ok(await page.getByTestId("link").isHidden());
  assert.equal(await page.evaluate(() => document.activeElement.id), "history-heading");
  await press(page, /^Show the proof/);
  await page.getByRole("link", { name: "Check a proof" }).click();
  await page.getByTestId("link").waitFor({ state: "hidden" });
  await page.getByRole("link", { name: "Draw" }).click();
  await page.getByTestId("link").waitFor();
  assert.equal(await href(page, "link"), links[1]);
  await press(page, "Delete all");
  assert.equal(await page.evaluate(() => localStorage.length), 0);
});

test("an export restores the history on another device", async () => {
  const page = await site.visit();
  const links = [await proveWith(page, "first"), await proveWith(page, "second")];
  const exported = await download(site, page, "Export all");
  assert.ok(zkwnn("verify", readFileSync(exported, "utf8").split("\n")[1]).opened);

  const other = await site.visit();
  for (const report of ["Proofs restored: 2.", "Here already: 2."]) {
    await other.getByLabel("Restore from a file").setInputFiles(exported);
    await other.getByText(report).waitFor();
  }
  await last(other, /^Show the proof/);
  assert.equal(await href(other, "link"), links[0]);
  await press(other, "Reveal my drawing");
  assert.ok(zkwnn("verify", await href(other, "reveal-link")).opened);
});

test("with storage full, a proof is called unkept, and is kept once there is room", async () => {
  const page = await site.visit(site.url, { before: agree });
  await proveWith(page, "an old proof, with a longer message");
  await page.evaluate(() => {
    for (let size = 1 << 23; size >= 1; size >>= 1) {
      try {
        localStorage.setItem(`filler ${size}`, "x".repeat(size));
      } catch {
        // The next, smaller piece may fit.
      }
    }
  });
  const link = await proveWith(page, "new");
  await page.getByText("could not keep this proof").waitFor();
  await last(page, /^Delete the proof/);
  assert.equal(await href(page, "link"), link);
  assert.ok(await page.locator("#result-unsaved").isHidden());
  await page.reload();
  await page.locator("#history").getByText("new").waitFor();
});

test("a visitor's own model draws and proves, is remembered, and is named as theirs", async () => {
  const page = await site.visit();
  const builtIn = await proveWith(page, "");
  await page.locator("#model-file").setInputFiles(MODEL);
  await page.locator("#model-name").getByText("Your own model").waitFor();
  await draw(page, SEVEN);
  const own = await prove(page);
  assert.equal(zkwnn("verify", own, "--model", MODEL).label, await text(page, "prediction"));
  assert.ok(await page.getByText("needs your model's file").isVisible());

  for (const [link, model] of [
    [own, /Your own model file, not a built-in one: bloom.wnn/],
    [builtIn, /The built-in digit model/],
  ]) {
    await page.goto("about:blank");
    await page.goto(link);
    assert.equal((await verdict(page)).state, "accepted");
    assert.match(await text(page, "fact-model"), model);
  }
  await press(page, "Forget bloom.wnn");
  await page.goto("about:blank");
  await page.goto(own);
  assert.equal((await verdict(page)).cause, "unknown-model");
});

test("a proof waits through wrong model files for the right one", async () => {
  const link = readFileSync("tests/fixtures/v1/bloom.link", "utf8");
  const page = await site.visit(`${site.url}#${link.split("#")[1]}`);
  assert.equal((await verdict(page)).cause, "unknown-model");
  await page.locator("#model-file").setInputFiles("LICENSE-MIT");
  await page.getByText("not a zkwnn model").waitFor();
  await page.locator("#model-file").setInputFiles("tests/fixtures/v1/ram.wnn");
  await page.getByText("about another model than that").waitFor();
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), press(page, "Choose its model file")]);
  await chooser.setFiles(MODEL);
  await page.locator("[data-state=accepted]").getByText("Your own model file").waitFor();
});

test("a table's model takes a row, and no strokes", async () => {
  const page = await site.visit();
  await page.locator("#model-file").setInputFiles("tests/fixtures/v1/many-ram.wnn");
  await page.getByLabel("column 1").waitFor();
  assert.ok((await page.getByTestId("canvas").isHidden()) && (await page.getByTestId("prove").isDisabled()));
  await page.getByLabel("Upload a row").setInputFiles("tests/fixtures/v1/many-row.csv");
  await page.goto(await prove(page));
  assert.match((await verdict(page)).text, /is valid[^]*has a row/);
});
