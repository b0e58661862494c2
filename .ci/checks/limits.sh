#!/usr/bin/env bash
# The limits of docs/limits.md, each at its edge and past it, under a cap on memory.
set -euo pipefail
python3 -B "$(dirname "$0")/limits.py" "$KEYGRID"
