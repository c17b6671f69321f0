// Keeps the site for use offline. scripts/finish-site.js fills in BUILD.
//
// Every file but the page itself lies in a folder named after the build's hash, so a page can
// only ever get the files that it was built with.

const BUILD = { folder: "", files: /** @type {string[]} */ ([]) };

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const prefix = `zkwnn ${worker.registration.scope} `;
const cacheName = prefix + BUILD.folder;
// On a connection that is there but does not answer, the kept page is better than none.
const PATIENCE_MS = 3000;

async function keepEverything() {
  const page = await fetch("./", { cache: "reload" });
  if (!(await page.clone().text()).includes(BUILD.folder)) throw new Error("the site is being updated");
  const cache = await caches.open(cacheName);
  await cache.addAll(BUILD.files);
  await cache.put("./", page);
}

// This runs only once no tab uses an older build.
async function dropOlderBuilds() {
  const older = (await caches.keys()).filter((name) => name.startsWith(prefix) && name !== cacheName);
  await Promise.all(older.map((name) => caches.delete(name)));
  await worker.clients.claim();
}

/** @param {Request} request */
async function answer(request) {
  if (request.mode !== "navigate") return (await caches.match(request, { ignoreVary: true })) ?? fetch(request);
  try {
    return await fetch(request.url, {
      cache: "no-cache",
      redirect: "manual",
      signal: AbortSignal.timeout(PATIENCE_MS),
    });
  } catch {
    return (await caches.match("./", { cacheName, ignoreVary: true })) ?? Response.error();
  }
}

worker.addEventListener("install", (event) => event.waitUntil(keepEverything()));
worker.addEventListener("activate", (event) => event.waitUntil(dropOlderBuilds()));
worker.addEventListener("fetch", (event) => event.respondWith(answer(event.request)));
