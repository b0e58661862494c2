// Runs in Tiled beside the extension. It saves the first map that opens, and prints each issue with
// the cell that activating it selects.
//
// A script cannot reach the Issues view. So a second copy of the extension is run here, with a
// `tiled` that keeps the callbacks and passes the rest on.

/** @type {{ severity: string, text: string, activated: () => void }[]} */
const issues = [];

/** @param {"error" | "warn"} severity */
function recorder(severity) {
    return (/** @type {string} */ text, /** @type {() => void} */ activated) => {
        issues.push({ severity, text, activated });
    };
}

const spy = {
    error: recorder("error"),
    warn: recorder("warn"),
    log: (/** @type {string} */ text) => console.log(text),
    open: (/** @type {string} */ path) => tiled.open(path),
    assetSaved: tiled.assetSaved,
    get mapEditor() {
        return tiled.mapEditor;
    },
    set activeAsset(/** @type {Asset} */ asset) {
        tiled.activeAsset = asset;
    },
};

function run() {
    const source = new TextFile("check-on-save.mjs", TextFile.ReadOnly);
    new Function("tiled", source.readAll())(spy);
    source.close();
    tiled.trigger("Save");
    for (const { severity, text, activated } of issues) {
        activated();
        const map = /** @type {TileMap} */ (tiled.activeAsset);
        const { x, y, width, height } = map.selectedArea.boundingRect;
        console.log(`${severity} at ${FileInfo.fileName(map.fileName)}:${x},${y} ${width}x${height}: ${text}`);
    }
}

let hasRun = false;
tiled.activeAssetChanged.connect(() => {
    if (hasRun) return;
    hasRun = true;
    try {
        run();
    } catch (error) {
        console.log(`the driver failed: ${error}`);
    }
    console.log("the driver is done");
});
