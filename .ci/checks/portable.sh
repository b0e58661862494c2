#!/usr/bin/env bash
# The oldest Rust that Cargo.toml allows compiles the crate with no warning, off Unix and off x86.
set -euo pipefail
source .ci/lib.sh
command -v micromamba >/dev/null || skip "it needs micromamba to fetch that Rust"
version=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' Cargo.toml)
toolchain=$PWD/target/rust-$version
windows=x86_64-pc-windows-msvc arm=aarch64-unknown-linux-gnu
[ -x "$toolchain/bin/cargo" ] || micromamba create --yes --quiet --prefix "$toolchain" --channel conda-forge \
    "rust=$version" "rust-std-$windows=$version" "rust-std-$arm=$version"

export PATH="$toolchain/bin:$PATH" CARGO_TARGET_X86_64_UNKNOWN_LINUX_GNU_LINKER=cc RUSTFLAGS="--deny warnings"
cargo check --quiet --locked --target "$windows"
cargo check --quiet --locked --target "$arm" --no-default-features
