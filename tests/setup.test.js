// scripts/setup.sh on other people's machines, which are stand-ins on an otherwise bare PATH.

import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";

const scratch = mkdtempSync(join(tmpdir(), "zkwnn-setup-"));
after(() => rmSync(scratch, { recursive: true }));

const REAL = "sh cat chmod cut env find grep gzip head ln ls mkdir rm sed tar touch tr true".split(" ");
const bindgen = readFileSync("Cargo.lock", "utf8").match(/name = "wasm-bindgen"\nversion = "(.*)"/)[1];

/** Its archives hold programs that say they are the wanted versions. */
const MAKERS = `
  while [ "$1" != --output ]; do shift; done
  mkdir -p made/bin
  for program in node npm trunk wasm-bindgen firefox actionlint; do
    case $program in node) version=v26.0.0 ;; *) version="$program ${bindgen}" ;; esac
    printf '#!/bin/sh\necho %s\n' "$version" > made/bin/$program && chmod +x made/bin/$program
  done
  tar -czf "$2" made`;
const OFFLINE = "exit 6";
const uname = (system, cpu) => `[ "$1" = -s ] && echo ${system} || echo ${cpu}`;
/** All that the page needs, and nothing that the tests do. */
const SITE_READY = {
  node: '[ "$1" = --version ] && echo v26.1.0',
  npm: "",
  trunk: "",
  "wasm-bindgen": `echo wasm-bindgen ${bindgen}`,
};
const lacking = (name) => Object.fromEntries(Object.entries(SITE_READY).filter(([other]) => other !== name));
const ONLY_FIREFOX_LACKING = {
  ...SITE_READY,
  node: '[ "$1" = --version ] && echo v26.1.0 || [ "$2" = chromium ]',
  shellcheck: "",
  "cargo-deny": "",
  actionlint: "",
  parallel: "",
  ls: "",
};

/** A checkout on a Linux machine with Rust and these programs, whose user is not root. Gives a way to run set-up. */
function machine(programs) {
  const home = mkdtempSync(join(scratch, "machine-"));
  for (const name of ["scripts", "Cargo.lock", "package-lock.json", "pyproject.toml"])
    cpSync(name, join(home, name), { recursive: true });
  for (const folder of [
    "path",
    "rust/bin",
    "rust/lib/rustlib/wasm32-unknown-unknown",
    "rust/lib/rustlib/src/rust/library",
  ])
    mkdirSync(join(home, folder), { recursive: true });
  const script = (path, body) => writeFileSync(join(home, path), `#!/bin/sh\n${body}\n`, { mode: 0o755 });
  script("rust/bin/cargo-clippy", "");
  script("rust/bin/rustfmt", "");

  const all = {
    uname: uname("Linux", "x86_64"),
    id: "echo 1000",
    timeout: 'shift; exec "$@"',
    rustc: `[ "$1" = --version ] && echo rustc 1.100.1 || echo ${home}/rust`,
    cargo: "exit 101",
    python3:
      'echo Python 3.13.0; mkdir -p .tools/python/bin; echo "#!/bin/sh" > .tools/python/bin/pip; chmod +x .tools/python/bin/pip',
    ...programs,
  };
  for (const [name, body] of Object.entries(all)) script(`path/${name}`, `echo ${name} "$@" >> ${home}/calls\n${body}`);
  for (const name of REAL.filter((name) => !(name in all))) {
    const real = execFileSync("which", [name], { encoding: "utf8" }).trim();
    symlinkSync(real, join(home, "path", name));
  }
  return (goal) => {
    writeFileSync(join(home, "calls"), "");
    const options = { cwd: home, env: { PATH: join(home, "path") }, encoding: "utf8" };
    const { status, stderr } = spawnSync("sh", ["scripts/setup.sh", goal], options);
    return { status, stderr, calls: readFileSync(join(home, "calls"), "utf8") };
  };
}

test("Debian's old Node.js gives way to the maker's, and a second run asks for nothing", () => {
  const setUp = machine({ node: "echo v18.19.0", "apt-get": "", curl: MAKERS });
  const first = setUp("site");
  assert.equal(first.status, 0, first.stderr);
  assert.match(first.calls, /nodejs.org\/dist\/v26.*linux-x64[^]*trunk-x86_64-unknown-linux[^]*wasm-bindgen-0/);
  assert.doesNotMatch(first.calls, /^(apt-get|cargo)/m);
  const second = setUp("site");
  assert.equal(second.status, 0, second.stderr);
  assert.doesNotMatch(second.calls, /^(apt-get|cargo|curl)/m);
});

test("a Mac gets its own builds", () => {
  const { status, stderr, calls } = machine({ uname: uname("Darwin", "arm64"), curl: MAKERS })("site");
  assert.equal(status, 0, stderr);
  assert.match(calls, /darwin-arm64[^]*trunk-aarch64-apple-darwin[^]*wasm-bindgen-.*-aarch64-apple-darwin/);
});

test("what can be neither downloaded nor compiled is named, with where to get it", () => {
  for (const [programs, advice] of [
    [{ ...SITE_READY, node: "echo v18.19.0", "apt-get": "" }, /install Node.js 26 or later, from https/],
    [lacking("trunk"), /put Trunk 0.21.14 on your PATH, from https/],
    [lacking("wasm-bindgen"), /put wasm-bindgen 0\.\S+ on your PATH, from https/],
    [{ ...SITE_READY, rustc: "echo rustc 1.99.0" }, /install Rust 1.100 or later/],
  ]) {
    const { status, stderr } = machine({ ...programs, curl: OFFLINE })("site");
    assert.equal(status, 1);
    assert.match(stderr, advice);
  }
});

test("a build that does not run here is not kept", () => {
  const broken = MAKERS.replace("echo %s", "exit 1 # %s");
  const { status, calls } = machine({ ...lacking("trunk"), curl: broken, cargo: "" })("site");
  assert.equal(status, 0);
  assert.match(calls, /^cargo install .* trunk/m);
});

test("Ubuntu gets Mozilla's own Firefox", () => {
  const ubuntu = { ...ONLY_FIREFOX_LACKING, "apt-get": "", "apt-cache": "exit 100", curl: MAKERS };
  const { status, stderr, calls } = machine(ubuntu)("test");
  assert.equal(status, 0, stderr);
  assert.match(calls, /download.mozilla.org/);
  assert.doesNotMatch(calls, /^apt-get/m);
});

test("each system is told its own command", () => {
  for (const [programs, advice] of [
    [{ "apt-get": "", "apt-cache": "" }, "`sudo apt-get install -y firefox-esr`"],
    [{ "apt-get": "", "apt-cache": "exit 100" }, "`sudo apt-get install -y firefox`"],
    [{ dnf: "" }, "`sudo dnf install -y firefox`"],
    [{ brew: "", uname: uname("Darwin", "arm64") }, "`brew install --cask firefox`"],
    [{}, "install Firefox, and then"],
  ]) {
    const { status, stderr } = machine({ ...ONLY_FIREFOX_LACKING, curl: OFFLINE, ...programs })("test");
    assert.equal(status, 1);
    assert.ok(stderr.includes(advice), stderr);
  }
});

test("Fedora's root gets its packages at once", () => {
  const { status, stderr, calls } = machine({ ...ONLY_FIREFOX_LACKING, curl: OFFLINE, dnf: "", id: "echo 0" })("test");
  assert.equal(status, 0, stderr);
  assert.match(calls, /^dnf install -y firefox$/m);
});
