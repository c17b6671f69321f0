// Keeps the site for use offline, and adds the headers that threads need where the host cannot.
// scripts/finish-site.js fills in BUILD.
//
// Every file but the page itself lies in a folder named after the build's hash, so a page can
// only ever get the files that it was built with.

const BUILD = { folder: "", files: /** @type {string[]} */ ([]) };

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const prefix = `zkwnn ${worker.registration.scope} `;
const cacheName = prefix + BUILD.folder;
// On a connection that is there but does not answer, the kept page is better than none.
const PATIENCE_MS = 3000;
// The host's default model and its issuers, which it may add, change or remove with no new build.
const HOST_FILES = ["model.wnn", "issuers.txt"].map((name) => new URL(name, worker.registration.scope).href);
// They take effect from the next visit. Reloading for them would hold a first verdict up.
const ISOLATION = { "Cross-Origin-Opener-Policy": "same-origin", "Cross-Origin-Embedder-Policy": "require-corp" };

async function keepEverything() {
  const page = await fetch("./", { cache: "reload" });
  if (!(await page.clone().text()).includes(BUILD.folder)) throw new Error("the site is being updated");
  const cache = await caches.open(cacheName);
  await cache.addAll(BUILD.files);
  await cache.put("./", page);
  // Most sites have none.
  await Promise.allSettled(HOST_FILES.map((address) => cache.add(address)));
}

// This runs only once no tab uses an older build.
async function dropOlderBuilds() {
  const older = (await caches.keys()).filter((name) => name.startsWith(prefix) && name !== cacheName);
  await Promise.all(older.map((name) => caches.delete(name)));
  await worker.clients.claim();
}

/**
 * The host's answer, unless it is down, in trouble or silent and there is a kept one.
 * @param {string} address
 * @param {string} keptAs
 */
async function newest(address, keptAs) {
  const kept = await caches.match(keptAs, { cacheName, ignoreVary: true });
  const asking = fetch(address, { cache: "no-cache", redirect: "manual" });
  if (!kept) return asking;
  /** @type {Promise<undefined>} */
  const silence = new Promise((resolve) => setTimeout(resolve, PATIENCE_MS));
  const response = await Promise.race([asking.catch(() => undefined), silence]);
  const isInTrouble = !response || response.status >= 500 || response.status === 429;
  return isInTrouble ? kept : response;
}

/** @param {FetchEvent} event */
async function hostFile(event) {
  const address = event.request.url;
  const response = await newest(address, address);
  const cache = await caches.open(cacheName);
  if (response.ok) event.waitUntil(cache.put(address, response.clone()));
  if (response.status === 404) event.waitUntil(cache.delete(address));
  return response.type === "opaqueredirect" ? fetch(address) : response;
}

/** @param {FetchEvent} event */
async function answer(event) {
  const { request } = event;
  if (request.mode === "navigate") return newest(request.url, "./");
  if (HOST_FILES.includes(request.url)) return hostFile(event);
  return (await caches.match(request, { ignoreVary: true })) ?? fetch(request);
}

/**
 * Only for this site's own files. Another page under the same path may need to embed strangers'.
 * @param {Request} request
 * @param {Response} response
 */
function isolated(request, response) {
  const path = request.url.slice(worker.registration.scope.length).split(/[?#]/)[0];
  const isOurs = path === "" || path === "index.html" || /^app-\w+\//.test(path);
  if (!isOurs || response.status !== 200) return response;
  const headers = new Headers(response.headers);
  for (const [name, value] of Object.entries(ISOLATION)) headers.set(name, value);
  return new Response(response.body, { headers });
}

worker.addEventListener("install", (event) => event.waitUntil(keepEverything()));
worker.addEventListener("activate", (event) => event.waitUntil(dropOlderBuilds()));
worker.addEventListener("fetch", (event) => {
  event.respondWith(answer(event).then((response) => isolated(event.request, response)));
});
