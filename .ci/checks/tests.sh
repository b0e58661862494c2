#!/usr/bin/env bash
# The tests of the crate, with the examples in its documentation.
set -euo pipefail
cargo test --locked --no-fail-fast
