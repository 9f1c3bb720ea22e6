BUILD_PACKAGES = build-essential llvm-22-dev libpolly-22-dev libzstd-dev zlib1g-dev
TEST_PACKAGES = llvm-22-tools clang-22 lld-22 gcc-multilib libc6-dev-arm64-cross qemu-user ffmpeg parallel \
	libegl1 libegl-mesa0 libgl1-mesa-dri libegl-dev libgl-dev libgles-dev libx11-dev libxext6 xvfb \
	python3-numpy python3-pytest
CONFORMANCE_PACKAGES = python3 xvfb xauth libegl1 libgl1 libgles2 libwaffle-1-0 libwayland-client0 libxkbcommon0 \
	glmark2-x11 glmark2-es2-x11
LINT_PACKAGES = shellcheck flake8 mypy python3-numpy python3-pytest

PREFIX = /usr/local

.PHONY: build install wheel dist demo test test-without-llvm lint check-api conformance conformance-sample

# target/release/lanepipe
build:
	@scripts/need-packages.sh $(BUILD_PACKAGES)
	cargo build --release --locked

# With REGISTER=1, libglvnd also falls back on the driver.
install: build
	FROM=target/release scripts/install.sh $(if $(filter-out 0,$(REGISTER)),--register) "$(PREFIX)"

# Both are for any x86-64 Linux with glibc 2.28, and need micromamba, mamba or conda.
wheel dist:
	scripts/portable.sh scripts/$@.sh

demo: build
	target/release/lanepipe render examples/shaders/lagoon.glsl --time 3 -o lagoon.png
	@echo "The picture is in lagoon.png"

test:
	@scripts/need-packages.sh $(BUILD_PACKAGES) $(TEST_PACKAGES)
	cargo test --workspace --locked

test-without-llvm:
	@scripts/need-packages.sh build-essential ffmpeg parallel
	cargo test --no-default-features --locked

lint:
	@scripts/need-packages.sh $(BUILD_PACKAGES) $(LINT_PACKAGES)
	cargo fmt --all --check
	cargo clippy --workspace --all-targets --locked -- -D warnings
	cargo clippy --no-default-features --all-targets --locked -- -D warnings
	cargo fmt --manifest-path fuzz/Cargo.toml --check
	@# Starting from the workspace's versions shares its checked dependencies.
	cp Cargo.lock fuzz/
	cargo clippy --manifest-path fuzz/Cargo.toml --target-dir target --no-default-features --features cli -- -D warnings
	shellcheck .ci/run $$(git ls-files '*.sh')
	flake8 --max-line-length 120 $$(git ls-files '*.py' '*.pyi')
	for file in $$(git ls-files '*.py' ':!python'); do mypy --strict --cache-dir=/dev/null $$file || exit; done
	mypy --strict --cache-dir=target/mypy python/lanepipe $$(git ls-files 'python/*.py' ':!python/lanepipe')

# The crate lanepipe against its release
check-api:
	@scripts/need-packages.sh build-essential git
	scripts/check-api.sh

# piglit's GLSL tests on each back end, then its programs and glmark2 on the OpenGL driver
conformance: build
	@scripts/need-packages.sh $(CONFORMANCE_PACKAGES)
	conformance/run.sh --backend cranelift
	conformance/run.sh --backend llvm
	conformance/driver.py
	conformance/glmark2.sh

# A fixed part of that, on what `make test` has built
conformance-sample: export LANEPIPE = target/debug/lanepipe
conformance-sample:
	@scripts/need-packages.sh $(CONFORMANCE_PACKAGES)
	conformance/run.sh --sample 5
	@# `cargo test` leaves the driver in deps/, and the command looks beside itself.
	ln -f target/debug/deps/liblanepipe_gl_abi.so target/debug/
	conformance/driver.py --sample 8
	conformance/glmark2.sh
