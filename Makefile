# `make demo` and `make test` install whatever they lack. docs/development.md lists the rest.

# A folder of public data sets. Without it, the tests that need them are reported as not run.
DATA ?=
DATA_ENV := $(if $(DATA),DATA="$(abspath $(DATA))")
# Every recipe runs with the tools in .tools/ first on PATH, and outside make's count of jobs.
RUN := unset MAKEFLAGS MFLAGS && . ./scripts/env.sh &&
PEN := $(DATA)/pen-strokes/train.jsonl.gz
WEB := --target wasm32-unknown-unknown --no-default-features
# Panic messages are a tenth of a link's download, and only unstable flags can leave them out.
SMALL := RUSTC_BOOTSTRAP=1 CARGO_UNSTABLE_BUILD_STD=std,panic_abort \
	CARGO_TARGET_WASM32_UNKNOWN_UNKNOWN_RUSTFLAGS="-Zunstable-options -Cpanic=immediate-abort"
SCRIPTS := eslint.config.js www/*.js pkg/index.* scripts/*.js scripts/bench tests/browser tests/*.js

.PHONY: demo site package tools test build-tests test-rust test-browser test-python test-arm lint lint-scripts lint-rust \
	lint-features release yardstick assets bench aggregates circuits paper fuzz install-check

demo: site
	$(RUN) node scripts/serve.js

# Only a fetch that names the target gets what the standard library itself needs.
site:
	@[ -d dist ] || echo "A first build compiles three wasm programs: about 16 minutes on two cores."
	$(RUN) sh scripts/setup.sh site
	$(RUN) cargo fetch --locked
	$(RUN) export $(SMALL) && cargo fetch --locked --target wasm32-unknown-unknown && trunk build --release --offline

package: site
	rm -rf pkg/wasm && mkdir pkg/wasm
	cp dist/app-*/prover_bg.wasm dist/app-*/verifier_bg.wasm assets/digits*.wnn LICENSE-* pkg/wasm
	for name in prover verifier; do { echo "// @ts-nocheck"; cat dist/app-*/$$name.js; } > pkg/wasm/$$name.js; done

tools:
	$(RUN) sh scripts/setup.sh test

# Linking the wasm and driving a browser each leave a core idle, so other work runs beside them.
test: tools
	$(MAKE) -j2 package build-tests
	$(MAKE) lint-scripts
	$(RUN) node --test --test-reporter=spec tests/setup.test.js
	$(MAKE) -j3 test-rust test-browser test-python
	@$(if $(DATA),true,echo "NOT RUN: the tests on public data. Run \`make test DATA=FOLDER\`.")

build-tests: lint-rust
	$(RUN) cargo test --locked --features onnx --no-run

test-rust:
	$(RUN) $(DATA_ENV) cargo test --locked --features onnx -- $(if $(DATA),--include-ignored)

test-browser:
	$(RUN) $(DATA_ENV) node --test --test-concurrency=1 --test-reporter=spec tests/browser/*.test.js

# The tests' own profile, which most of the wheel's dependencies have been built in.
test-python: tools
	rm -rf target/test-wheel
	$(RUN) maturin build --profile dev --out target/test-wheel
	$(RUN) pip install --quiet --force-reinstall --no-deps target/test-wheel/*.whl
	$(RUN) python -m mypy.stubtest zkwnn._native && pytest --quiet

test-arm:
	$(RUN) CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc \
		CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_RUNNER="qemu-aarch64 -L /usr/aarch64-linux-gnu" \
		cargo test --locked --lib --no-default-features --features prover --target aarch64-unknown-linux-gnu -- \
		compute:: numbers_vs_halo2 built_in_model_vs_halo2

lint: tools
	$(MAKE) -j2 package lint-rust
	$(MAKE) lint-scripts lint-features

# The package's types need its wasm.
lint-scripts:
	$(RUN) eslint . && prettier --check $(SCRIPTS) && tsc && tsc -p www
	$(RUN) ruff check && ruff format --check && mypy
	$(RUN) shellcheck -x scripts/*.sh .ci/run && actionlint

lint-rust:
	$(RUN) cargo fmt --check && rustfmt --check --edition 2024 fuzz/fuzz_targets/*.rs
	$(RUN) cargo clippy --locked --all-targets --features onnx,python -- -D warnings
	$(RUN) cargo clippy --locked $(WEB) --features web -- -D warnings
	$(RUN) RUSTDOCFLAGS="-D warnings" cargo doc --locked --lib --no-deps --features onnx
	$(RUN) cargo deny --log-level error check licenses bans

lint-features:
	$(RUN) for feature in "" prover gpu threads batch hdf5 import files disk train onnx cli asm; do \
		cargo clippy --locked --no-default-features --features "$$feature" -- -D warnings || exit; done

release:
	$(RUN) cargo build --locked --release

# The yardstick is defined with pasta_curves' assembly, which the default build leaves out.
yardstick:
	$(RUN) cargo build --locked --release --features asm
	cp target/release/zkwnn target/zkwnn-asm

# The built-in model, and then its key, which must be made by a binary that holds that model.
assets: release
	$(RUN) node scripts/not-digits.js "$(DATA)/doodles.jsonl.gz" "$(PEN)" > target/not-digits.jsonl
	$(RUN) node scripts/other-hands.js "$(PEN)" > target/other-hands.jsonl
	target/release/zkwnn train "$(DATA)/mnist" target/other-hands.jsonl target/not-digits.jsonl -o assets/digits.wnn --recipe builtin --seed 0
	target/release/zkwnn key assets/digits.wnn -o assets/digits.key --unsealed

bench: tools package yardstick release
	$(RUN) pip install --quiet --force-reinstall --no-deps .
	$(RUN) $(DATA_ENV) node scripts/bench/interfaces.js
	$(RUN) $(DATA_ENV) node scripts/bench/shapes.js && node scripts/bench/plot.js

aggregates: release
	$(RUN) $(DATA_ENV) node scripts/bench/aggregates.js

circuits: yardstick release
	$(RUN) $(DATA_ENV) node scripts/bench/circuits.js

paper: release
	$(RUN) $(DATA_ENV) node scripts/bench/paper.js

fuzz:
	$(RUN) command -v cargo-fuzz || cargo install --locked --debug --root .tools cargo-fuzz
	mkdir -p fuzz/corpus/parsers fuzz/corpus/data
	printf '\0\0\10\3\0\0\0\1\0\0\0\2\0\0\0\2abcd' > fuzz/corpus/data/idx
	cp tests/fixtures/pets.csv fuzz/corpus/data && head -n 1 tests/fixtures/digits.jsonl > fuzz/corpus/data/strokes
	find tests/fixtures/v1 tests/fixtures/v2 tests/fixtures/v3 tests/fixtures/v4 tests/fixtures/trees recipes -maxdepth 1 -type f -exec cp {} fuzz/corpus/parsers \;
	$(RUN) for target in parsers data; do RUSTC_BOOTSTRAP=1 cargo fuzz run --sanitizer none $$target -- \
		-max_total_time=$(or $(SECONDS),600) -rss_limit_mb=1024 -max_len=8192 || exit; done

install-check: tools
	$(RUN) sh scripts/install-check.sh
