// Moves a built site's files into a folder named after their hash, and writes its service worker.

import { createHash } from "node:crypto";
import { mkdirSync, readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const site = process.argv[2];
const page = join(site, "index.html");
const all = readdirSync(site).sort();
const hash = createHash("sha256");
for (const name of all) hash.update(readFileSync(join(site, name)));

const folder = `app-${hash.digest("hex").slice(0, 16)}`;
const names = all.filter((name) => name !== "index.html");
mkdirSync(join(site, folder));
for (const name of names) renameSync(join(site, name), join(site, folder, name));
writeFileSync(page, readFileSync(page, "utf8").replaceAll('"app/', `"${folder}/`));

const build = JSON.stringify({ folder, files: names.map((name) => `${folder}/${name}`) });
const template = readFileSync("www/service-worker.js", "utf8");
writeFileSync(join(site, "service-worker.js"), template.replace(/^const BUILD = .*$/m, `const BUILD = ${build};`));
