// The npm package, as someone who installs it meets it.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { copyFileSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { after, test } from "node:test";
import { launch, zkwnn } from "./harness.js";

const project = mkdtempSync(join(tmpdir(), "zkwnn-package-"));
after(() => rmSync(project, { recursive: true }));
const run = (program, ...args) => execFileSync(program, args, { cwd: project, encoding: "utf8" }).trim();
writeFileSync(join(project, "package.json"), `{ "type": "module" }`);
run("npm", "install", "--offline", `./${run("npm", "pack", "--silent", resolve("pkg"))}`);
for (const name of [
  "seven.png",
  "v1/builtin.link",
  "v1/bloom.wnn",
  "v1/bloom.key",
  "v1/ram.key",
  "v1/aggregate.proof",
  "v2/two.wnn",
  "v2/value.wnn",
])
  copyFileSync(`tests/fixtures/${name}`, join(project, name.split("/").at(-1)));

test("it predicts, proves and verifies in Node", () => {
  writeFileSync(
    join(project, "main.js"),
    `
    import assert from "node:assert/strict";
    import { readFileSync } from "node:fs";
    import { predict, prove, verify } from "zkwnn";
    const [picture, model, key] = ["seven.png", "bloom.wnn", "bloom.key"].map((name) => readFileSync(name));

    assert.equal((await predict(picture)).label, "7");
    const made = await prove(picture, { message: "from Node", reveal: "scores" });
    const opened = await verify(made.proof, { class: 7, message: "from Node", opening: made.opening });
    assert.deepEqual([opened.accepted, opened.label, opened.scores.length], [true, "7", 11]);
    assert.deepEqual((await predict(opened.input)).scores, opened.scores);
    assert.equal((await verify(made.link, { label: "1" })).accepted, false);
    assert.equal((await verify(made.proof.with(999, made.proof[999] ^ 1))).accepted, false);

    const [own] = await Promise.all([prove(picture, { model }), prove(picture)]);
    assert.deepEqual([(await verify(own.link)).accepted, (await verify(own.link, { key })).accepted], [false, true]);
    assert.ok((await prove(picture, { site: "https://someone.github.io/zkwnn/" })).link.length <= 3600);
    assert.match(opened.seal, /^[0-9a-f]{64}$/);

    const released = await verify(readFileSync("builtin.link"), { class: 7 });
    assert.ok(released.accepted && released.input && released.model !== opened.model);

    const many = (options) => verify(readFileSync("aggregate.proof"), { key: readFileSync("ram.key"), ...options });
    const counted = await Promise.all([many(), many({ count: 2 }), many({ count: 3 }), many({ count: "any" })]);
    assert.deepEqual(counted.map((verdict) => verdict.accepted), [false, false, true, true]);
    const dear = (await prove(picture, { model, lookup: "residue" })).proof;
    assert.match((await verify(dear, { model })).reason, /was not allowed/);
    assert.equal((await verify(dear, { model, lookup: "residue" })).accepted, true);
    const blank = await prove(new Uint8Array(784));
    assert.match((await verify(blank.proof, { opening: blank.opening })).reason, /blank/);

    const failures = [
      [() => verify(made.proof, { class: 11 }), /no such class/], [() => verify(made.proof, { count: 0 }), /count/],
      [() => predict(new Uint8Array(3)), /not a readable/], [() => prove({ strokes: [] }), /blank/],
      [() => predict(null), /input/], [() => verify(made.proof.slice(0, 99)), /cut short/],
      [() => prove(picture, { reveal: "all" }), /reveal/], [() => verify(made.proof, { klass: 1 }), /klass/],
    ];
    for (const [call, message] of failures) await assert.rejects(call, (error) => error instanceof Error && message.test(error.message));
    console.log(made.link);
  `,
  );
  assert.equal(zkwnn("verify", run("node", "main.js"), "--message", "from Node").status, 0);
});

