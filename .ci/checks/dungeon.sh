#!/usr/bin/env bash
# Every dungeon with a known answer: its verdicts, its cause, and routes that replay.
set -euo pipefail

if [[ -z "${SHARED:-}" ]]; then
    echo "dungeon: skipped, as there is no shared folder"
    exit 0
fi
if ! command -v jq >/dev/null; then
    apt-get install -y jq
fi

dungeons=$SHARED/data/dungeon

# What the report must say, for each level whose answer describes a cause.
declare -A claims=(
    [key-behind-its-own-door.txt]='.findings[0] | .cause == "key-behind-own-door" and (.blamed | length) == 2'
    [keys-behind-each-other.txt]='.findings[0] | .cause == "key-cycle" and (.message | test("keys .a. and .b. lock"))'
    [door-without-a-key.txt]='.findings[0] | .cause == "no-such-key" and (.message | test("needs .c."))'
    [one-small-key-four-locks.txt]='[.findings[].message | select(test("spent the only small key"))] | length == 3'
    [ledge-before-the-key.txt]='.soft_lock.message | test("ledge.*key .a.")'
    [block-into-the-corridor.txt]='.soft_lock | .route == "DD" and (.message | test("pushed the block"))'
    [switch-behind-its-gate.txt]='.findings[0].message | test("switch lies behind its own gate")'
    [switch-then-ledge.txt]='.soft_lock.message | test("ledge.*switch")'
    [walled-off-treasure.txt]='.findings | map([.kind, .cause]) == [["item-out-of-reach", "walled-off"]]'
)

fail() {
    echo "dungeon: $file: $1" >&2
    exit 1
}

replay() {
    "$KEYGRID" replay --rules dungeon "$dungeons/$file" --route "$1" || true
}

checked=0
while IFS=$'\t' read -r file solvable fewest soft_lock _; do
    code=0
    report=$(ulimit -v $((256 * 1024)) && "$KEYGRID" check --rules dungeon --jobs 1 --json "$dungeons/$file") || code=$?
    verdict=$(jq -r '[.solvable, .soft_lock, .complete] | map(if . then "yes" else "no" end) | join(" ")' <<<"$report")
    [[ $verdict == "$solvable $soft_lock yes" ]] || fail "solvable, soft-lock and complete are: $verdict"
    if [[ $solvable == yes && $soft_lock == no ]]; then expected=0; else expected=1; fi
    ((code == expected)) || fail "the exit code is $code"
    jq -e "${claims[$file]:-true}" <<<"$report" >/dev/null || fail "the report does not give the cause"
    if [[ $solvable == yes ]]; then
        [[ $(replay "$(jq -r .route <<<"$report")") == wins:* ]] || fail "its route does not win"
    fi
    while read -r route; do
        [[ $(replay "$route") == "does not win:"* ]] || fail "the route of a soft-lock does not replay"
    done < <(jq -r '.findings[].route // empty' <<<"$report")
    if [[ $fewest != "?" ]]; then
        [[ $("$KEYGRID" solve --rules dungeon "$dungeons/$file") == "$fewest" ]] || fail "it does not take $fewest moves"
    fi
    checked=$((checked + 1))
done < <(tail -n +2 "$dungeons/answers.tsv")

((checked > 0))
echo "dungeon: $checked verdicts, causes and routes are right"
