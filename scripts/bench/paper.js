// `make paper`: the results of Grigor and Wiese's paper, beside the figures that it published.

import { execFileSync } from "node:child_process";
import { mkdirSync } from "node:fs";
import { data, fresh, Table, train, zkwnn } from "./common.js";

const [mnist, cifar] = [data("mnist"), fresh()];
mkdirSync(cifar);
execFileSync("tar", ["xf", data("cifar10-jpeg.tar.xz"), "-C", cifar]);
const AUGMENTED = "--shift 1 --corruption 0.1";
const LARGE = "--method bthowen --levels 6 --entries 8192 --hashes 4";
const SMALL_RAM = "--filters 100 --fan-in 4 --threshold 100 --window 8 --drop-uninformative 0.05 --validation 0.1";
const UNAIDED = "--rewire 0 --turn 0 --scale 0 --shear 0 --shift 0 --warp 0 --gain 0 --noise 0 --mirror 0";
const ONE_BIT = "--vote-bits 1 --differences 0 --rate 0.5 --sharpness 1.5 --margin 1.5";
const NARROW = `${LARGE} --fan-in 14`;

/** @type {[name: string, data: string, options: string, published: string, seeds: number][]} */
const RUNS = [
  ["Tiny", mnist, "--recipe tiny", "88.7%", 5],
  ["Tiny, max-pooled", mnist, "--recipe tiny-pooled", "87.6%", 5],
  ["Small", mnist, "--recipe small", "92.4%", 5],
  ["Small, αβ-reduced", mnist, "--recipe small-pruned", "91.1%", 5],
  ["Small, reduced by QUBO", mnist, "--recipe small --select qubo --keep 32", "", 5],
  ["Small, augmented", mnist, `--recipe small ${AUGMENTED}`, "91.3%", 1],
  ["Medium", mnist, "--recipe medium", "94.3%", 5],
  ["Large", mnist, "--recipe large", "94.5%", 5],
  ["Large, augmented", mnist, `--recipe large ${AUGMENTED}`, "94.8%", 1],
  ["Merged", mnist, "--recipe merged", "94.4%", 5],
  ["Merged, uninformative bits dropped", mnist, "--recipe merged --drop-uninformative 0.002", "", 1],
  ["Small, small-field inverse", mnist, "--recipe small --hash inverse", "slightly lower", 5],
  ["Small, full-field inverse", mnist, "--recipe small --hash field-inverse", "not tried", 1],
  [
    "Small, greedy features",
    mnist,
    "--recipe small --select greedy --keep 56 --alpha 0.8 --beta 0.5",
    "about the same",
    1,
  ],
  ["Small RAM model, by bifurcation", mnist, `${SMALL_RAM} --method bifurcation`, "", 1],
  ["The same, by gradient", mnist, `${SMALL_RAM} ${UNAIDED} ${ONE_BIT}`, "", 1],
  ["Large on CIFAR-10", cifar, `${LARGE} --fan-in 49`, "43%", 1],
  ["Large on CIFAR-10, 14 inputs a filter", cifar, NARROW, "", 1],
  ["14 inputs, average-pooled", cifar, `${NARROW} --pool average --pool-side 2`, "", 1],
  ["14 inputs, uninformative bits dropped", cifar, `${NARROW} --drop-uninformative 0.15`, "", 1],
  ["14 inputs, greedy features", cifar, `${NARROW} --select greedy --keep 300 --alpha 0.5 --beta 0.4`, "", 1],
];

const table = new Table("Model", "Published", "Ours", "Seeds", "Filters", "Training, s");
for (const [name, source, options, published, seeds] of RUNS) {
  const runs = Array.from({ length: seeds }, (_, seed) => train(source, `${options} --seed ${seed}`));
  const total = runs.reduce((sum, { model }) => sum + zkwnn("eval", source, "--model", model).accuracy, 0);
  table.add(name, published, `${((100 * total) / seeds).toFixed(2)}%`, seeds, runs[0].filters, runs[0].ms / 1000);
}
table.save("docs/accuracy.md", "paper");
