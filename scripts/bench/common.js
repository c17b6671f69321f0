// What the benchmarks share. Each rewrites its own table in docs/, between two markers.

import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

const ROUNDS = Number(process.env.ROUNDS ?? 3);
const folder = mkdtempSync(join(tmpdir(), "zkwnn-bench-"));
process.on("exit", () => rmSync(folder, { recursive: true }));
let names = 0;

/** A path that nothing has used yet. */
export const fresh = () => join(folder, String(names++));

/** @param {string} name A path within the folder of public data. */
export function data(name) {
  if (!process.env.DATA) throw new Error("this needs DATA=FOLDER; see docs/development.md");
  return join(process.env.DATA, name);
}

/**
 * Runs a command, and gives what it printed and how long the whole process took.
 * @param {string} binary
 * @param {(string | number)[]} args
 * @returns {{ ms: number } & Record<string, any>}
 */
function run(binary, args) {
  const start = performance.now();
  const printed = execFileSync(binary, [...args.map(String), "--json"], {
    stdio: "pipe",
    encoding: "utf8",
    maxBuffer: 1 << 28,
  });
  return { ms: performance.now() - start, ...JSON.parse(printed) };
}

/** @param {...(string | number)} args */
export const zkwnn = (...args) => run("target/release/zkwnn", args);

/** The yardstick's milliseconds, from the build that `make yardstick` leaves. */
export async function yardstick() {
  const round = () => [{ ms: Number(run("target/zkwnn-asm", ["bench", "--backend", "cpu"]).yardstick_ms) }];
  return (await fastest(round))[0].ms;
}

/**
 * Trains a model, and gives its path with what `train` printed.
 * @param {string} source
 * @param {string} options Split at spaces.
 */
export function train(source, options) {
  const model = fresh();
  const { ms, filters } = zkwnn("train", source, "-o", model, ...options.split(" "));
  return { model, ms, filters };
}

/** @param {number[]} values */
export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/**
 * Each row from the round in which it was fastest, since a shared machine's other work only adds time.
 * @template {{ ms: number }} Row
 * @param {() => Row[] | Promise<Row[]>} round
 */
export async function fastest(round) {
  let best = await round();
  for (let count = 2; count <= ROUNDS; count++) {
    console.log(`Round ${count} of ${ROUNDS}…`);
    const rows = await round();
    best = best.map((row, index) => (rows[index].ms < row.ms ? rows[index] : row));
  }
  return best;
}

/**
 * What `zkwnn bench` gives on the CPU, where `ms` is one warm proof.
 * @param {string} model
 * @param {...string} options
 * @returns {{ ms: number } & Record<string, any>}
 */
export function bench(model, ...options) {
  const result = zkwnn("bench", "--model", model, "--backend", "cpu", "--runs", 9, ...options);
  return { ...result, ms: result.prove_ms.cpu };
}

/** @param {number} value */
export const figure = (value) => value.toLocaleString("en", { maximumFractionDigits: value < 100 ? 1 : 0 });

/** A table that prints its rows as they come. */
export class Table {
  /** @param {string[]} headings */
  constructor(...headings) {
    /** @type {string[]} */
    this.lines = [];
    this.add(...headings);
    this.add(...headings.map(() => "---"));
  }

  /** @param {...(string | number)} cells */
  add(...cells) {
    this.lines.push(`| ${cells.map((cell) => (typeof cell === "number" ? figure(cell) : cell)).join(" | ")} |`);
    console.log(this.lines.at(-1));
  }

  /**
   * @param {string} page
   * @param {string} name
   */
  save(page, name) {
    const [before, , after] = readFileSync(page, "utf8").split(`<!-- ${name} -->`);
    writeFileSync(page, [before, `\n\n${this.lines.join("\n")}\n\n`, after].join(`<!-- ${name} -->`));
  }
}
