#!/usr/bin/env bash
# The fuzz targets still compile, with no warning.
set -euo pipefail

cargo fmt --check --manifest-path fuzz/Cargo.toml
# With the crate's own versions and target directory, most dependencies are compiled already.
cp Cargo.lock fuzz/Cargo.lock
# Nothing is linked, so naming a libFuzzer that is not there spares the build of its C++.
CUSTOM_LIBFUZZER_PATH=$PWD/target/libunused.a \
    cargo clippy --manifest-path fuzz/Cargo.toml --target-dir target -- --deny warnings
