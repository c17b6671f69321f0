import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, afterEach, test } from "node:test";
import {
  download,
  draw,
  FOUR,
  give,
  heldProver,
  href,
  launch,
  pixels,
  press,
  prove,
  SEVEN,
  text,
  verdict,
  zkwnn,
} from "./harness.js";

const site = await launch({ webgpu: true });
afterEach(site.tidy);
after(site.close);

for (const backend of ["cpu", "gpu"]) {
  test(`a drawing proved on ${backend} verifies in a fresh context and with the CLI`, async () => {
    const page = await site.visit(`${site.url}?backend=${backend}`);
    await draw(page, SEVEN);
    assert.equal(await page.getByTestId("prediction").textContent(), "7");
    await page.getByLabel("Message (optional").fill("for Ada");
    const link = await prove(page);
    assert.equal(await page.locator("#status").getAttribute("data-backend"), backend);
    assert.match(await text(page, `time-${backend}`), /^\d+ ms$/);
    assert.match(await text(page, "status"), backend === "cpu" ? /with \d threads/ : /WebGPU/);

    const other = await site.visit(link);
    assert.equal((await verdict(other)).state, "accepted");
    assert.deepEqual([await text(other, "fact-label"), await text(other, "fact-message")], ["7", "for Ada"]);
    assert.equal(zkwnn("verify", link, "--class", "7", "--message", "for Ada").status, 0);
  });
}

test("the heat map is the same on WebGPU as on the CPU", async () => {
  const maps = [];
  for (const backend of ["cpu", "gpu"]) {
    const page = await site.visit(`${site.url}?backend=${backend}`);
    const blank = await pixels(page, "heat");
    await page.locator("#example-3").click();
    await page.locator(`#heat[data-backend=${backend}]`).waitFor();
    maps.push(await pixels(page, "heat"));
    assert.notEqual(maps.at(-1), blank);
  }
  assert.equal(maps[0], maps[1]);
});

test("examples, small and corner drawings are recognised; undo and clear work", async () => {
  const page = await site.visit();
  const prediction = () => page.getByTestId("prediction").textContent();
  for (const digit of "2347") {
    await page.locator(`#example-${digit}`).click();
    assert.equal(await prediction(), digit);
  }
  for (const [scale, shift] of [
    [0.15, 0],
    [0.2, 0.8],
    [1.45, -0.26],
  ]) {
    await page.getByTestId("clear").click();
    await draw(
      page,
      FOUR.map((stroke) => stroke.map((point) => point.map((at) => at * scale + shift))),
    );
    assert.equal(await prediction(), "4");
  }
  await page.getByRole("button", { name: "Undo" }).click();
  assert.notEqual(await prediction(), "");
  await page.getByRole("button", { name: "Undo" }).click();
  assert.equal(await prediction(), "");
  assert.ok(await page.getByTestId("prove").isDisabled());
  await page.getByRole("button", { name: "Undo" }).click();
  assert.equal(await prediction(), "4");
});

test("a finger draws, and does not scroll the page", async () => {
  const page = await site.visit(site.url, { hasTouch: true, isMobile: true, viewport: { width: 390, height: 700 } });
  const [box, session] = [await page.getByTestId("canvas").boundingBox(), await page.context().newCDPSession(page)];
  // Drawn from the bottom up, which is the way that would scroll.
  for (const [index, [x, y]] of SEVEN[0].toReversed().entries()) {
    const touchPoints = [{ x: box.x + x * box.width, y: box.y + y * box.height }];
    await session.send("Input.dispatchTouchEvent", { type: index ? "touchMove" : "touchStart", touchPoints });
  }
  await session.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  await page.getByTestId("prediction").getByText("7").waitFor();
  assert.deepEqual(await page.evaluate(() => [scrollY, document.documentElement.scrollWidth]), [0, 390]);
});

test("a picture can be uploaded, dropped or pasted, and a bad one is explained", async () => {
  const picture = readFileSync("tests/fixtures/seven.png");
  const page = await site.visit();
  assert.match(await page.locator("#picture-file").getAttribute("accept"), /^image\/png,image\/jpeg,/);
  const seven = () => page.getByTestId("prediction").getByText("7").waitFor();
  await page.locator("#picture-file").setInputFiles("tests/fixtures/seven.png");
  await seven();
  for (const type of ["drop", "paste"]) {
    await page.getByTestId("clear").click();
    await give(page, type, { paths: ["tests/fixtures/seven.png"] });
    await seven();
  }
  await page
    .locator("#picture-file")
    .setInputFiles({ name: "cut.png", mimeType: "image/png", buffer: picture.subarray(0, 60) });
  await page.getByRole("alert").getByText("cut short").waitFor();
});

test("a reveal link shows the drawing under the same seal, and files verify with the CLI", async () => {
  const page = await site.visit();
  await draw(page, SEVEN);
  await page.getByLabel("Reveal scores").check();
  const link = await prove(page);
  await page.getByRole("button", { name: "Reveal my drawing" }).click();
  const [plain, revealed] = [
    await site.visit(link),
    await site.visit(await page.locator("#reveal-link").getAttribute("href")),
  ];
  for (const each of [plain, revealed]) {
    assert.equal((await verdict(each)).state, "accepted");
    assert.equal(await text(each, "fact-seal"), await text(page, "result-seal"));
    assert.match(await text(each, "fact-scores"), /^0: \d+, 1: \d+/);
  }
  assert.ok(await plain.locator("#opened").isHidden());
  assert.equal(await pixels(revealed, "opened-picture"), await pixels(page, "seen"));
  const checked = zkwnn(
    "verify",
    await download(site, page, "Download proof"),
    "--opening",
    await download(site, page, "Download opening"),
  );
  assert.deepEqual([checked.status, checked.opened], [0, true]);
});

