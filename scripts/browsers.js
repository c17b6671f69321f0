// Finds the browsers that the tests and benchmarks drive. As a program, it says by its status if one is there.

import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

/** @param {string[]} names */
const onPath = (...names) =>
  names.flatMap((name) => (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, name)));
/** @param {(string | undefined)[]} paths */
const first = (...paths) => paths.find((path) => path && existsSync(path));

/** @type {Record<string, string | undefined>} */
export const browsers = {
  chromium: first(
    process.env.CHROMIUM,
    ...onPath("chromium", "chromium-browser", "google-chrome"),
    chromium.executablePath(),
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
  ),
  firefox: first(
    process.env.FIREFOX,
    ...onPath("firefox-esr", "firefox"),
    "/Applications/Firefox.app/Contents/MacOS/firefox",
  ),
};

if (process.argv[1] === fileURLToPath(import.meta.url)) process.exit(browsers[process.argv[2]] ? 0 : 1);
