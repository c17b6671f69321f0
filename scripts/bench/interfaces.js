// `make bench`: every feature through every interface, cold and warm.

import { execFileSync } from "node:child_process";
import { data, fastest, figure, fresh, median, Table, yardstick, zkwnn } from "./common.js";
import { timePage } from "./page.js";

/** @typedef {{ name: string, ms: number }} Row */

const [SEVEN, MNIST] = [data("zero-gravity/seven.png"), data("mnist")];
const proof = fresh();
zkwnn("prove", SEVEN, "-o", proof);

/** @param {() => { ms: number }} command */
const typical = (command) => median(Array.from({ length: 7 }, () => command().ms));

/** @type {(prefix: string, times: [string, number][]) => Row[]} */
const under = (prefix, times) => times.map(([name, ms]) => ({ name: `${prefix}: ${name}`, ms }));

/** @type {(program: string, ...args: string[]) => [string, number][]} */
const printedBy = (program, ...args) => Object.entries(JSON.parse(execFileSync(program, args, { encoding: "utf8" })));

/** @returns {Row[]} */
function library() {
  const { yardstick_ms, prove_ms, verify_ms } = zkwnn("bench");
  return [
    { name: "The same without `asm`, as `zkwnn bench` gives it", ms: yardstick_ms },
    ...Object.entries(prove_ms).map(([backend, ms]) => ({ name: `Library: prove on \`${backend}\`, warm`, ms })),
    { name: "Library: verify, warm", ms: verify_ms },
  ];
}

/** @returns {Row[]} */
const commands = () => [
  { name: "`zkwnn predict`, whole process", ms: typical(() => zkwnn("predict", SEVEN)) },
  { name: "`zkwnn prove`, whole process", ms: typical(() => zkwnn("prove", SEVEN, "-o", fresh())) },
  { name: "`zkwnn verify`, whole process", ms: typical(() => zkwnn("verify", proof)) },
  { name: "`zkwnn eval`, 10,000 gzipped images", ms: typical(() => zkwnn("eval", MNIST)) },
];

/** @type {(count: number) => Row[]} */
function batch(count) {
  const folder = fresh();
  const proving = zkwnn("prove-batch", MNIST, "-o", folder, "--limit", count);
  return [
    { name: `\`prove-batch\` of ${figure(count)}, per proof`, ms: proving.ms / count },
    { name: `\`verify\` of those ${figure(count)}, per proof`, ms: zkwnn("verify", folder).ms / count },
  ];
}

const unit = await yardstick();
const rows = await fastest(async () => [
  ...library(),
  ...commands(),
  ...batch(100),
  ...batch(1000),
  ...under("npm package in Node", printedBy("node", "scripts/bench/npm.js", SEVEN, proof)),
  ...under("Python", printedBy("python", "scripts/bench/package.py", SEVEN)),
  ...under("Page", await timePage()),
]);
const table = new Table("Built-in model", "ms", "Yardsticks");
for (const { name, ms } of [{ name: "The yardstick", ms: unit }, ...rows]) table.add(name, ms, (ms / unit).toFixed(2));
table.save("docs/performance.md", "interfaces");
