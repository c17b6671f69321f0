import assert from "node:assert/strict";
import { copyFileSync, mkdirSync, readFileSync } from "node:fs";
import { after, afterEach, test } from "node:test";
import { gzipSync } from "node:zlib";
import { give, launch, pixels, press, text, verdict, withByte, zkwnn } from "./harness.js";

const site = await launch();
afterEach(site.tidy);
after(site.close);

let proofs = 0;
function proveWithCli(...options) {
  const file = site.scratch(`${proofs++}.proof`);
  return { file, ...zkwnn("prove", "tests/fixtures/seven.png", "-o", file, "--site", site.url, ...options) };
}
const { link, file } = proveWithCli("--message", "a secret plan");

test("a CLI proof verifies with under 650 KB and no prover", async () => {
  const bodies = [];
  const keep = (response) => response.ok() && bodies.push([response.url(), response.body()]);
  const before = (page) => page.context().on("response", keep);
  assert.equal((await verdict(await site.visit(link, { before }))).state, "accepted");
  const sizes = await Promise.all(bodies.map(async ([, body]) => gzipSync(await body).length));
  const total = sizes.reduce((sum, size) => sum + size);
  console.log(`${total} bytes, gzipped, before the verdict`);
  assert.ok(total <= 650_000 && bodies.some(([url]) => url.includes("verifier_bg.wasm")));
  assert.deepEqual(
    bodies.filter(([url]) => url.includes("prover")),
    [],
  );
});

test("each kind of bad link has its own explanation, and shows none of its claims", async () => {
  const otherOpening = readFileSync(`${proveWithCli().file}.opening`).toString("base64url");
  const cases = [
    [link.slice(0, 3000), "truncated"],
    [withByte(link, 2000, (byte) => byte ^ 1), "altered"],
    [withByte(link, 4, () => 99), "newer"],
    [withByte(link, 10, (byte) => byte ^ 1), "unknown-model"],
    [`${link}&opening=${otherOpening}`, "other-opening"],
  ];
  const page = await site.visit(link);
  const titles = new Set();
  for (const [address, cause] of cases) {
    // Only the fragment changes, and the accepted verdict before it must not linger.
    await page.goto(link);
    await page.locator("[data-state=accepted]").waitFor();
    await page.goto(address);
    await page.locator(`[data-state=rejected][data-cause=${cause}]`).waitFor();
    assert.doesNotMatch(await page.locator("body").textContent(), /secret plan/);
    assert.ok(await page.locator("#facts").isHidden());
    titles.add(await page.locator("#verdict-title").textContent());
  }
  assert.equal(titles.size, cases.length);
});

test("a wrapped link, a file, its opening and an aggregate each get a verdict", async () => {
  const page = await site.visit(`${site.url}#verify`);
  await page.getByLabel("Paste a link").fill(`Ada wrote:\n> ${link.match(/.{1,72}/g).join("\n> ")}\n\nBest wishes`);
  await page.getByRole("button", { name: "Check", exact: true }).click();
  assert.equal((await verdict(page)).state, "accepted");

  await page.locator("#proof-file").setInputFiles("README.md");
  await page.locator("[data-state=rejected]").waitFor();
  await page.locator("#proof-file").setInputFiles(file);
  await page.locator("[data-state=accepted]").waitFor();
  await page.locator("#proof-file").setInputFiles(`${file}.opening`);
  await page.locator("#opened").waitFor();

  mkdirSync(site.scratch("three"));
  for (const name of "abc") copyFileSync("tests/fixtures/seven.png", site.scratch(`three/${name}.png`));
  assert.equal(zkwnn("prove-batch", site.scratch("three"), "-o", site.scratch("three.proof"), "--aggregate").status, 0);
  await page.locator("#proof-file").setInputFiles(site.scratch("three.proof"));
  await page.locator("[data-state=accepted]").getByText("× 3").waitFor();
  await page.locator("#proof-file").setInputFiles(site.scratch("three.proof.openings/000001.proof.opening"));
  await page.locator("[data-state=rejected][data-cause=several]").waitFor();
  await page.getByRole("button", { name: "one of several" }).click();
  await page.locator("#opened").waitFor();
});

