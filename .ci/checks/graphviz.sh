#!/usr/bin/env bash
# Graphviz reads what `keygrid graph` writes, and shows awkward names as they are.
set -euo pipefail
source .ci/lib.sh

need_program dot graphviz
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# Lays out a graph into drawn.svg. A warning from Graphviz is a failure too.
draw() {
    "$KEYGRID" graph "$@" 2> /dev/null | dot -Tsvg -o "$scratch/drawn.svg" 2> "$scratch/warnings"
    if [[ -s $scratch/warnings ]] || ! grep -q 'class="edge"' "$scratch/drawn.svg"; then
        echo "graph $*: $(cat "$scratch/warnings")" >&2
        exit 1
    fi
}

draw examples/museum.txt
draw examples/editors/vault.tmx
draw examples/editors/cellar.ldtk
draw --rules dungeon examples/crypt.txt
draw --rules dungeon --states examples/dungeons/cellar.txt

cat > "$scratch/names.toml" << 'END'
format = 1
extends = "dungeon"
cells.a = { rule = "key", look = { name = '"x" \N <b> &lt;' } }
END
echo 'a@A!' | draw --rules "$scratch/names.toml"
grep -qF '&quot;x&quot; \N &lt;b&gt; &amp;lt;' "$scratch/drawn.svg"
echo "graphviz: ok"
