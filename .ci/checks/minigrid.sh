#!/bin/bash
# The `minigrid` rule set against known answers, and against the real package on fresh seeds.
set -euo pipefail

if [ -n "${SHARED:-}" ]; then
    data=$SHARED/data/minigrid
    files=0
    while IFS=$'\t' read -r file _ fewest _; do
        answer=$("$KEYGRID" solve --rules minigrid "$data/$file")
        [ "$answer" = "$fewest" ] || { echo "$file: $answer, expected $fewest" >&2; exit 1; }
        files=$((files + 1))
    done < <(tail -n +2 "$data/answers.tsv")
    [ "$files" = 36 ] || { echo "found $files of the 36 files" >&2; exit 1; }
    echo "minigrid: $files files match their answers"
else
    echo "minigrid: no shared folder, so the files with known answers are skipped"
fi

venv=target/minigrid-venv
if ! "$venv/bin/python" -c 'import minigrid' >/dev/null 2>&1; then
    python3 -m venv "$venv"
    "$venv/bin/pip" install --quiet 'minigrid>=3,<4'
fi
"$venv/bin/python" examples/minigrid/oracle.py MiniGrid-DoorKey-8x8-v0 "$RANDOM" | grep 'actions, reward 0\.9'
PYTHONPATH=examples/minigrid "$venv/bin/python" .ci/checks/minigrid_plans.py "$RANDOM"