test("a proof can be copied, and shared as a file", async () => {
  const canShare = () =>
    Object.assign(navigator, { canShare: () => true, share: async (data) => (window.shared = data) });
  const page = await site.visit(site.url, {
    permissions: ["clipboard-read", "clipboard-write"],
    before: (page) => page.addInitScript(canShare),
  });
  await draw(page, SEVEN);
  const link = await prove(page);
  await page.getByRole("button", { name: "Copy link" }).click();
  await page.getByText("Link copied").waitFor();
  assert.equal(await page.evaluate(() => navigator.clipboard.readText()), link);
  await page.getByText("Link copied").waitFor({ state: "detached" });
  await page.getByRole("button", { name: "Share as a file" }).click();
  assert.equal(await page.evaluate(() => window.shared.files[0].text()), link);
});

test("a proof that the form has overtaken is not offered, and leaves the typing alone", async () => {
  const prover = heldProver();
  const page = await site.visit(site.url, { before: prover.before });
  await page.locator("#example-7").click();
  await page.getByLabel("Reveal scores").check();
  await page.getByTestId("prove").click();
  await page.getByLabel("Reveal scores").uncheck();
  await page.getByLabel("Message (optional").pressSequentially("for A");
  prover.release();
  await page.locator("#status").getByText("earlier proof").waitFor();
  assert.ok(await page.getByTestId("link").isHidden());

  await page.keyboard.type("da\n");
  await page.getByTestId("link").waitFor();
  const { message, scores } = zkwnn("verify", await href(page, "link"));
  assert.deepEqual([message, scores ?? null], ["for Ada", null]);
  assert.equal(await page.evaluate(() => document.activeElement.id), "message");
});

test("a slow picture shows that it is coming, and does not replace a newer drawing", async () => {
  const prover = heldProver();
  const page = await site.visit(site.url, { before: prover.before });
  await page.locator("#picture-file").setInputFiles("tests/fixtures/seven.png");
  await page.getByText("Reading the file").waitFor();
  await page.locator("#example-2").click();
  prover.release();
  await page.locator("#heat[data-backend]").waitFor();
  assert.equal(await text(page, "prediction"), "2");
});

test("a double click proves once, and after Cancel the heat map is the pad's", async () => {
  const prover = heldProver();
  const page = await site.visit(site.url, { before: prover.before });
  await page.locator("#example-7").click();
  await page.getByTestId("prove").dblclick();
  assert.ok(await page.locator("#busy").isVisible());
  await page.locator("#example-3").click();
  await press(page, "Cancel");
  prover.release();

  const other = await site.visit();
  await other.locator("#example-3").click();
  for (const each of [page, other]) await each.locator("#heat[data-backend]").waitFor();
  assert.equal(await pixels(page, "heat"), await pixels(other, "heat"));
});

test("a proof can be cancelled, and the next one works", async () => {
  const page = await site.visit();
  await draw(page, SEVEN);
  await page.getByText("Options for experts").click();
  await page.getByLabel("Square-root tables").check();
  await page.getByTestId("prove").click();
  await page.getByLabel("Square-root tables").uncheck();
  await page.getByRole("button", { name: "Cancel" }).click();
  assert.ok(await page.locator("#busy").isHidden());
  assert.equal(await page.locator("#history li").count(), 0);
  assert.equal(zkwnn("verify", await prove(page)).status, 0);
});

test("a lost GPU falls back to the CPU", async () => {
  const losable = `const request = GPUAdapter.prototype.requestDevice; self.devices = [];
    GPUAdapter.prototype.requestDevice = async function (...all) { devices.push(await request.apply(this, all)); return devices.at(-1); };`;
  const before = (page) =>
    page.context().route("**/worker.js", async (route) => {
      const response = await route.fetch();
      await route.fulfill({ response, body: losable + (await response.text()) });
    });
  const page = await site.visit(`${site.url}?backend=gpu`, { before });
  await page.locator("#example-7").click();
  await page.locator("#heat[data-backend=gpu]").waitFor();
  await page.workers()[0].evaluate(() => self.devices.forEach((device) => device.destroy()));
  assert.equal(zkwnn("verify", await prove(page)).status, 0);
  assert.match(await text(page, "status"), /on the CPU.*the GPU failed/);
  await page.locator("#example-2").click();
  await page.locator("#heat[data-backend=cpu]").waitFor();
});

test("wasm memory is flat over 100 proofs", async () => {
  const page = await site.visit(`${site.url}?backend=cpu`);
  await draw(page, SEVEN);
  const memory = () =>
    page.workers()[0].evaluate(async () => {
      const binary = await import(new URL("prover-threads.js", location.href));
      return (await binary.default()).memory.buffer.byteLength;
    });
  const sizes = [];
  for (let count = 1; count <= 100; count++) {
    await page.evaluate(() => document.getElementById("prove").click());
    await page.waitForFunction((count) => localStorage.length === count, count);
    if (count === 20 || count === 100) sizes.push(await memory());
  }
  // Threads may interleave so as to reach a new peak, but a leak would add far more.
  assert.ok(sizes[1] <= 1.1 * sizes[0], `${sizes}`);
});
