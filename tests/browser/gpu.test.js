// Stand-ins for browsers and GPUs that a software adapter in today's Chromium is not.

import assert from "node:assert/strict";
import { after, afterEach, test } from "node:test";
import { launch, prove, zkwnn } from "./harness.js";

const site = await launch({ webgpu: true });
afterEach(site.tidy);
after(site.close);

/** Opens the page with `standIn` run first in each worker, and puts a digit on the pad. */
async function visitWith(standIn, query = "") {
  const before = (page) =>
    page.context().route("**/worker.js", async (route) => {
      const response = await route.fetch();
      await route.fulfill({ response, body: `(${standIn})();\n${await response.text()}` });
    });
  const page = await site.visit(site.url + query, { before });
  await page.locator("#example-7").click();
  return page;
}

const backend = (page) => page.locator("#status").getAttribute("data-backend");
const inProver = (page, read) => page.workers()[0].evaluate(read);

test("the device opens in a browser that refuses limits it does not know", async () => {
  const page = await visitWith(() => {
    const request = GPUAdapter.prototype.requestDevice;
    GPUAdapter.prototype.requestDevice = async function (descriptor) {
      const unknown = Object.keys(descriptor?.requiredLimits ?? {}).find((name) =>
        /In(Vertex|Fragment)Stage/.test(name),
      );
      if (unknown) throw new DOMException(`The limit "${unknown}" is not recognized.`, "OperationError");
      return request.call(this, descriptor);
    };
  }, "?backend=gpu");
  await page.locator("#heat[data-backend=gpu]").waitFor();
  assert.equal(zkwnn("verify", await prove(page)).status, 0);
  assert.equal(await backend(page), "gpu");
});

test("a proof on the GPU leaves no buffer behind", async () => {
  const page = await visitWith(() => {
    self.buffers = new Set();
    const [create, destroy] = [GPUDevice.prototype.createBuffer, GPUBuffer.prototype.destroy];
    GPUDevice.prototype.createBuffer = function (descriptor) {
      const buffer = create.call(this, descriptor);
      self.buffers.add(buffer);
      return buffer;
    };
    GPUBuffer.prototype.destroy = function () {
      self.buffers.delete(this);
      destroy.call(this);
    };
  }, "?backend=gpu");
  await page.locator("#heat[data-backend=gpu]").waitFor();
  await prove(page);
  // The model's wires and votes, and the table of bases.
  assert.equal(await inProver(page, () => self.buffers.size), 3);
});

test("auto waits for no trial, even on a real GPU that never answers", async () => {
  const page = await visitWith(() => {
    Object.defineProperty(GPUAdapterInfo.prototype, "isFallbackAdapter", { get: () => false });
    let count = 0;
    self.bothTried = new Promise((resolve) => {
      GPUBuffer.prototype.mapAsync = () => new Promise(() => ++count === 2 && resolve(true));
    });
  });
  await page.locator("#heat[data-backend=cpu]").waitFor();
  await prove(page);
  assert.ok(await inProver(page, () => self.bothTried));
  await page.locator("#example-2").click();
  assert.equal(zkwnn("verify", await prove(page)).label, "2");
  assert.equal(await backend(page), "cpu");
});
