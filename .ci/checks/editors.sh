#!/usr/bin/env bash
# Real maps of Tiled and LDtk: the mappings give the known answers, and every map loads and drafts.
set -euo pipefail
source .ci/lib.sh
need_shared_data
tiled=$SHARED/data/tiled
ldtk=$SHARED/data/ldtk
top_down=$ldtk/Typical_TopDown_example.ldtk
foxenstein=$tiled/foxenstein3d/core/assets/maps/map01.tmx
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

fail() {
    echo "editors: $*" >&2
    exit 1
}

# The answer, a mapping of examples/editors, and further arguments. No warning may come with it.
expect() {
    local want=$1 mapping=$2 got
    shift 2
    got=$("$KEYGRID" solve --rules "examples/editors/$mapping.toml" "$@" 2>&1) || true
    [[ $got == "$want" ]] || fail "$*: expected $want, got $got"
}

expect 150 ldtk-top-down "$top_down"
expect 125 foxenstein "$foxenstein"
expect 113 dungeonracer "$tiled/dungeonracer/DungeonRacer/Content/map/dungeon1.tmx"
for pair in 1:7 3:20 4:21 5:47 6:16; do
    expect "${pair#*:}" ludumdare28 "$tiled/ludumdare28/levels/level${pair%:*}.tmx"
    expect "${pair#*:}" ludumdare28 "$tiled/ludumdare28/htdocs/levels/level${pair%:*}.json"
done
for map in "$tiled"/ludumdare28/reencoded/*.tmx; do
    expect 20 ludumdare28 "$map"
done

while IFS=$'\t' read -r level entity level_cell world_cell _ moves; do
    if [[ $entity == Item:* ]]; then
        expect "$moves" ldtk-top-down "$top_down" --goal "$level:$level_cell"
        expect "$moves" ldtk-top-down "$top_down" --goal "$world_cell"
    fi
done <"$ldtk/answers.tsv"

# A wrong key cannot be put down again.
for level in 3 4 5 6; do
    status=0
    "$KEYGRID" check --rules examples/editors/ludumdare28.toml "$tiled/ludumdare28/levels/level$level.tmx" \
        >"$scratch/report" || status=$?
    if [[ $status != 1 ]] || ! grep -qi 'soft-lock' "$scratch/report"; then
        fail "check finds no soft-lock in level $level"
    fi
done

maps=0
while IFS= read -r -d '' map; do
    maps=$((maps + 1))
    (cd "$scratch" && "$KEYGRID" rules new "draft$maps" --from "$map" >/dev/null 2>&1) || fail "no draft for $map"
    for rules in "" "$scratch/draft$maps.toml"; do
        "$KEYGRID" solve ${rules:+--rules "$rules"} --start 1,1 --goal 2,2 "$map" >"$scratch/out" 2>&1 ||
            fail "$map does not load: $(cat "$scratch/out")"
    done
done < <(find "$tiled/" "$ldtk/" \( -name '*.tmx' -o -name '*.json' -o -name '*.ldtk' \) -print0)
((maps >= 21)) || fail "only $maps maps were found"

# These two games name things plainly enough for a draft to be right as it is.
(cd "$scratch" && "$KEYGRID" rules new fox --from "$foxenstein" && "$KEYGRID" rules new top --from "$top_down") >/dev/null 2>&1
[[ $("$KEYGRID" solve --rules "$scratch/fox.toml" "$foxenstein" 2>/dev/null) == 125 ]] || fail "the draft for Foxenstein is off"
[[ $("$KEYGRID" solve --rules "$scratch/top.toml" --goal Rifle "$top_down" 2>/dev/null) == 150 ]] ||
    fail "the draft for the top-down sample is off"

# The first line of a check, which must finish.
verdict() {
    local status=0
    "$KEYGRID" check "$@" >"$scratch/report" 2>/dev/null || status=$?
    ((status <= 1)) || fail "check $* ended with $status: $(head -1 "$scratch/report")"
    head -1 "$scratch/report"
}

# The floors of MagicTower, read from their own maps, agree with a search that shares no code with keygrid.
tower=$SHARED/data/games/magic-tower
sed 's/, "4.tmx"\]/]/; s/map = "4.tmx"/map = "3.tmx"/' examples/editors/magic-tower.toml >"$scratch/tower-3.toml"
cp examples/editors/magic-tower.toml "$scratch/tower-4.toml"
for top in 3 4; do
    read -r _ winnable _ _ _ _ _ lost _ < <(python3 "$tower/answer.py" "$tower/joined-1-$top.txt")
    [[ $winnable == winnable ]] || fail "the known answer for $top floors has changed"
    if ((lost == 0)); then want='"soft_lock":null'; else want='"soft_lock":{'; fi
    for floor in 1 "$top"; do
        got=$(verdict --json --rules "$scratch/tower-$top.toml" "$tower/$floor.tmx")
        [[ $got == *'"solvable":true'* && $got == *"$want"* && $got == *'"complete":true'* && $got != *unmatched* ]] ||
            fail "$top floors of MagicTower, opened at $floor.tmx: ${got:0:300}"
    done
done

# The draft for this game needs only its start, and its furniture made solid as the comments say.
bevy=$SHARED/data/games/bevy-jam-5/tile-based-game.ldtk
(cd "$scratch" && "$KEYGRID" rules new bevy --from "$bevy") >/dev/null 2>&1
sed -i -E 's/^# (\[\[reader|layer =|is =)/\1/; s/^is = "(Barrel|Chair|Table|Crate.|Podium.?|Pouch)"/&\ncell = "wall"/' \
    "$scratch/bevy.toml"
got=$(verdict --deny unmatched --rules "$scratch/bevy.toml" --start 29,27 "$bevy")
[[ $got == *"can be won, with no soft-lock" ]] || fail "the draft for bevy-jam-5 gives: $got"
[[ $("$KEYGRID" solve --rules "$scratch/bevy.toml" --start 29,27 "$bevy") == \
    $("$KEYGRID" solve --rules "${bevy%/*}/rules.toml" --start 29,27 "$bevy") ]] ||
    fail "the draft for bevy-jam-5 gives another route than the known mapping"
echo "editors: $maps real maps load, and the mappings give the known answers"
