// `make bench`: the library on models of many shapes.

import { writeFileSync } from "node:fs";
import { bench, data, fastest, fresh, Table, train, yardstick } from "./common.js";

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
const unit = await yardstick();
const runs = await fastest(() => Object.values(models).map((model) => bench(model)));
for (const [index, name] of Object.keys(models).entries()) {
  const { rows, setup_ms, ms, verify_ms, proof_bytes, inferences_per_second } = runs[index];
  shapes.add(name, rows, setup_ms, ms, ms / unit, verify_ms, proof_bytes, inferences_per_second);
}
shapes.save("docs/performance.md", "shapes");
