// Starts a worker. Its name is its role: "verifier", "prover", or "helper" for one of the
// prover's threads. The page's end is src/web/page/client.rs.

/**
 * @typedef {object} Binary
 * @property {(options?: object) => Promise<{ memory: WebAssembly.Memory }>} default
 * @property {(request: unknown, more?: Uint8Array | ((stage: unknown) => void)) => unknown} handle
 * @property {(helpers: number) => void} startPool
 * @property {() => void} joinPool
 */

// More threads gain little on a proof this small, and would land on a phone's slow cores.
const MAX_THREADS = 4;
// The site has a file of parameters for 2 to this power rows. Only a prover can derive others.
const SHIPPED_K = 10;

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

/** @typedef {(binary: Binary, request: unknown) => unknown} Ask */

/** @type {Ask} */
const askProver = (binary, request) => binary.handle(request, (stage) => postMessage({ stage }));

/** @type {Ask} */
async function askVerifier(binary, request) {
  const answer = binary.handle(request);
  return typeof answer === "number" ? binary.handle(request, await parameters(answer)) : answer;
}

/**
 * The parameters for 2^k rows. A plain check of an opened link does without any.
 * @param {number} k
 */
async function parameters(k) {
  if (k !== SHIPPED_K)
    return /** @type {Uint8Array} */ (await (await start("prover")).handle({ task: { parameters: k } }));
  const response = await fetch(new URL(`${k}.bin`, import.meta.url));
  if (!response.ok) throw new Error("the verifier could not be loaded; reload the page and try again");
  return new Uint8Array(await response.arrayBuffer());
}

/** @param {Promise<Binary>} ready */
function serve(ready) {
  const ask = self.name === "verifier" ? askVerifier : askProver;
  let queue = Promise.resolve();
  ready.catch(reportError);
  onmessage = ({ data }) => {
    queue = queue.then(async () => {
      const binary = await ready;
      try {
        postMessage({ answer: await ask(binary, data) });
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
