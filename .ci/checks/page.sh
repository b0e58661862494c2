#!/usr/bin/env bash
# Lints and type-checks the replay page's script, then drives the page in headless Chromium.
set -euo pipefail
source .ci/lib.sh

need_program chromium chromium
need_program npm nodejs npm
root=$PWD
cd .ci/page
need_npm_packages

# The page joins its modules into one, so they are linted as one.
grep -hv '^import ' "$root"/src/view/page/{data,painter,board,page}.js |
    npx eslint --max-warnings 0 --stdin --stdin-filename joined.js
npx eslint --max-warnings 0 .
npx tsc
KEYGRID=$KEYGRID CHROMIUM=$(command -v chromium) EXAMPLES=$root/examples node --test-reporter=spec page.test.js
