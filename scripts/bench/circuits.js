// `make circuits`: rows, proving time and proof size by hash, table encoding and sealing.

import { bench, data, fastest, Table, train, yardstick, zkwnn } from "./common.js";

const cases = ["mishmash", "inverse", "field-inverse"].flatMap((hash) => {
  const { model } = train(data("mnist"), `--recipe small --hash ${hash}`);
  return ["packed", "residue"].flatMap((lookup) => [
    { hash, model, lookup, sealed: "yes", options: ["--lookup", lookup] },
    { hash, model, lookup, sealed: "no", options: ["--lookup", lookup, "--unsealed"] },
  ]);
});

const unit = await yardstick();
const runs = await fastest(() => cases.map(({ model, options }) => bench(model, ...options)));
const table = new Table("Hash", "Tables", "Sealed", "Rows", "Advice columns", "Prove, ms", "Yardsticks", "Proof, B");
for (const [index, { hash, model, lookup, sealed, options }] of cases.entries()) {
  const { columns } = zkwnn("inspect", model, ...options);
  const { rows, ms, proof_bytes } = runs[index];
  table.add(hash, lookup, sealed, rows, columns.advice, ms, ms / unit, proof_bytes);
}
table.save("docs/performance.md", "circuits");
