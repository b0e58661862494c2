#!/usr/bin/env bash
# The unit tests of the vector kernels and of the flood pass on Arm's NEON path, under emulation.
# This shows that the path is right, and nothing of its speed.
set -euo pipefail
source .ci/lib.sh
[[ $(uname -sm) == "Linux x86_64" ]] || skip "it cross-compiles from x86-64 Linux"
need_oldest_rust
need_program qemu-aarch64 qemu-user
need_program aarch64-linux-gnu-gcc gcc-aarch64-linux-gnu libc6-dev-arm64-cross

export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc
export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_RUNNER="qemu-aarch64 -L /usr/aarch64-linux-gnu"
# One of the tests fails unless this is the path that is chosen.
export KEYGRID_VECTORS=neon
log=target/neon.log
cargo test --locked --target aarch64-unknown-linux-gnu --no-default-features --lib \
    --config profile.dev.opt-level=0 --config 'profile.dev.package."*".opt-level=0' \
    -- simd:: closure:: | tee "$log"
# A filter that matches nothing would pass.
grep -q 'simd::vectors::.* ok$' "$log"
grep -q 'closure::chunks::.* ok$' "$log"
