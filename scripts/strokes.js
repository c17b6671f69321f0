// What the scripts that make the built-in model's drawings have in common.

import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";

/** @typedef {number[][][]} Strokes */

let seed = 1;
/** The same numbers on every run, so that the model's digest is too. */
export function between(low = 0, high = 1) {
  seed = (seed * 48271) % 2147483647;
  return low + ((high - low) * seed) / 2147483647;
}

/** @type {<T>(count: number, make: (index: number) => T) => T[]} */
export const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

/** @type {(path: string) => { label: unknown, strokes: Strokes }[]} */
export const read = (path) =>
  gunzipSync(readFileSync(path))
    .toString()
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

/** @type {(strokes: Strokes, move: (x: number, y: number) => number[]) => Strokes} */
export const moved = (strokes, move) => strokes.map((stroke) => stroke.map(([x, y]) => move(x, y)));

/**
 * The top left corner, and the longer side.
 * @param {Strokes} strokes
 */
export function extent(strokes) {
  const [xs, ys] = [0, 1].map((axis) => strokes.flat().map((point) => point[axis]));
  const [x0, y0] = [Math.min(...xs), Math.min(...ys)];
  return { x0, y0, side: Math.max(Math.max(...xs) - x0, Math.max(...ys) - y0, 1) };
}

/** @type {(label: unknown, strokes: Strokes) => void} */
export const print = (label, strokes) =>
  console.log(JSON.stringify({ label, strokes: moved(strokes, (x, y) => [x, y].map(Math.round)) }));
