// A static server for `make demo`, the tests and the benchmarks. It answers only this machine.

import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join, normalize } from "node:path";
import { fileURLToPath } from "node:url";

/** @type {Record<string, string>} */
const TYPES = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".css": "text/css",
  ".wasm": "application/wasm",
  ".svg": "image/svg+xml",
};
// Browsers share memory between threads only on a page that has these.
const ISOLATION = { "Cross-Origin-Opener-Policy": "same-origin", "Cross-Origin-Embedder-Policy": "require-corp" };

/**
 * @param {object} options
 * @param {string} [options.folder] What to serve.
 * @param {string} [options.prefix] The path that it appears under.
 * @param {number} [options.port] 0 is any free one.
 * @param {boolean} [options.isolated]
 */
export async function serve({ folder = "dist", prefix = "/", port = 0, isolated = true } = {}) {
  const server = createServer(async (request, response) => {
    try {
      const path = new URL(request.url ?? "", "http://127.0.0.1").pathname.replace(/\/$/, "/index.html");
      if (!path.startsWith(prefix)) throw new Error("outside the site");
      const body = await readFile(join(folder, normalize(`/${path.slice(prefix.length)}`)));
      const type = TYPES[extname(path)] ?? "application/octet-stream";
      response.writeHead(200, { "Content-Type": type, ...(isolated && ISOLATION) }).end(body);
    } catch {
      response.writeHead(404).end();
    }
  });
  await once(server.listen(port, "127.0.0.1"), "listening");
  const address = /** @type {import("node:net").AddressInfo} */ (server.address());
  return { server, url: `http://127.0.0.1:${address.port}${prefix}` };
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const { url } = await serve({ port: Number(process.env.PORT ?? 8080) });
  console.log(`Open ${url} and draw a digit. Ctrl-C stops the server.`);
}
