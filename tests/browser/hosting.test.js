// The site on a plain static host: a sub-path, no isolation, and no WebGPU adapter.

import assert from "node:assert/strict";
import { copyFileSync, cpSync, readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { after, afterEach, test } from "node:test";
import axe from "axe-core";
import { draw, launch, prove, SEVEN, text, verdict, zkwnn } from "./harness.js";

const site = await launch({ prefix: "/some/path/", isolated: false });
afterEach(site.tidy);
after(site.close);

test("it proves with one thread and no adapter, and asks nobody for anything but its files", async () => {
  const requests = [];
  const before = (page) =>
    page.context().on("request", (request) => requests.push(`${request.method()} ${request.url()}`));
  const page = await site.visit(`${site.url}?backend=gpu`, { before });
  await draw(page, SEVEN);
  const link = await prove(page);
  assert.match(await page.locator("#status").textContent(), /with one thread.*no WebGPU adapter/);
  assert.ok(await page.locator("#busy").isHidden());
  await page.goto(link);
  assert.equal((await verdict(page)).state, "accepted");
  const ownFile = new RegExp(`^GET ${site.url}(\\?backend=gpu|model.wnn|issuers.txt|app-\\w+/[\\w.-]+)?$`);
  assert.deepEqual(
    requests.filter((request) => !ownFile.test(request)),
    [],
  );
});

test("refused shared memory falls back to one thread", async (t) => {
  const isolated = await launch();
  t.after(isolated.close);
  const refuse = `WebAssembly.Memory = function () { throw new RangeError("out of memory"); };`;
  const before = (page) =>
    page.context().route("**/worker.js", async (route) => {
      const response = await route.fetch();
      await route.fulfill({ response, body: refuse + (await response.text()) });
    });
  const page = await isolated.visit(isolated.url, { before });
  await draw(page, SEVEN);
  assert.equal(zkwnn("verify", await prove(page)).status, 0);
  assert.ok(await page.evaluate(() => crossOriginIsolated));
  assert.match(await page.locator("#status").textContent(), /with one thread/);
});

test("a prover that cannot load leaves no spinner turning", async () => {
  const page = await site.visit(site.url, {
    before: (page) => page.context().route("**/prover_bg.wasm", (route) => route.abort()),
  });
  await draw(page, SEVEN);
  await page.getByTestId("prove").click();
  await page.locator("#status").getByText("No proof").waitFor();
  assert.ok(await page.locator("#busy").isHidden());
  assert.ok(site.errors.splice(0).every((error) => /fetch/i.test(error)));
});

test("it works offline after one visit, and an update mixes no files", async (t) => {
  const folder = site.scratch("site");
  cpSync("dist", folder, { recursive: true });
  const host = await launch({ folder, prefix: "/app/", isolated: false });
  t.after(host.close);
  const page = await host.visit(host.url, { serviceWorkers: "allow" });
  await page.waitForFunction(() => navigator.serviceWorker.controller);

  // A new build is deployed while this tab is open, and the old one's files are gone.
  const old = readdirSync(folder).find((name) => name.startsWith("app-"));
  renameSync(`${folder}/${old}`, `${folder}/app-new`);
  for (const name of ["index.html", "service-worker.js"]) {
    writeFileSync(`${folder}/${name}`, readFileSync(`${folder}/${name}`, "utf8").replaceAll(old, "app-new"));
  }
  const builds = () => [...new Set(page.workers().map((worker) => worker.url().match(/app-\w+/)[0]))];
  await draw(page, SEVEN);
  const link = await prove(page);
  await page.goto(link);
  assert.deepEqual([(await verdict(page)).state, builds()], ["accepted", [old]]);
  await page.reload();
  assert.deepEqual([(await verdict(page)).state, builds()], ["accepted", ["app-new"]]);

  host.server.close().closeAllConnections();
  await page.goto("about:blank");
  await page.goto(`${host.url}?backend=cpu`);
  await page.locator("#loading").waitFor({ state: "hidden" });
  await draw(page, SEVEN);
  await page.goto(await prove(page));
  assert.deepEqual([(await verdict(page)).state, builds().length], ["accepted", 1]);
});

test("the service worker brings threads to the next visit, and outlasts a host in trouble", async (t) => {
  const host = await launch({ isolated: false });
  t.after(host.close);
  let visits = 0;
  const before = (page) => page.on("load", () => visits++);
  const page = await host.visit(host.url, { serviceWorkers: "allow", before });
  await page.waitForFunction(() => navigator.serviceWorker.controller);
  assert.deepEqual([visits, await page.evaluate(() => crossOriginIsolated)], [1, false]);

  for (const isInTrouble of [false, true]) {
    if (isInTrouble) host.server.removeAllListeners("request").on("request", (_, reply) => reply.writeHead(503).end());
    await page.reload();
    await page.locator("#example-7").click();
    await prove(page);
    assert.match(await text(page, "status"), /with \d threads/);
  }
  await host.tidy();
});

test("a host's model.wnn is the default, offline too, and the built-in model stays known", async (t) => {
  const folder = site.scratch("with-model");
  cpSync("dist", folder, { recursive: true });
  copyFileSync("tests/fixtures/v1/bloom.wnn", `${folder}/model.wnn`);
  const host = await launch({ folder, prefix: "/app/" });
  t.after(host.close);
  const page = await host.visit(host.url, { serviceWorkers: "allow" });
  await page.locator("#model-name").getByText("This site's own model").waitFor();
  await draw(page, SEVEN);
  const link = await prove(page);
  assert.ok(await page.locator("#result-needs-model").isHidden());
  assert.match((await verdict(await host.visit(link))).text, /is valid[^]*This site's own model/);

  await page.waitForFunction(() => navigator.serviceWorker.controller);
  const builtIn = readFileSync("tests/fixtures/v2/digits.link", "utf8").split("#")[1];
  const neverAnswer = (page) => page.context().route("**/model.wnn", () => {});
  const other = await host.visit(`${host.url}#${builtIn}`, { before: neverAnswer });
  assert.match((await verdict(other)).text, /is valid[^]*The built-in digit model/);

  host.server.close().closeAllConnections();
  await page.reload();
  await page.locator("#model-name").getByText("This site's own model").waitFor();
  await host.tidy();
});

for (const [colorScheme, width] of [
  ["light", 1100],
  ["dark", 360],
]) {
  test(`the keyboard alone proves, and axe-core finds nothing (${colorScheme}, ${width} px)`, async () => {
    const page = await site.visit(site.url, { colorScheme, viewport: { width, height: 800 } });
    const audit = async () => {
      await page.evaluate(() => document.querySelectorAll("details").forEach((details) => (details.open = true)));
      const { violations } = await page.evaluate(`${axe.source}; axe.run({ preload: false })`);
      assert.deepEqual(
        violations.map(({ id, nodes }) => `${id}: ${nodes.map((node) => node.target)}`),
        [],
      );
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), width);
    };
    const press = async (id) => {
      for (let tabs = 0; (await page.evaluate(() => document.activeElement.id)) !== id; tabs++) {
        assert.ok(tabs < 40, `Tab does not reach ${id}`);
        await page.keyboard.press("Tab");
      }
      await page.keyboard.press("Enter");
    };
    await audit();
    await press("example-4");
    await press("prove");
    await page.getByTestId("link").waitFor();
    await press("reveal");
    await audit();
    const link = await page.locator("#reveal-link").getAttribute("href");
    for (const [address, state] of [
      [link, "accepted"],
      [link.slice(0, 900), "rejected"],
    ]) {
      await page.goto(address);
      await page.locator(`[data-state=${state}]`).waitFor();
      await audit();
    }
  });
}