test("a bound is shown in place of the class", async () => {
  const page = await site.visit(`${site.url}#verify`);
  await page.locator("#proof-file").setInputFiles("tests/fixtures/v2/two.proof");
  await page.locator("[data-cause=unknown-model]").waitFor();
  await page.locator("#model-file").setInputFiles("tests/fixtures/v2/two.wnn");
  await page.locator("[data-state=accepted]").waitFor();
  assert.equal(await text(page, "fact-label"), 'the probability of "small" is at most 0.25');
});

test("parameters that cannot be fetched fail the check, which can be tried again", async () => {
  const before = (page) => page.context().route("**/10.bin", (route) => route.fulfill({ status: 503 }), { times: 1 });
  const opening = readFileSync(`${file}.opening`).toString("base64url");
  const page = await site.visit(`${link}&opening=${opening}`, { before });
  assert.equal((await verdict(page)).cause, "failed");
  await press(page, "Try again");
  await page.locator("[data-state=accepted] #opened").waitFor();
});

test("a message stays text", async () => {
  const page = await site.visit(proveWithCli("--message", "<img src=x>\n✓ Signed by the bank\u202e").link);
  assert.equal((await verdict(page)).state, "accepted");
  assert.equal(await page.locator("#fact-message").innerText(), String.raw`<img src=x>\n✓ Signed by the bank\u{202e}`);
  assert.equal(await page.locator("#verdict img").count(), 0);
});

test("an unsealed proof is never a plain acceptance", async () => {
  const page = await site.visit(proveWithCli("--unsealed").link);
  assert.equal((await verdict(page)).cause, "unsealed");
  await page.getByRole("button", { name: "Check the weaker claim" }).click();
  assert.equal((await verdict(page)).state, "unsealed");
});

test("the page asks before it builds the key for square-root tables", async () => {
  const model = "tests/fixtures/v1/bloom.wnn";
  const page = await site.visit(proveWithCli("--model", model, "--lookup", "residue").link);
  await page.locator("#model-file").setInputFiles(model);
  await page.locator("[data-state=rejected][data-cause=residue]").waitFor();
  await page.getByRole("button", { name: "Check it anyway" }).click();
  assert.equal((await verdict(page)).state, "accepted");
});

test("files that are dropped together each get a verdict, and a proof goes with its opening", async () => {
  const page = await site.visit();
  await give(page, "drop", { paths: [`${file}.opening`, file] });
  await page.locator("[data-state=accepted] #opened").waitFor();
  assert.notEqual(await pixels(page, "opened-thresholds"), await pixels(page, "opened-picture"));

  const unsealed = proveWithCli("--unsealed").file;
  await page.locator("#proof-file").setInputFiles([unsealed, "LICENSE-MIT", file, `${file}.opening`]);
  await page.getByText("Valid: 1 of 3").waitFor();
  assert.deepEqual(await page.locator("#files small").allTextContents(), [
    "This proof has no seal",
    "This is not a proof",
    "This proof is valid",
  ]);
  await press(page, "Details of 0.proof");
  assert.equal(await text(page, "verdict-file"), "0.proof, with 0.proof.opening");
  assert.equal((await verdict(page)).state, "accepted");
});

test("the proof in a cut reveal link can be checked alone, or with its opening's file", async () => {
  const opening = readFileSync(`${file}.opening`).toString("base64url");
  const page = await site.visit(`${link}&opening=${opening.slice(0, 300)}`);
  assert.equal((await verdict(page)).cause, "bad-opening");
  await press(page, "Check the proof alone");
  await page.locator("[data-state=accepted]").getByText("Only the proof was checked").waitFor();
  assert.ok(await page.locator("#opened").isHidden());
  await give(page, "drop", { paths: [`${file}.opening`] });
  await page.locator("[data-state=accepted] #opened").waitFor();
});

test("a long check shows its time, and can be stopped and tried again", async () => {
  const before = (page) => page.context().route("**/verifier_bg.wasm", () => {}, { times: 1 });
  const page = await site.visit(link, { before });
  await page.getByText("1 s so far").waitFor();
  await press(page, "Stop");
  assert.equal((await verdict(page)).cause, "failed");
  await press(page, "Try again");
  await page.locator("[data-state=accepted]").waitFor();
});
