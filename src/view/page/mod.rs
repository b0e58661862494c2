//! One self-contained page, which replays the frames that the engine computed.

use super::board_data::{self, TileSelection};
use super::scene::Scene;
use super::size_limit::SizeLimit;
use super::svg::Escaped;
use crate::error::{Error, Setting};
use crate::format::Levels;
use crate::ruleset::Level;

const MAX_CASES: usize = 1000;

/// The page's JavaScript modules, each after those that it imports.
const MODULES: [&str; 4] = [
    include_str!("data.js"),
    include_str!("painter.js"),
    include_str!("board.js"),
    include_str!("page.js"),
];

/// A page of HTML that replays `scenes`, and loads nothing from elsewhere.
///
/// # Errors
/// If there are no scenes or more than 1,000, more than 4 million cells in all, or a side over
/// 10,000.
pub fn page(scenes: &[Scene]) -> Result<String, Error> {
    let first = scenes.first().ok_or_else(|| Error::new("there is no level to draw"))?;
    let mut cells = 0;
    for scene in scenes {
        SizeLimit::PAGE.admit(scene.content.level)?;
        cells += scene.content.level.grid().area();
    }
    admit_cases(scenes.len(), cells)?;
    let data = board_data::json(scenes.iter().map(|scene| &scene.content), TileSelection::Used);
    Ok(format!(
        include_str!("page.html"),
        title = Escaped(&first.content.title),
        style = include_str!("page.css"),
        // With no `<` left in it, nothing in the data can end its element or open a comment.
        data = data.replace('<', "\\u003c"),
        script = script(),
    ))
}

/// The modules joined into one. Each import is one line, and no two modules declare the same name.
fn script() -> String {
    let lines = MODULES.iter().flat_map(|module| module.split_inclusive('\n'));
    lines.filter(|line| !line.starts_with("import ")).collect()
}

/// Reads all of `levels`, and stops as soon as they are more than a [`page`] takes.
///
/// # Errors
/// If a level cannot be read, or the levels pass a limit of [`page`].
pub fn read_for_page(levels: Levels) -> Result<Vec<Level>, Error> {
    let mut kept = Vec::new();
    let mut cells = 0;
    for level in levels {
        let level = level?;
        SizeLimit::PAGE.admit(&level)?;
        cells += level.grid().area();
        kept.push(level);
        admit_cases(kept.len(), cells)?;
    }
    Ok(kept)
}

fn admit_cases(cases: usize, cells: usize) -> Result<(), Error> {
    let max_cells = SizeLimit::PAGE.cells;
    if cases <= MAX_CASES && cells <= max_cells {
        return Ok(());
    }
    let message = format!("a page takes at most {MAX_CASES} cases, of {max_cells} cells in all");
    Err(Error::new(message).mended_by(Setting::Case, "pick one case"))
}