test("it gives probabilities and values, and proves bounds on them", () => {
  writeFileSync(
    join(project, "bounds.js"),
    `
    import assert from "node:assert/strict";
    import { readFileSync } from "node:fs";
    import { predict, prove, verify } from "zkwnn";
    const row = "weight,height,coat\\n52.4,66.4,curly";

    let model = readFileSync("two.wnn");
    const { label, probabilities } = await predict(row, { model });
    const bound = { of: label, atLeast: probabilities[label] };
    const { link } = await prove(row, { model, ...bound });
    const verdict = await verify(link, { model, of: label, atLeast: 0.5 });
    assert.deepEqual([verdict.accepted, verdict.bound, verdict.label, verdict.scores], [true, bound, undefined, undefined]);
    const tighter = { model, of: label, atLeast: probabilities[label] + 1e-6 };
    assert.equal((await verify(link, tighter)).accepted, false);
    await assert.rejects(prove(row, tighter), /not met/);
    await assert.rejects(verify(link, { model, of: label, atLeast: NaN }), /finite/);
    console.log(link);

    model = readFileSync("value.wnn");
    const { value } = await predict(row, { model });
    assert.equal((await verify((await prove(row, { model })).proof, { model, atMost: value })).value, value);
  `,
  );
  assert.equal(zkwnn("verify", run("node", "bounds.js"), "--model", "tests/fixtures/v2/two.wnn").status, 0);
});

test("its types check", () => {
  writeFileSync(
    join(project, "typed.ts"),
    `
    import { prove, verify } from "zkwnn";
    const verdict = await verify((await prove({ strokes: [[[0, 0], [0, 9]]] })).link);
    // @ts-expect-error A verdict has no message until it is known to be accepted.
    verdict.message;
    export const text: string = verdict.accepted ? verdict.message : verdict.reason;
  `,
  );
  assert.equal(
    run(
      resolve("node_modules/.bin/tsc"),
      "--noEmit",
      "--strict",
      "--module",
      "nodenext",
      "--target",
      "es2022",
      "typed.ts",
    ),
    "",
  );
});

test("it proves and verifies in a browser, with no bundler", async (t) => {
  writeFileSync(join(project, "index.html"), "<!doctype html><title>package</title>");
  const site = await launch({ folder: project, isolated: false });
  t.after(site.close);
  const label = await (
    await site.visit()
  ).evaluate(async () => {
    const { prove, verify } = await import("./node_modules/zkwnn/index.js");
    const context = new OffscreenCanvas(90, 90).getContext("2d");
    context.fillRect(42, 10, 7, 70);
    return (await verify((await prove(context.getImageData(0, 0, 90, 90))).link)).label;
  });
  assert.equal(label, "1");
});

test("it attests, and takes only a required issuer's word", () => {
  writeFileSync(
    join(project, "attested.js"),
    `
    import assert from "node:assert/strict";
    import { readFileSync, writeFileSync } from "node:fs";
    import { attest, newIssuer, predict, prove, verify } from "zkwnn";
    const [bank, stranger] = await Promise.all([newIssuer("bank"), newIssuer()]);
    const terms = { issuer: bank.secret, subject: "Ada", expires: "2999-12-31" };
    const picture = readFileSync("seven.png");
    const credential = await attest(picture, terms);
    assert.equal((await predict(credential)).label, "7");
    const { link } = await prove(credential);

    const vouched = await verify(link, { issuer: [stranger.public, Buffer.from(bank.public)], subject: "Ada" });
    assert.deepEqual([vouched.vouched, vouched.issuerName, vouched.subject, vouched.label], [true, "bank", "Ada", "7"]);
    const untrusted = await verify(link);
    assert.deepEqual([untrusted.signed, untrusted.vouched, untrusted.subject], [true, false, undefined]);

    const old = await prove(await attest(picture, { ...terms, expires: "2020-01-01" }));
    assert.match((await verify(old.proof, { issuer: bank.public })).reason, /expired/);
    assert.match((await verify(link, { issuer: stranger.public })).reason, /another key/);
    assert.match((await verify(link, { issuer: bank.public, subject: "Bob" })).reason, /another subject/);
    assert.match((await verify(readFileSync("builtin.link"), { issuer: bank.public })).reason, /unattested/);
    for (const options of [{ issuer: [] }, { issuer: undefined }, { issuer: bank.secret }, { subject: "Ada" }])
      await assert.rejects(verify(link, options));

    writeFileSync("bank.pub", bank.public);
    console.log(link);
    `,
  );
  assert.equal(zkwnn("verify", run("node", "attested.js"), "--issuer", join(project, "bank.pub")).subject, "Ada");
});
