#!/usr/bin/env bash
# The crate as its users get it: the files in Git, packaged and installed.
set -euo pipefail
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export CARGO_TARGET_DIR=$PWD/target

if cargo tree --locked --no-default-features --edges normal --prefix none |
    grep -E '^(clap|ratatui|indicatif|tiny-skia|roxmltree) '; then
    echo "the library alone pulls in the command line's dependencies" >&2
    exit 1
fi

# The package is made of tracked files alone, so one build shows that neither Git nor it lacks any.
mkdir "$scratch/tracked" "$scratch/package"
git ls-files -z | xargs -0 cp --parents --target-directory "$scratch/tracked"
cd "$scratch/tracked"
cargo package --quiet --locked --no-verify --target-dir "$scratch/packed"
cd "$scratch"
tar -xzf packed/package/keygrid-*.crate -C package --strip-components 1

# What matters here is that all files are there, so the crate is built unoptimised, which is quick.
cargo install --quiet --locked --debug --config 'profile.dev.package.keygrid.opt-level=0' \
    --path package --root installed
answer=$(printf '1\n3 3\n*A*\n*$*\n**a\n0\n' | installed/bin/keygrid solve)
[[ $answer == 1 ]] || { echo "the installed keygrid answered '$answer'" >&2; exit 1; }
echo "install: ok"
