// Maps the API of index.d.ts to the requests of src/web/protocol.rs.

/** @import * as api from "./index.d.ts" */

/** @typedef {{ default(options: object): Promise<unknown>, handle(request: object, more?: any): any }} Binary */

/**
 * Runs `start` on first use, and again only if it has failed.
 * @template T
 * @param {() => Promise<T>} start
 */
function once(start) {
  /** @type {Promise<T> | undefined} */
  let ready;
  return () =>
    (ready ??= start().catch((error) => {
      ready = undefined;
      throw error;
    }));
}

/**
 * One of this package's own files.
 * @param {URL} file
 * @returns {Promise<Uint8Array>}
 */
async function read(file) {
  // Node cannot fetch a file. The name is kept from bundlers, which would look for it.
  const files = "node:fs/promises";
  if (file.protocol === "file:")
    return (await import(/* webpackIgnore: true */ /* @vite-ignore */ files)).readFile(file);
  const response = await fetch(file);
  if (!response.ok) throw new Error(`${file} could not be loaded`);
  return new Uint8Array(await response.arrayBuffer());
}

/**
 * Loads a binary on first use.
 * @param {() => Promise<Binary>} load
 * @param {URL} wasm
 */
function lazily(load, wasm) {
  const started = once(async () => {
    const [binary, module] = await Promise.all([load(), read(wasm)]);
    await binary.default({ module_or_path: module });
    return binary;
  });
  /** @type {(request: object, parameters?: Uint8Array) => Promise<any>} */
  const handle = async (request, parameters) => (await started()).handle(request, parameters);
  return handle;
}

const prover = lazily(() => import("./wasm/prover.js"), new URL("wasm/prover_bg.wasm", import.meta.url));
const verifier = lazily(() => import("./wasm/verifier.js"), new URL("wasm/verifier_bg.wasm", import.meta.url));
const earlier = once(() => read(new URL("wasm/digits-0.1.wnn", import.meta.url)));
const builtIn = once(() => read(new URL("wasm/digits.wnn", import.meta.url)));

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

/**
 * Leaves out the fields that a kind of model or proof does not have.
 * @template {object} T
 * @param {T} fields
 */
function present(fields) {
  return /** @type {T} */ (Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined)));
}

/** @type {typeof api.predict} */
export async function predict(input, { model, ...others } = {}) {
  refuse(others);
  const { probabilities, ...rest } = await prover({ model, task: { predict: source(input) } });
  return present({ ...rest, probabilities: probabilities && Object.fromEntries(probabilities) });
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
    atLeast,
    atMost,
    of,
    ...others
  } = options;
  refuse(others);
  if (reveal !== "class" && reveal !== "scores") throw new TypeError('reveal must be "class" or "scores"');
  const variant = { sealed: unsealed !== true, lookup, aggregate: false };
  const disclosure = { message, scores: reveal === "scores" };
  const task = { source: source(input), variant, backend, disclosure, bound: { atLeast, atMost, of }, site };
  const made = await prover({ model, task: { prove: task } });
  return {
    class: made.class,
    label: made.class === undefined ? undefined : made.result,
    value: made.value,
    result: made.result,
    proof: made.proof,
    opening: made.opening,
    link: made.link,
    backend: made.backend,
  };
}

/** @type {typeof api.newIssuer} */
export async function newIssuer(name = "") {
  const [secret, text] = await prover({ task: { newissuer: name } });
  return { secret, public: text };
}

/** @type {typeof api.attest} */
export async function attest(input, options) {
  const { model, issuer, subject = "", expires, lookup = "packed", ...others } = options;
  refuse(others);
  if (!(issuer instanceof Uint8Array)) throw new TypeError("issuer must be the bytes of an issuer's secret");
  return prover({ model, task: { attest: { source: source(input), secret: issuer, subject, expires, lookup } } });
}

/**
 * Issuers' public files as one text. With none it is empty, which the verifier refuses.
 * @param {api.VerifyOptions["issuer"]} issuer
 */
function joined(issuer = []) {
  const text = (/** @type {api.IssuerFile} */ file) =>
    typeof file === "string" ? file : new TextDecoder().decode(file);
  return [issuer].flat().map(text).join("\n");
}

/**
 * @param {object} check
 * @param {Uint8Array | undefined} model
 */
async function judge(check, model) {
  const answer = await verifier(check);
  // A number asks for the parameters of that size, which only the prover can make.
  return typeof answer === "number" ? verifier(check, await prover({ model, task: { parameters: answer } })) : answer;
}

/** @type {typeof api.verify} */
export async function verify(proof, options = {}) {
  const {
    model,
    key,
    class: wanted,
    label,
    atLeast,
    atMost,
    of,
    message,
    issuer,
    subject,
    opening,
    count = 1,
    allowUnsealed = false,
    lookup = "packed",
    ...others
  } = options;
  refuse(others);
  if (model && key) throw new TypeError("give a model or a key, not both");
  if (lookup !== "packed" && lookup !== "residue") throw new TypeError('lookup must be "packed" or "residue"');
  const check = {
    trusted: model ? await prover({ model, task: "convert" }) : key,
    builtIn: await builtIn(),
    proof: typeof proof === "string" ? new TextEncoder().encode(proof) : proof,
    opening,
    demands: {
      class: wanted,
      label,
      bound: { atLeast, atMost, of },
      message,
      issuers: "issuer" in options ? joined(issuer) : undefined,
      subject,
      count: String(count),
      allowUnsealed,
      allowResidue: lookup === "residue",
    },
  };
  let answer = await judge(check, model);
  // Released proofs are about the earlier built-in model.
  if (!model && !key && answer.rejected?.cause === "unknown-model") {
    const second = await judge({ ...check, trusted: await earlier() }, model).catch(() => answer);
    if (second.rejected?.cause !== "unknown-model") answer = second;
  }
  const { accepted, rejected, unreadable } = answer;
  if (unreadable) throw new Error(unreadable.reason);
  if (rejected) return { accepted: false, reason: rejected.reason };
  const { bound, signed, vouched_by: issuerName } = accepted;
  const vouched = issuerName !== undefined;
  return {
    accepted: true,
    ...accepted.claims[accepted.subject],
    model: accepted.model,
    message: accepted.message,
    bound: bound && present({ of: bound.of, atLeast: bound.at_least, atMost: bound.at_most }),
    sealed: accepted.sealed,
    signed: signed !== undefined,
    vouched,
    ...(vouched && present({ issuer: signed.issuer, issuerName, subject: signed.subject, expires: signed.expires })),
    claims: accepted.claims,
    input: accepted.input,
    row: accepted.row,
  };
}
