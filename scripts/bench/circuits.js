// `make circuits`: rows, proving time and proof size by hash, table encoding and sealing.

import { data, Table, train, yardstick, zkwnn } from "./common.js";

const unit = yardstick();
const table = new Table("Hash", "Tables", "Sealed", "Rows", "Advice columns", "Prove, ms", "Yardsticks", "Proof, B");
for (const hash of ["mishmash", "inverse", "field-inverse"]) {
  const { model } = train(data("mnist"), `--recipe small --hash ${hash}`);
  for (const lookup of ["packed", "residue"]) {
    for (const sealing of [[], ["--unsealed"]]) {
      const options = ["--lookup", lookup, ...sealing];
      const { columns } = zkwnn("inspect", model, ...options);
      const bench = zkwnn("bench", "--model", model, "--backend", "cpu", "--runs", 5, ...options);
      const [ms, sealed] = [bench.prove_ms.cpu, sealing.length ? "no" : "yes"];
      table.add(hash, lookup, sealed, bench.rows, columns.advice, ms, ms / unit, bench.proof_bytes);
    }
  }
}
table.save("docs/performance.md", "circuits");
