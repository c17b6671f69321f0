// What is no digit, and cropping an upload until it is one.

import assert from "node:assert/strict";
import { after, afterEach, test } from "node:test";
import { FOUR, SEVEN, draw, launch, press, prove, zkwnn } from "./harness.js";

const site = await launch();
afterEach(site.tidy);
after(site.close);

/** A wide PNG of a 4 beside a 7. */
async function twoDigits(page) {
  const address = await page.evaluate(
    (digits) => {
      const canvas = Object.assign(document.createElement("canvas"), { width: 600, height: 400 });
      const pen = Object.assign(canvas.getContext("2d"), { lineWidth: 12 });
      for (const [place, strokes] of digits.entries()) {
        for (const stroke of strokes) {
          pen.beginPath();
          for (const [x, y] of stroke) pen.lineTo(60 + 180 * place + 300 * x, 50 + 300 * y);
          pen.stroke();
        }
      }
      return canvas.toDataURL();
    },
    [FOUR, SEVEN],
  );
  return { name: "47.png", mimeType: "image/png", buffer: Buffer.from(address.split(",")[1], "base64") };
}

test("two digits are not offered for proof, until one is cropped out", async () => {
  const page = await site.visit();
  await page.getByLabel("Upload a picture", { exact: true }).setInputFiles(await twoDigits(page));
  await page.getByText("That does not look like a digit").waitFor();
  assert.ok(await page.getByTestId("prove").isDisabled());

  for (const [digit, from, to] of [
    ["4", 0.1, 0.5],
    ["7", 0.9, 0.5],
  ]) {
    await press(page, "Crop");
    await page.getByText("Drag a box").waitFor();
    await draw(page, [
      [
        [from, 0.2],
        [to, 0.8],
      ],
    ]);
    await page.getByTestId("prediction").getByText(digit).waitFor();
  }
  assert.equal(zkwnn("verify", await prove(page)).label, "7");
});

test("the keyboard alone crops, and its box stays on the pad", async () => {
  const page = await site.visit();
  await page.getByLabel("Upload a picture", { exact: true }).setInputFiles(await twoDigits(page));
  await page.getByText("That does not look like a digit").waitFor();

  for (const [digit, sideways] of [
    ["4", "ArrowLeft"],
    ["7", "ArrowRight"],
  ]) {
    await page.getByRole("button", { name: "Crop", exact: true }).press("Enter");
    await page.getByText("Drag a box").waitFor();
    const presses = [sideways, "ArrowUp", "Shift+ArrowDown"].flatMap((key) => Array(12).fill(key));
    for (const key of [...presses, "Enter"]) await page.keyboard.press(key);
    await page.getByTestId("prediction").getByText(digit).waitFor();
  }
});
