// What 0.1.0's page stored and exported. These fixtures are never regenerated.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, afterEach, test } from "node:test";
import { download, give, launch, press, prove, text, verdict, zkwnn } from "./harness.js";

const site = await launch();
afterEach(site.tidy);
after(site.close);

const fixture = (name) => readFileSync(`tests/fixtures/v1/${name}`, "utf8").trim();
const fragment = (link) => link.slice(link.indexOf("#"));
const exported = fixture("page-export.txt").split("\n");

function visitWithStorage(address) {
  const records = JSON.parse(fixture("page-storage.json"));
  const before = (page) => page.addInitScript((records) => Object.assign(localStorage, records), records);
  return site.visit(address, { before });
}

test("a version-1 history is listed, shown and exported as it was", async () => {
  const page = await visitWithStorage(site.url);
  assert.deepEqual(await page.locator("#history li bdi").allTextContents(), ["4", "7"]);
  await page
    .getByRole("button", { name: /^Show the proof/ })
    .last()
    .click();
  await page.getByRole("button", { name: "Reveal my drawing" }).click();
  const reveal = await page.locator("#reveal-link").getAttribute("href");
  assert.equal(zkwnn("verify", reveal).seal, zkwnn("verify", exported[0]).seal);

  const [file] = await Promise.all([
    page.waitForEvent("download"),
    page.getByRole("button", { name: "Export all" }).click(),
  ]);
  const again = readFileSync(await file.path(), "utf8");
  assert.deepEqual(again.trim().split("\n").map(fragment), exported.map(fragment));
});

test("a version-1 export restores the history", async () => {
  const page = await site.visit();
  await give(page, "drop", { paths: ["tests/fixtures/v1/page-export.txt"] });
  await page.getByText("Proofs restored: 2").waitFor();
  await page.reload();
  await page.locator("#history li").first().waitFor();
  assert.deepEqual(await page.locator("#history li bdi").allTextContents(), ["4", "7"]);
  const again = readFileSync(await download(site, page, "Export all"), "utf8");
  assert.deepEqual(again.trim().split("\n").map(fragment), exported.map(fragment));
});

test("a version-1 export verifies, and opens what was sealed", () => {
  const [sealed, unsealed] = exported.map((link) => zkwnn("verify", link, "--allow-unsealed"));
  assert.deepEqual([sealed.label, sealed.message, sealed.opened], ["7", "pinned, with spaces", true]);
  assert.deepEqual([unsealed.label, unsealed.sealed], ["4", false]);
});

test("a version-1 challenge still knows its reply", async () => {
  const page = await visitWithStorage(site.url + fragment(fixture("page-reply.link")));
  assert.match((await verdict(page)).text, /It answers your challenge/);
});

test("a released reveal link names the earlier model", async () => {
  const { state, text } = await verdict(await site.visit(site.url + fragment(fixture("builtin.link"))));
  assert.equal(state, "accepted");
  assert.match(text, /Revealed by its maker[^]*The earlier built-in model/);
});

test("a released challenge is answered with the earlier model", async () => {
  const records = Object.entries(JSON.parse(fixture("page-storage.json")));
  const [, challenge] = records.find(([key]) => key.includes("challenge"));
  const page = await site.visit(site.url + fragment(challenge));
  await page.locator("#challenge-task").waitFor();
  await press(page, await text(page, "challenge-label"));
  const asker = await visitWithStorage(await prove(page));
  assert.match((await verdict(asker)).text, /It answers your challenge/);
  await press(page, "Leave the challenge");
  assert.match(await text(page, "model-name"), /^The built-in digit model/);
});
