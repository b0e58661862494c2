#!/usr/bin/env bash
# Each judge's rule set against its published samples, and against its naive oracle on generated inputs.
set -euo pipefail
if [ -z "$SHARED" ]; then
    echo "no shared data: the judges' samples are skipped"
    exit 0
fi
python3 -B "$(dirname "$0")/judges.py" "$KEYGRID" "$SHARED/data/judge"
