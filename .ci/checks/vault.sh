#!/usr/bin/env bash
# Every vault with a known answer: the answer, within 256 MB, and a route that replays at that cost.
set -euo pipefail
source .ci/lib.sh
need_shared_data

vaults=$SHARED/data/vault
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT

checked=0
while IFS=$'\t' read -r file expected _; do
    (
        ulimit -v $((256 * 1024))
        "$KEYGRID" solve --rules aoc2019-18 --strategy landmarks --jobs 1 --route "$vaults/$file" >"$scratch/solved"
    )
    answer=$(head -n 1 "$scratch/solved")
    tail -n +2 "$scratch/solved" >"$scratch/route"
    verdict=$("$KEYGRID" replay --rules aoc2019-18 "$vaults/$file" --route-file "$scratch/route")
    if [[ $answer != "$expected" || $verdict != *"at a cost of $expected" ]]; then
        echo "vault: $file takes $expected moves, but the answer is $answer and its replay says: $verdict" >&2
        exit 1
    fi
    checked=$((checked + 1))
done < <(tail -n +2 "$vaults/answers.tsv")

((checked > 0))
echo "vault: $checked answers and routes are right"
