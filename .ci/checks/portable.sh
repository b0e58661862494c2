#!/usr/bin/env bash
# The oldest Rust that Cargo.toml allows compiles the crate with no warning, off Unix and off x86.
set -euo pipefail
source .ci/lib.sh
need_oldest_rust

export RUSTFLAGS="--deny warnings"
cargo check --quiet --locked --target x86_64-pc-windows-msvc
cargo check --quiet --locked --target aarch64-unknown-linux-gnu --no-default-features
RUSTFLAGS="$RUSTFLAGS -C target-feature=+simd128" \
    cargo check --quiet --locked --target wasm32-unknown-unknown --no-default-features
