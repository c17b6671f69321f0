// Times the npm package in a new process, and prints each row's name and milliseconds as JSON.

import { readFileSync } from "node:fs";
import { prove, verify } from "../../pkg/index.js";
import { median } from "./common.js";

const [picture, proof] = process.argv.slice(2).map((path) => readFileSync(path));
/** @type {Record<string, number>} */
const rows = {};
for (const [name, work] of Object.entries({ prove: () => prove(picture), verify: () => verify(proof) })) {
  const times = [];
  for (let run = 0; run < 10; run++) {
    const start = performance.now();
    await work();
    times.push(performance.now() - start);
  }
  rows[`${name}, first call`] = times[0];
  rows[`${name}, warm`] = median(times.slice(1));
}
console.log(JSON.stringify(rows));
