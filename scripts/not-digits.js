// Writes drawings that are no digit, for the built-in model to learn, as JSON Lines of strokes.
//
//     node scripts/not-digits.js DOODLES.jsonl.gz DIGITS.jsonl.gz > not-digits.jsonl

import { between, extent, moved, print, read, times } from "./strokes.js";

/** @import { Strokes } from "./strokes.js" */

// These are drawn just as a 0 or a 1 is.
const DIGIT_LIKE = new Set(["circle", "hexagon", "line", "octagon"]);
const COUNTS = { pairs: 3000, scribbles: 3000, dots: 150, dashes: 150, faces: 400 };

/**
 * Scaled to a size, with its top left corner at a place.
 * @type {(strokes: Strokes, size: number, left: number, top: number) => Strokes}
 */
function placed(strokes, size, left, top) {
  const { x0, y0, side } = extent(strokes);
  const scale = size / side;
  return moved(strokes, (x, y) => [left + scale * (x - x0), top + scale * (y - y0)]);
}

/**
 * Two digits side by side, and now and then three.
 * @param {{ strokes: Strokes }[]} digits
 */
function pair(digits) {
  /** @type {Strokes} */
  const strokes = [];
  for (let left = 0, count = between() < 0.1 ? 3 : 2; count > 0; count--) {
    const digit = digits[Math.floor(between(0, digits.length))].strokes;
    strokes.push(...placed(digit, between(85, 115), left, between(-8, 8)));
    left = Math.max(...strokes.flat().map(([x]) => x)) + between(12, 45);
  }
  return strokes;
}

/** A zigzag between random points, or a pen that wanders in loops. */
function scribble() {
  if (between() < 0.6) return [times(Math.floor(between(8, 24)), () => [between(0, 100), between(0, 100)])];
  let [x, y, heading, turn] = [0, 0, between(0, 7), 0];
  const step = () => {
    turn = 0.8 * turn + between(-0.45, 0.45);
    heading += turn;
    x += 10 * Math.cos(heading) - x / 25;
    y += 10 * Math.sin(heading) - y / 25;
    return [x, y];
  };
  return [times(Math.floor(between(70, 200)), step)];
}

/** A tap, or a spot that has been filled in. */
function dot() {
  if (between() < 0.3) return [[[0, 0]]];
  const stretch = between(0.75, 1.25);
  return times(10, (ring) => arc(0, 0, 5 * ring, stretch, Math.PI));
}

const dash = () => [
  [
    [0, 0],
    [100, between(-25, 25)],
  ],
];

/**
 * Part of an ellipse, as far round either side of its lowest point as `reach` says.
 * @type {(x: number, y: number, radius: number, stretch: number, reach: number) => number[][]}
 */
function arc(x, y, radius, stretch, reach) {
  const angles = times(25, (index) => (reach * (index - 12)) / 12);
  return angles.map((angle) => [x + radius * Math.sin(angle), y + stretch * radius * Math.cos(angle)]);
}

/** The first thing that a visitor tries, with or without its outline. */
function face() {
  const [apart, high, long] = [between(12, 24), between(-28, -10), between() < 0.5 ? 0 : between(4, 16)];
  const eyes = [-apart, apart].map((x) => [
    [x, high],
    [x, high + long],
  ]);
  const mouth = arc(0, between(0, 8), between(22, 34), between(0.5, 1), between(0.9, 1.5));
  return [...eyes, mouth, ...(between() < 0.6 ? [arc(0, 0, 50, between(0.85, 1.15), Math.PI)] : [])];
}

/**
 * Mirrored, or now and then upside down or on its side. A thin thing on its side could be a 1.
 * @param {Strokes} strokes
 */
function turned(strokes) {
  const heights = strokes.flat().map(([, y]) => y);
  const isTall = Math.max(...heights) - Math.min(...heights) > 0.7 * extent(strokes).side;
  const way = between();
  if (way < 0.2) return moved(strokes, (x, y) => [x, -y]);
  if (way < 0.4 && isTall) return moved(strokes, (x, y) => [y, x]);
  return moved(strokes, (x, y) => [-x, y]);
}

const doodles = read(process.argv[2]).filter(({ label }) => !DIGIT_LIKE.has(String(label)));
const digits = read(process.argv[3]);
const drawings = [
  ...doodles.flatMap(({ strokes }) => [strokes, turned(strokes)]),
  ...times(COUNTS.pairs, () => pair(digits)),
  ...times(COUNTS.scribbles, scribble),
  ...times(COUNTS.dots, dot),
  ...times(COUNTS.dashes, dash),
  ...times(COUNTS.faces, face),
];
for (const strokes of drawings) print("not a digit", strokes);
