#!/usr/bin/env bash
# The Rust is formatted and documented, and has no warning with or without its features.
set -euo pipefail

cargo fmt --check
cargo clippy --locked --all-targets -- --deny warnings
cargo clippy --locked --all-targets --no-default-features -- --deny warnings
# Features that share no code are tried together. `tiled` and `ldtk` share some, and `cli` uses all.
for features in images,tiled play,stress,ldtk cli; do
    cargo clippy --locked --no-default-features --features "$features" -- --deny warnings
done
RUSTDOCFLAGS="--deny warnings" cargo doc --locked --no-deps
