#!/usr/bin/env bash
# Builds and lints the playground, compares its engine with the native one, and drives it in Chromium.
set -euo pipefail
source .ci/lib.sh

need_program chromium chromium
need_program npm nodejs npm
cargo fmt --check --manifest-path bindings/web/engine/Cargo.toml
bindings/web/build
export KEYGRID ROOT=$PWD
cd bindings/web
npx tsc
npx eslint --max-warnings 0 .
# Node 20 does not run TypeScript.
npx esbuild tests/*.test.ts --bundle --platform=node --format=esm --packages=external --log-level=warning \
    --outdir=node_modules/.tests --out-extension:.js=.mjs
for suite in node_modules/.tests/*.mjs; do
    CHROMIUM=$(command -v chromium) node --test-reporter=spec "$suite"
done
