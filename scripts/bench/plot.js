// Draws docs/peers.svg from the table of peers in docs/performance.md.

import { readFileSync, writeFileSync } from "node:fs";

const rows = readFileSync("docs/performance.md", "utf8").split("<!-- peers -->")[1].trim().split("\n").slice(2);
const x = (/** @type {number} */ ms) => Math.round(60 + 160 * (Math.log10(ms) - 1));
const y = (/** @type {number} */ accuracy) => Math.round(20 + 18 * (100 - accuracy));
const line = (/** @type {string} */ path) => `<path d="${path}" stroke="#ddd"/>`;
const text = (/** @type {number[]} */ [left, top], /** @type {string} */ words, style = 'text-anchor="middle"') =>
  `<text x="${left}" y="${top}" ${style}>${words}</text>`;

const parts = ['<rect width="760" height="400" fill="#fff"/>', text([380, 390], "Proving time on two cores")];
for (const [power, name] of ["10 ms", "100 ms", "1 s", "10 s", "100 s"].entries()) {
  parts.push(line(`M${x(10 ** (power + 1))} 20V344`), text([x(10 ** (power + 1)), 364], name));
}
for (const accuracy of [85, 90, 95, 100]) {
  parts.push(line(`M60 ${y(accuracy)}H700`), text([34, y(accuracy) + 4], `${accuracy}%`));
}
for (const row of rows) {
  const [name, ...cells] = row.split("|").slice(1, -1);
  const [accuracy, ours, theirs] = cells.map((cell) => parseFloat(cell.replaceAll(",", "")));
  for (const [ms, colour, system] of /** @type {const} */ ([
    [ours, "#4338ca", "zkwnn"],
    [theirs, "#b45309", "0g-halo2"],
  ])) {
    if (Number.isNaN(ms)) continue;
    const label = name.includes("EZKL") ? name.trim() : `${system}, ${name.trim()}`;
    const beside = ms > 10_000 ? [x(ms) - 9, y(accuracy) + 4] : [x(ms) + 9, y(accuracy) + 4];
    parts.push(`<circle cx="${x(ms)}" cy="${y(accuracy)}" r="5" fill="${colour}"/>`);
    parts.push(text(beside, label, `fill="${colour}" text-anchor="${ms > 10_000 ? "end" : "start"}"`));
  }
}
const head = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 760 400" font-family="sans-serif" font-size="13">';
writeFileSync("docs/peers.svg", `${head}\n${parts.join("\n")}\n</svg>\n`);
