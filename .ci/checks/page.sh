#!/usr/bin/env bash
# Lints and type-checks the replay page's script, then drives the page in headless Chromium.
set -euo pipefail

if ! command -v chromium > /dev/null; then
    apt-get update -qq && apt-get install -y -qq chromium
fi
if ! command -v npm > /dev/null; then
    apt-get update -qq && apt-get install -y -qq nodejs npm
fi
root=$PWD
cd .ci/page
[[ -d node_modules ]] || npm ci --silent --no-audit --no-fund

# The page joins its three files into one script, so they are linted as one.
cat "$root"/src/view/page/{reel,board,page}.js | npx eslint --max-warnings 0 --stdin --stdin-filename joined.js
npx eslint --max-warnings 0 .
npx tsc
CHROMIUM=$(command -v chromium) EXAMPLES=$root/examples node --test-reporter=spec page.test.js
