#!/usr/bin/env bash
# Large mixed dungeons with known answers: each gets a complete verdict within a small budget.
set -euo pipefail
source .ci/lib.sh
need_shared_data
need_program jq jq

castles=$SHARED/data/castles
tower=$SHARED/data/games/magic-tower
faults=$SHARED/faults/checker
checked=0

fail() {
    echo "castles: $level: $1" >&2
    exit 1
}

# Checks a level (the second argument) under a rule file (the first). It must be winnable, its
# routes must replay, and its report must meet a jq condition (the third).
expect() {
    local rules=$1 level=$2 claim=$3 report route
    report=$(ulimit -v $((256 * 1024)) &&
        "$KEYGRID" check --rules "$rules" --jobs 1 --max-states 100000 --allow soft-lock --json "$level") ||
        fail "the check did not pass"
    jq -e '.solvable and .complete' <<<"$report" >/dev/null || fail "there is no complete verdict"
    jq -e "$claim" <<<"$report" >/dev/null || fail "the report does not meet: $claim"
    route=$(jq -r .route <<<"$report")
    [[ $("$KEYGRID" replay --rules "$rules" "$level" --route "$route" || true) == wins:* ]] ||
        fail "its route does not win"
    while read -r route; do
        [[ $("$KEYGRID" replay --rules "$rules" "$level" --route "$route" || true) == "does not win:"* ]] ||
            fail "the route of a finding does not replay"
    done < <(jq -r '.findings[].route // empty' <<<"$report")
    checked=$((checked + 1))
}

sound='.soft_lock == null and .passed'
traps='[.findings[] | select(.kind == "soft-lock")]'
blames() { echo "$traps | map(.culprit | [.row, .column]) == [[$1, $2]]"; }
pushes_to() { echo "$traps | any(.message | test(\"pushed the block .* to row $1, column $2:\"))"; }

for level in "$castles"/clean-*.txt; do
    expect "$castles/scale.toml" "$level" "$sound"
done
expect "$castles/scale.toml" "$castles/lock-too-many.txt" "$(blames 7 5)"
expect "$castles/scale.toml" "$castles/ledge-trap.txt" "$(blames 7 5)"
expect "$castles/scale.toml" "$castles/block-jam.txt" "($traps | length == 1) and ($(pushes_to 32 74))"
expect "$tower/joined.toml" "$tower/joined-1-3.txt" "$sound"
expect "$tower/joined.toml" "$tower/joined-1-4.txt" '.soft_lock.message | test("^spent")'
expect "$faults/gems.toml" "$faults/gems-and-ledge.txt" "$sound"
expect dungeon "$faults/three-blocks.txt" "$(pushes_to 10 6)"

((checked == 13))
echo "castles: $checked verdicts are right and complete"
