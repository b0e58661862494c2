#!/usr/bin/env bash
# Each judge's rule set against its published samples, and against its naive oracle on generated inputs.
set -euo pipefail
source .ci/lib.sh
need_shared_data
python3 -B "$(dirname "$0")/judges.py" "$KEYGRID" "$SHARED/data/judge"
