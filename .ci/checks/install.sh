#!/usr/bin/env bash
# The crate as its users get it: packaged, installed, and depended on without its default features.
set -euo pipefail
project=$PWD
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export CARGO_TARGET_DIR="$project/target"

solves() {
    local answer
    answer=$(cd "$scratch" && printf '1\n3 3\n*A*\n*$*\n**a\n0\n' | "$1/bin/keygrid" solve)
    [ "$answer" = 1 ] || { echo "$1 answered '$answer'"; exit 1; }
}

# What matters here is that all files are there, so the crate is built unoptimised, which is quick.
quickly=(--quiet --locked --debug --config 'profile.dev.package.keygrid.opt-level=0')
cargo package --quiet --locked --allow-dirty --no-verify
tar -xzf "$(find target/package -maxdepth 1 -name 'keygrid-*.crate' | sort -V | tail -n 1)" -C "$scratch"
mv "$scratch"/keygrid-* "$scratch/package"
cargo install "${quickly[@]}" --path "$scratch/package" --root "$scratch/from-package"
solves "$scratch/from-package"
cargo install "${quickly[@]}" --git "file://$project" --root "$scratch/from-git" keygrid
solves "$scratch/from-git"

mkdir -p "$scratch/user/src"
cp examples/custom_cell.rs "$scratch/user/src/main.rs"
cp Cargo.lock "$scratch/user"
cat > "$scratch/user/Cargo.toml" <<END
[package]
name = "user"
edition = "2024"

[dependencies]
keygrid = { path = "../package", default-features = false }
serde = { version = "1", features = ["derive"] }

[profile.dev]
opt-level = 1
debug = false
package.keygrid.opt-level = 0
END
cd "$scratch/user"
began=$SECONDS
cargo run --quiet
echo "a crate with a handler of its own built and ran in $((SECONDS - began)) s"
if cargo tree --edges normal --prefix none | grep -E '^(clap|ratatui|indicatif|tiny-skia|roxmltree) '; then
    echo "the library alone pulls in the command line's dependencies"
    exit 1
fi
