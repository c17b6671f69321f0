// Runs a wasm module's `prepare`, and rewrites the module to start with the memory that it left.
// A visitor is then spared that work, which is the same for everyone.

import { readFileSync, writeFileSync } from "node:fs";

const SECTION = { memory: 5, data: 11, dataCount: 12 };
const HEADER_BYTES = 8;
const PAGE_BYTES = 1 << 16;
// Rust's linker puts the stack first, and nothing in it outlives the call.
const STACK_BYTES = 1 << 20;
// A segment has a header, so shorter runs of zeros are left inside one.
const LEAST_GAP = 256;

/**
 * A number in LEB128. The sign bit of its last byte is clear, so it reads the same signed.
 * @param {number} number
 * @returns {number[]}
 */
const leb = (number) => (number < 64 ? [number] : [(number & 127) | 128, ...leb(number >>> 7)]);

/** @param {Buffer} module */
function* sections(module) {
  for (let at = HEADER_BYTES; at < module.length;) {
    const id = module[at++];
    let size = 0;
    for (let shift = 0, byte = 128; byte & 128; shift += 7) {
      byte = module[at++];
      size |= (byte & 127) << shift;
    }
    yield { id, body: module.subarray(at, at + size) };
    at += size;
  }
}

/** @param {Buffer<ArrayBuffer>} module */
function preparedMemory(module) {
  const compiled = new WebAssembly.Module(module);
  // Whatever came from JavaScript would be missing later, so no import may be called.
  /** @type {Record<string, Record<string, () => never>>} */
  const imports = {};
  for (const { module, name } of WebAssembly.Module.imports(compiled)) {
    (imports[module] ??= {})[name] = () => {
      throw new Error(`prepare called ${name}`);
    };
  }
  const { prepare, memory, allocate } = /** @type {any} */ (new WebAssembly.Instance(compiled, imports).exports);
  const parameters = readFileSync("assets/params/10.bin");
  const address = allocate(parameters.length);
  parameters.copy(Buffer.from(memory.buffer), address);
  prepare(address, parameters.length);
  return Buffer.from(memory.buffer);
}

/**
 * The parts of the memory that are not zero, each as a data segment.
 * @param {Buffer} memory
 */
function segments(memory) {
  /** @type {{ start: number, end: number }[]} */
  const runs = [];
  for (let at = STACK_BYTES; at < memory.length; at++) {
    if (memory[at] === 0) continue;
    const last = runs.at(-1);
    if (last && at - last.end < LEAST_GAP) last.end = at + 1;
    else runs.push({ start: at, end: at + 1 });
  }
  const [ACTIVE, I32_CONST, END] = [0, 0x41, 0x0b];
  const header = (/** @type {number} */ start, /** @type {number} */ length) =>
    Buffer.from([ACTIVE, I32_CONST, ...leb(start), END, ...leb(length)]);
  return runs.map(({ start, end }) => Buffer.concat([header(start, end - start), memory.subarray(start, end)]));
}

const path = process.argv[2];
const module = readFileSync(path);
const memory = preparedMemory(module);
const data = segments(memory);
const [ONE_MEMORY, NO_MAXIMUM] = [1, 0];
const replaced = {
  [SECTION.memory]: Buffer.from([ONE_MEMORY, NO_MAXIMUM, ...leb(memory.length / PAGE_BYTES)]),
  [SECTION.dataCount]: Buffer.from(leb(data.length)),
  [SECTION.data]: Buffer.concat([Buffer.from(leb(data.length)), ...data]),
};
const rewritten = [...sections(module)].flatMap(({ id, body }) => {
  const contents = replaced[id] ?? body;
  return [Buffer.from([id, ...leb(contents.length)]), contents];
});
writeFileSync(path, Buffer.concat([module.subarray(0, HEADER_BYTES), ...rewritten]));
