#!/usr/bin/env bash
# The further published puzzles: each rule set against its samples and its oracle, and Sokoban.
set -euo pipefail
source .ci/lib.sh
need_shared_data
python3 -B "$(dirname "$0")/judges.py" "$KEYGRID" "$SHARED/data/shelf"

moves=$("$KEYGRID" solve --rules sokoban "$SHARED/data/games/boxoban/first-three.txt" | xargs)
[[ $moves == "23 44 21" ]] || { echo "sokoban gives $moves" >&2; exit 1; }
echo "sokoban: $moves"
