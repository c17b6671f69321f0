// `make aggregates`: folds as whole processes, beside warm single proofs.

import { statSync } from "node:fs";
import { data, fresh, Table, train, zkwnn } from "./common.js";

const small = data("zero-gravity/small.hdf5");
/** @type {[string, string, number][]} */
const runs = [
  ["Built-in", "builtin", 1000],
  ["Built-in", "builtin", 2000],
  ["Built-in", "builtin", 10000],
  ["Zero Gravity's Small", small, 2000],
  ["Large", train(data("mnist"), "--recipe large").model, 512],
];

const table = new Table("Model", "Inputs", "Single, ms", "Folded, ms", "Times the rate", "Bytes", "Verify, ms");
for (const [name, model, count] of runs) {
  const single = zkwnn("bench", "--model", model, "--backend", "cpu", "--runs", 9).prove_ms.cpu;
  const proof = fresh();
  const options = ["--model", model, "--limit", count, "--aggregate"];
  const folded = zkwnn("prove-batch", data("mnist"), "-o", proof, ...options).ms / count;
  const verified = zkwnn("verify", proof, "--model", model).ms / count;
  table.add(name, count, single, folded, single / folded, statSync(proof).size / count, verified.toFixed(2));
}
table.save("docs/performance.md", "aggregates");
