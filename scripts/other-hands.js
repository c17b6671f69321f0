// Writes each pen digit as it is, and as other hands might have drawn it, as JSON Lines of strokes.
// Training's own distortions bend a whole picture, and cannot move one stroke against another.
//
//     node scripts/other-hands.js DIGITS.jsonl.gz > other-hands.jsonl

import { between, extent, print, read, times } from "./strokes.js";

/** @import { Strokes } from "./strokes.js" */

const HANDS = 3;

/**
 * How far the pen strays, at each share of the way along a stroke.
 * @param {number} side
 */
function wobble(side) {
  const [size, phase, speed] = [between(-0.05, 0.05) * side, between(0, 7), between(2, 7)];
  return (/** @type {number} */ along) => size * Math.sin(phase + speed * along);
}

/**
 * Wider or narrower and slanted, with each stroke wobbled and its ends cut short.
 * @param {Strokes} strokes
 */
function restyled(strokes) {
  const { side } = extent(strokes);
  const [width, slant] = [Math.exp(between(-0.3, 0.3)), between(-0.2, 0.2)];
  return strokes.map((stroke) => {
    const [across, down] = [wobble(side), wobble(side)];
    const [head, tail] = times(2, () => Math.floor(between(0, 0.06) * stroke.length));
    const points = stroke.map(([x, y], index) => {
      const along = index / stroke.length;
      return [width * (x + slant * y + across(along)), y + down(along)];
    });
    return points.slice(head, stroke.length - tail);
  });
}

for (const { label, strokes } of read(process.argv[2])) {
  for (const drawing of [strokes, ...times(HANDS, () => restyled(strokes))]) print(label, drawing);
}
