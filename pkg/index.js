// Maps the API of index.d.ts to the requests of src/web/protocol.rs.

/** @import * as api from "./index.d.ts" */

/** @typedef {{ default(options: object): Promise<unknown>, handle(request: object): any }} Binary */

/**
 * Loads a binary on first use.
 * @param {() => Promise<Binary>} load
 * @param {URL} wasm
 */
function lazily(load, wasm) {
  /** @type {Promise<Binary> | undefined} */
  let ready;
  async function start() {
    // Node cannot fetch a file. The name is kept from bundlers, which would look for it.
    const files = "node:fs/promises";
    const source =
      wasm.protocol === "file:"
        ? (await import(/* webpackIgnore: true */ /* @vite-ignore */ files)).readFile(wasm)
        : wasm;
    const binary = await load();
    await binary.default({ module_or_path: source });
    return binary;
  }
  return (/** @type {object} */ request) => {
    ready ??= start().catch((error) => {
      ready = undefined;
      throw error;
    });
    return ready.then((binary) => binary.handle(request));
  };
}

const prover = lazily(() => import("./wasm/prover.js"), new URL("wasm/prover_bg.wasm", import.meta.url));
const verifier = lazily(() => import("./wasm/verifier.js"), new URL("wasm/verifier_bg.wasm", import.meta.url));

/** @param {api.Input} input */
function source(input) {
  if (typeof input === "string") return { file: new TextEncoder().encode(input) };
  if (input instanceof Uint8Array) return { either: input };
  if (input instanceof Object && "strokes" in input) return { strokes: input.strokes };
  if (input instanceof Object && "data" in input) {
    return { rgba: { width: input.width, height: input.height, data: new Uint8Array(input.data) } };
  }
  throw new TypeError("an input must be a Uint8Array, { strokes }, ImageData or a row of text");
}

/**
 * A misspelt requirement must not pass for no requirement.
 * @param {object} others
 */
function refuse(others) {
  const [name] = Object.keys(others);
  if (name) throw new TypeError(`there is no option "${name}"`);
}

/** @type {typeof api.predict} */
export async function predict(input, { model, ...others } = {}) {
  refuse(others);
  return prover({ model, task: { predict: source(input) } });
}

/** @type {typeof api.prove} */
export async function prove(input, options = {}) {
  const {
    model,
    message = "",
    reveal = "class",
    backend = "auto",
    site = "",
    unsealed,
    lookup = "packed",
    ...others
  } = options;
  refuse(others);
  if (reveal !== "class" && reveal !== "scores") throw new TypeError('reveal must be "class" or "scores"');
  const variant = { sealed: unsealed !== true, lookup, aggregate: false };
  const disclosure = { message, scores: reveal === "scores" };
  const made = await prover({ model, task: { prove: { source: source(input), variant, backend, disclosure, site } } });
  return {
    class: made.class,
    label: made.label,
    proof: made.proof,
    opening: made.opening,
    link: made.link,
    backend: made.backend,
  };
}

/** @type {typeof api.verify} */
export async function verify(proof, options = {}) {
  const {
    model,
    key,
    class: wanted,
    label,
    message,
    opening,
    count = 1,
    allowUnsealed = false,
    lookup = "packed",
    ...others
  } = options;
  refuse(others);
  if (model && key) throw new TypeError("give a model or a key, not both");
  if (lookup !== "packed" && lookup !== "residue") throw new TypeError('lookup must be "packed" or "residue"');
  const allowResidue = lookup === "residue";
  // The built-in key needs no prover, but does not cover square-root tables.
  const needsModel = model || (allowResidue && !key);
  const { accepted, rejected, unreadable } = await verifier({
    trusted: needsModel ? await prover({ model, task: "convert" }) : key,
    proof: typeof proof === "string" ? new TextEncoder().encode(proof) : proof,
    class: wanted,
    label,
    message,
    opening,
    count: String(count),
    allowUnsealed,
    allowResidue,
  });
  if (unreadable) throw new Error(unreadable.reason);
  if (rejected) return { accepted: false, reason: rejected.reason };
  return {
    accepted: true,
    ...accepted.claims[accepted.subject],
    model: accepted.model,
    message: accepted.message,
    sealed: accepted.sealed,
    claims: accepted.claims,
    input: accepted.input,
  };
}
