import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { gunzipSync } from "node:zlib";
import { launch, zkwnn } from "./harness.js";

const { DATA } = process.env;

test(
  "held-out writers are recognised at any size and place",
  { skip: !DATA && "not run: it needs DATA" },
  async (t) => {
    const site = await launch();
    t.after(site.close);
    const lines = gunzipSync(readFileSync(`${DATA}/pen-strokes/train.jsonl.gz`))
      .toString()
      .trim()
      .split("\n");
    const isHeldOut = (line) => JSON.parse(line).writer % 3 === 1;
    // The built-in model has seen all these writers, so one of its shape is trained without some.
    writeFileSync(site.scratch("seen.jsonl"), lines.filter((line) => !isHeldOut(line)).join("\n"));
    const model = site.scratch("model.wnn");
    assert.equal(
      zkwnn("train", `${DATA}/mnist`, site.scratch("seen.jsonl"), "-o", model, "--recipe", "digits-quick").status,
      0,
    );

    const page = await site.visit();
    await page.locator("#model-file").setInputFiles(model);
    await page.locator("#model-name").getByText("Your own model").waitFor();
    const drawings = lines
      .filter(isHeldOut)
      .filter((_, index) => index % 12 === 0)
      .map((line) => JSON.parse(line));
    const correct = await page.evaluate((drawings) => {
      const canvas = document.getElementById("canvas");
      const box = canvas.getBoundingClientRect();
      let seed = 1;
      const random = () => (seed = (seed * 48271) % 2147483647) / 2147483647;
      return drawings.filter(({ label, strokes }) => {
        const [xs, ys] = [0, 1].map((axis) => strokes.flat().map((point) => point[axis]));
        const [left, top] = [Math.min(...xs), Math.min(...ys)];
        const size = (0.12 + 0.85 * random()) * box.width;
        const scale = size / Math.max(Math.max(...xs) - left, Math.max(...ys) - top);
        const [x0, y0] = [box.x, box.y].map((edge) => edge + random() * (box.width - size));
        const send = (type, [x, y]) =>
          canvas.dispatchEvent(
            new PointerEvent(type, { clientX: x0 + (x - left) * scale, clientY: y0 + (y - top) * scale }),
          );
        document.getElementById("clear").click();
        for (const stroke of strokes) {
          stroke.forEach((point, index) => send(index ? "pointermove" : "pointerdown", point));
          send("pointerup", stroke.at(-1));
        }
        return document.getElementById("prediction").textContent === String(label);
      }).length;
    }, drawings);
    console.log(`${correct} of ${drawings.length} drawings recognised`);
    assert.ok(correct / drawings.length >= 0.96);
  },
);
