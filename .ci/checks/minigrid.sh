#!/bin/bash
# The `minigrid` rule set against known answers, and against the real package on other seeds.
set -euo pipefail
source .ci/lib.sh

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
    skip_part "there is no ../shared/data, which has the files with known answers"
fi

venv=target/minigrid-venv
need_python_packages "$venv" minigrid==3.3.0
"$venv/bin/python" examples/minigrid/oracle.py MiniGrid-DoorKey-8x8-v0 9328 | grep 'actions, reward 0\.9'
PYTHONPATH=examples/minigrid "$venv/bin/python" .ci/checks/minigrid_plans.py 9328
