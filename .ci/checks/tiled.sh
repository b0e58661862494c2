#!/usr/bin/env bash
# Lints and type-checks the Tiled extension, then saves maps with it in real Tiled, off screen.
set -euo pipefail
source .ci/lib.sh

need_program tiled tiled
need_program npm nodejs npm
root=$PWD
extension=$root/examples/editors/check-on-save.mjs
cd .ci/tiled
# The lock file pins the linters, so they are installed anew whenever it changes.
if ! cmp -s package-lock.json node_modules/installed.json; then
    npm ci --silent --no-audit --no-fund
    cp package-lock.json node_modules/installed.json
fi
npx eslint --max-warnings 0 --stdin --stdin-filename extension.mjs <"$extension"
npx eslint --max-warnings 0 .
npx tsc

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
mkdir -p bin config/tiled/extensions config/mapeditor.org
printf '#!/usr/bin/env bash\necho >>%q/runs\nexec %q "$@"\n' "$scratch" "$KEYGRID" >bin/keygrid
chmod +x bin/keygrid
cp "$extension" "$root/.ci/tiled/driver.mjs" config/tiled/extensions
cp -r "$extension" "$root"/examples/editors/{keep,stone.png} .
# Without these, Tiled would ask the network for news.
printf '[Install]\nCheckForUpdates=false\nDisplayNews=false\n' >config/mapeditor.org/tiled.conf

# Saves a map in Tiled. Each further argument is a pattern that a line of Tiled's output must match.
expect() {
    local map=$1 pattern tiled_id
    shift
    rm -rf data
    : >runs
    : >log
    PATH=$scratch/bin:$PATH QT_QPA_PLATFORM=offscreen XDG_CONFIG_HOME=$scratch/config XDG_DATA_HOME=$scratch/data \
        timeout 60 tiled --new-instance "$scratch/$map" >log 2>&1 &
    tiled_id=$!
    until grep -q 'the driver is done' log || ! kill -0 "$tiled_id" 2>/dev/null; do sleep 0.2; done
    kill "$tiled_id" 2>/dev/null || true
    wait "$tiled_id" || true
    for pattern in 'the driver is done' "$@"; do
        grep -qE "$pattern" log || { printf 'tiled: %s gave no /%s/:\n%s\n' "$map" "$pattern" "$(<log)" >&2; exit 1; }
    done
    [[ $(wc -l <runs) == 2 ]] || { echo "tiled: the extension and the driver's copy did not both run" >&2; exit 1; }
}

expect keep/hall.tmx 'keygrid: 0 finding'

# The key becomes something unknown, so the findings lie in both maps.
sed -i 's/type="key"/type="amulet"/' keep/crypt.tmx
expect keep/hall.tmx 'error at hall.tmx:5,1 1x1: keygrid, unsolvable' 'warn at crypt.tmx:5,2 1x1: keygrid, unmatched'

# A rule file above the map's folder knows the amulet. The crypt names the hall as its game.
printf 'format = 1\nextends = "tiled"\n[[reader.match]]\nis = "amulet"\ncell = "key"\n' >keygrid.toml
sed -i 's|<tileset|<properties><property name="keygrid-game" value="hall.tmx"/></properties>&|' keep/crypt.tmx
expect keep/crypt.tmx 'keygrid: 0 finding\(s\) in hall.tmx'

echo 'format = "one"' >keygrid.toml
expect keep/hall.tmx 'error at .*keygrid: error'
echo "tiled: the extension reports findings in $(QT_QPA_PLATFORM=offscreen tiled --version 2>&1 | tail -1), and each selects its cell"
