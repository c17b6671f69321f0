// `make bench`: every feature through every interface, cold and warm, on small and large models.

import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { prove, verify } from "../../pkg/index.js";
import { data, figure, fresh, median, Table, train, yardstick, zkwnn } from "./common.js";
import { timePage } from "./page.js";

const SEVEN = data("zero-gravity/seven.png");

/** @param {() => number} measure */
const typical = (measure, runs = 7) => median(Array.from({ length: runs }, measure));

/** @param {() => Promise<unknown>} work */
async function coldAndWarm(work) {
  const times = [];
  for (let run = 0; run < 10; run++) {
    const start = performance.now();
    await work();
    times.push(performance.now() - start);
  }
  return [times[0], median(times.slice(1))];
}

const [unit, warm] = [yardstick(), zkwnn("bench")];
const table = new Table("Built-in model", "ms", "Yardsticks");
const add = (/** @type {string} */ name, /** @type {number} */ ms) => table.add(name, ms, (ms / unit).toFixed(2));
add("The yardstick", unit);
add("The same without `asm`, as `zkwnn bench` gives it", warm.yardstick_ms);
for (const [backend, ms] of Object.entries(warm.prove_ms)) add(`Library: prove on \`${backend}\`, warm`, ms);
add("Library: verify, warm", warm.verify_ms);

const proof = fresh();
zkwnn("prove", SEVEN, "-o", proof);
add(
  "`zkwnn predict`, whole process",
  typical(() => zkwnn("predict", SEVEN).ms),
);
add(
  "`zkwnn prove`, whole process",
  typical(() => zkwnn("prove", SEVEN, "-o", fresh()).ms),
);
add(
  "`zkwnn verify`, whole process",
  typical(() => zkwnn("verify", proof).ms),
);
add(
  "`zkwnn eval`, 10,000 gzipped images",
  typical(() => zkwnn("eval", data("mnist")).ms, 3),
);
for (const count of [100, 1000]) {
  const folder = fresh();
  add(
    `\`prove-batch\` of ${figure(count)}, per proof`,
    zkwnn("prove-batch", data("mnist"), "-o", folder, "--limit", count).ms / count,
  );
  add(`\`verify\` of those ${figure(count)}, per proof`, zkwnn("verify", folder).ms / count);
}

for (const [name, work] of Object.entries({
  prove: () => prove(readFileSync(SEVEN)),
  verify: () => verify(readFileSync(proof)),
})) {
  const [cold, again] = await coldAndWarm(work);
  add(`npm package in Node: ${name}, first call`, cold);
  add(`npm package in Node: ${name}, warm`, again);
}
const python = execFileSync("python", ["scripts/bench/package.py", SEVEN], { encoding: "utf8" });
for (const [name, ms] of Object.entries(JSON.parse(python))) add(`Python: ${name}`, ms);
for (const [name, ms] of await timePage()) add(`Page: ${name}`, ms);
table.save("docs/performance.md", "interfaces");

const manyClasses = fresh();
const row = (/** @type {number} */ index) =>
  [2, 3, 5, 7, 11, 13, 17, 19].map((prime) => (index * index) % (prime + 90));
writeFileSync(manyClasses, Array.from({ length: 2000 }, (_, index) => `${row(index)},${index % 100}`).join("\n"));
const trained = (/** @type {string} */ options) => train(data("mnist"), options).model;
const models = {
  "Built-in": "builtin",
  "A tenth of its filters": trained("--recipe digits-quick --epochs 1 --filters 100"),
  "Ten times its filters": trained("--recipe digits-quick --epochs 1 --filters 10000"),
  "Ten times its classes, on a table": train(manyClasses, "--label last --epochs 1 --filters 1000").model,
  "Zero Gravity's Tiny": data("zero-gravity/tiny.hdf5"),
  "Zero Gravity's Small": data("zero-gravity/small.hdf5"),
  "Zero Gravity's Medium": data("zero-gravity/medium.hdf5"),
  Large: trained("--recipe large"),
};
const shapes = new Table(
  "Model",
  "Rows",
  "Set-up, ms",
  "Prove, ms",
  "Yardsticks",
  "Verify, ms",
  "Proof, B",
  "Inferences/s",
);
for (const [name, model] of Object.entries(models)) {
  const bench = zkwnn("bench", "--model", model, "--backend", "cpu", "--runs", 9);
  const ms = bench.prove_ms.cpu;
  shapes.add(
    name,
    bench.rows,
    bench.setup_ms,
    ms,
    ms / unit,
    bench.verify_ms,
    bench.proof_bytes,
    bench.inferences_per_second,
  );
}
shapes.save("docs/performance.md", "shapes");
