//! One self-contained page, which replays the frames that the engine computed.

mod data;

use super::scene::{Limit, Scene};
use super::svg::Escaped;
use crate::error::{Error, Setting};
use crate::format::Levels;
use crate::ruleset::Level;

const MAX_CASES: usize = 1000;
const MAX_CELLS: usize = 4_000_000;
const PAGE: Limit = Limit {
    output: "a page",
    cells: MAX_CELLS,
    side: 10_000,
    advice: "`keygrid explain` crops a level to where things happen",
};

/// A page of HTML that replays `scenes`, and loads nothing from elsewhere.
///
/// # Errors
/// If there are no scenes or more than 1,000, more than 4 million cells in all, or a side over 10,000.
pub fn page(scenes: &[Scene]) -> Result<String, Error> {
    let first = scenes.first().ok_or_else(|| Error::new("there is no level to draw"))?;
    scenes.iter().try_for_each(|scene| PAGE.admit(scene.level))?;
    admit(scenes.len(), scenes.iter().map(|scene| scene.level.grid().area()).sum())?;
    // With no `<` left in it, nothing in the data can end its element or open a comment.
    let data = data::json(scenes).replace('<', "\\u003c");
    Ok(format!(
        include_str!("page.html"),
        title = Escaped(&first.title),
        style = include_str!("page.css"),
        data = data,
        script =
            concat!(include_str!("reel.js"), include_str!("board.js"), include_str!("page.js")),
    ))
}

/// Reads all of `levels`, and stops as soon as they are more than a [`page`] takes.
///
/// # Errors
/// If a level cannot be read, or the levels pass a limit of [`page`].
pub fn read_for_page(levels: Levels) -> Result<Vec<Level>, Error> {
    let (mut kept, mut cells) = (Vec::new(), 0);
    for level in levels {
        let level = level?;
        PAGE.admit(&level)?;
        cells += level.grid().area();
        kept.push(level);
        admit(kept.len(), cells)?;
    }
    Ok(kept)
}

fn admit(cases: usize, cells: usize) -> Result<(), Error> {
    if cases <= MAX_CASES && cells <= MAX_CELLS {
        return Ok(());
    }
    let message = format!("a page takes at most {MAX_CASES} cases, of {MAX_CELLS} cells in all");
    Err(Error::new(message).mended_by(Setting::Case, "pick one case"))
}
