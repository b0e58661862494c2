#!/usr/bin/env bash
# Programs written against 1.0 keep working: its examples and plugin tests run, unchanged, on this crate.
set -euo pipefail
source .ci/lib.sh

release=7a10b84
git cat-file -e "$release^{commit}" 2>/dev/null || skip "this clone lacks commit $release"
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
git archive "$release" examples tests/plugins.rs | tar -x -C "$scratch"

# A crate of their own would build keygrid once more, so they link to the build that the tests use.
cargo test --locked --no-run --test plugins --message-format json >"$scratch/artifacts"
flags=(--edition 2024 --cap-lints allow)
for library in keygrid serde fastrand; do
    rlib=$(grep -o "[^\"]*/lib$library-[0-9a-f]*\.rlib" "$scratch/artifacts")
    flags+=(--extern "$library=$rlib" -L "dependency=$(dirname "$rlib")")
done

rustc "${flags[@]}" --test "$scratch/tests/plugins.rs" -o "$scratch/plugins"
for example in check_level custom_cell custom_cli hunt/main puzzle_in_code solve_level state_graph; do
    rustc "${flags[@]}" "$scratch/examples/$example.rs" -o "$scratch/${example%/main}"
done

cd "$scratch"
./plugins --quiet
for example in check_level custom_cell hunt puzzle_in_code solve_level state_graph; do
    "./$example" <examples/museum.txt >"$example.out"
    [[ -s $example.out ]] || { echo "$example printed nothing" >&2; exit 1; }
done
[[ $(echo 'a.@A!' | ./custom_cli solve --rules dungeon) == 6 ]]
echo "compatibility: the examples and plugin tests of 1.0 pass"
