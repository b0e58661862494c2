// A Tiled extension: each time a map is saved, keygrid checks it, and the findings appear in the
// Issues view. Double-click one to select its cell. Copy this file into Tiled's extensions folder.

/** The name of the program, or its full path if Tiled cannot find it. */
const PROGRAM = "keygrid";

/**
 * @typedef {{ kind: string, severity: string, message: string, cells: { label: string }[] }} Finding
 * @typedef {{ findings: Finding[], complete: boolean }} Report
 */

/**
 * The nearest `keygrid.toml` in a folder or above it.
 * @param {string} folder
 * @returns {string | undefined}
 */
function ruleFile(folder) {
    const path = FileInfo.joinPaths(folder, "keygrid.toml");
    if (File.exists(path)) return path;
    const parent = FileInfo.path(folder);
    return parent.length > 0 && parent.length < folder.length ? ruleFile(parent) : undefined;
}

/**
 * Selects the cell that keygrid calls `label`, such as "map cellar.tmx, x 4, y 7 (layer doors)".
 * @param {string} label
 * @param {string} checked The file that was checked, from which the paths of maps count.
 * @param {string} saved The map that was saved, which a label with no map means.
 */
function select(label, checked, saved) {
    const place = /^(?:map (.+?), )?x (-?\d+), y (-?\d+)/.exec(label);
    if (!place) return;
    const path = place[1] ? FileInfo.joinPaths(FileInfo.path(checked), place[1]) : saved;
    const map = /** @type {TileMap | null} */ (tiled.open(FileInfo.cleanPath(path)));
    if (!map) return;
    const x = Number(place[2]);
    const y = Number(place[3]);
    tiled.activeAsset = map;
    map.selectedArea.set(Qt.rect(x, y, 1, 1));
    tiled.mapEditor.currentMapView.centerOn((x + 0.5) * map.tileWidth, (y + 0.5) * map.tileHeight);
}

/** @param {Asset} asset */
function check(asset) {
    if (!asset.isTileMap) return;
    const saved = asset.fileName;
    const folder = FileInfo.path(saved);
    // A map that is part of a larger game names the world or the first map in a string property.
    const game = asset.property("keygrid-game");
    const checked = game ? FileInfo.joinPaths(folder, String(game)) : saved;
    const rules = ruleFile(folder);
    const options = ["--json", "--timeout", "5"].concat(rules ? ["--rules", rules] : []);

    const keygrid = new Process();
    const status = keygrid.exec(PROGRAM, ["check"].concat(options, "--", checked), false);
    const lines = keygrid.readStdOut().split("\n").filter((line) => line.trim());
    const errors = keygrid.readStdErr().trim();
    keygrid.close();
    if (status === 2 || lines.length === 0) {
        tiled.error(`keygrid: ${errors || `cannot run \`${PROGRAM}\``}`, () => {});
    }
    for (const line of lines) {
        /** @type {Report} */
        const report = JSON.parse(line);
        for (const { kind, severity, message, cells } of report.findings) {
            const text = `keygrid, ${kind}: ${message}`;
            const activated = () => select(cells.length > 0 ? cells[0].label : "", checked, saved);
            if (severity === "error") tiled.error(text, activated);
            else if (severity === "warning") tiled.warn(text, activated);
        }
        if (!report.complete) tiled.warn("keygrid: the check did not finish in time", () => {});
    }
    // Scripts cannot clear the Issues view, so the Console shows how many issues are current.
    const count = lines.reduce((sum, line) => sum + JSON.parse(line).findings.length, 0);
    tiled.log(`keygrid: ${count} finding(s) in ${FileInfo.fileName(checked)}`);
}

tiled.assetSaved.connect(check);
