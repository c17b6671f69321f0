// `make aggregates`: folds as whole processes, beside warm single proofs.

import { statSync } from "node:fs";
import { bench, data, fastest, fresh, Table, train, zkwnn } from "./common.js";

const small = data("zero-gravity/small.hdf5");
/** @type {[string, string, number][]} */
const runs = [
  ["Built-in", "builtin", 1000],
  ["Built-in", "builtin", 2000],
  ["Built-in", "builtin", 10000],
  ["Zero Gravity's Small", small, 2000],
  ["Large", train(data("mnist"), "--recipe large").model, 512],
];

/** @param {[string, string, number]} run */
function fold([name, model, count]) {
  const proof = fresh();
  const options = ["--model", model, "--limit", count, "--aggregate"];
  const ms = zkwnn("prove-batch", data("mnist"), "-o", proof, ...options).ms / count;
  const verified = zkwnn("verify", proof, "--model", model).ms / count;
  return { name, count, ms, verified, bytes: statSync(proof).size / count };
}

// Both sides of a ratio are at their fastest, so a slow round flatters neither.
const singles = await fastest(() => runs.map(([, model]) => bench(model)));
const folds = await fastest(() => runs.map(fold));
const table = new Table("Model", "Inputs", "Single, ms", "Folded, ms", "Times the rate", "Bytes", "Verify, ms");
for (const [index, { name, count, ms, verified, bytes }] of folds.entries()) {
  const single = singles[index].ms;
  table.add(name, count, single, ms, single / ms, bytes, verified.toFixed(2));
}
table.save("docs/performance.md", "aggregates");
