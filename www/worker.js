// Starts a worker. Its name is its role: "verifier", "prover", or "helper" for one of the
// prover's threads. The page's end is src/web/page/client.rs.

/**
 * @typedef {object} Binary
 * @property {(options?: object) => Promise<{ memory: WebAssembly.Memory }>} default
 * @property {(request: unknown, onStage: (stage: unknown) => void) => unknown} handle
 * @property {(helpers: number) => void} startPool
 * @property {() => void} joinPool
 * @property {() => void} [warm]
 */

// More threads gain little on a proof this small, and would land on a phone's slow cores.
const MAX_THREADS = 4;

/**
 * @param {string} name
 * @returns {Promise<Binary>}
 */
const load = (name) => import(new URL(`${name}.js`, import.meta.url).href);

/** @param {string} name */
async function start(name) {
  // The wasm is asked for at once, and not only when its script has arrived.
  const [binary, wasm] = await Promise.all([load(name), fetch(new URL(`${name}_bg.wasm`, import.meta.url))]);
  await binary.default({ module_or_path: wasm });
  binary.warm?.();
  return binary;
}

async function startWithThreads() {
  const binary = await load("prover-threads");
  const module = await WebAssembly.compileStreaming(fetch(new URL("prover-threads_bg.wasm", import.meta.url)));
  const { memory } = await binary.default({ module_or_path: module });
  const count = Math.min(navigator.hardwareConcurrency, MAX_THREADS) - 1;
  const helpers = Array.from({ length: count }, () => new Worker(import.meta.url, { type: "module", name: "helper" }));
  const starting = helpers.map(
    (helper) =>
      new Promise((resolve, reject) => {
        helper.onmessage = resolve;
        helper.onerror = (event) => {
          event.preventDefault();
          reject(new Error(event.message));
        };
        helper.postMessage({ module_or_path: module, memory });
      }),
  );
  await Promise.all(starting);
  // From here on, a helper's failure is the prover's, and reaches the page.
  for (const helper of helpers) helper.onerror = null;
  binary.startPool(count);
  return binary;
}

/** @param {Promise<Binary>} ready */
function serve(ready) {
  let queue = Promise.resolve();
  ready.catch(reportError);
  onmessage = ({ data }) => {
    queue = queue.then(async () => {
      const binary = await ready;
      try {
        postMessage({ answer: await binary.handle(data, (stage) => postMessage({ stage })) });
      } catch (error) {
        // After a trap the binary's state is unknown, so the page starts a new worker.
        if (error instanceof WebAssembly.RuntimeError) throw error;
        postMessage({ error: error instanceof Error ? error.message : String(error) });
      }
    });
  };
}

onunhandledrejection = (event) => reportError(event.reason);

if (self.name === "helper") {
  onmessage = async ({ data }) => {
    const binary = await load("prover-threads");
    await binary.default(data);
    postMessage("ready");
    binary.joinPool();
  };
} else if (self.name === "prover" && crossOriginIsolated && navigator.hardwareConcurrency > 1) {
  // Some devices refuse shared memory even when the page is isolated.
  serve(startWithThreads().catch(() => start("prover")));
} else {
  serve(start(self.name));
}
