// Starts the page, which is src/web/page.rs.

// An opened link needs the verifier next, so that loads beside the page and not after it.
// src/web/page/client.rs takes the worker over, or starts another if this one has failed.
if (location.hash.includes("proof")) {
  const worker = new Worker(new URL("worker.js", import.meta.url), { type: "module", name: "verifier" });
  Reflect.set(self, "early-verifier", worker);
  worker.onerror = () => Reflect.deleteProperty(self, "early-verifier");
}

try {
  const page = await import(new URL("page.js", import.meta.url).href);
  await page.default();
} catch (error) {
  const loading = document.getElementById("loading");
  if (loading) loading.textContent = `The page could not start, so reload it. ${error}`;
}

export {};
