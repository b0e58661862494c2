//! Changes to a level's text that are made on its map.

use keygrid::{Error, Input, Position, Sketch};
use serde::Deserialize;

use crate::project::Project;

/// `blank` is the glyph of plain floor.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum Change {
    Paint { cells: Vec<[u32; 2]>, glyph: char, blank: char },
    Resize { height: u32, width: u32, blank: char },
}

/// The text of the level's file after `change`.
pub(crate) fn apply(project: &Project, change: &Change) -> Result<String, Error> {
    let rules = project.rules()?;
    let mut sketch = Sketch::read(&rules, project.input()?, project.case)?;
    match *change {
        Change::Resize { height, width, blank } => sketch.resize(height, width, blank)?,
        Change::Paint { ref cells, glyph, blank } => {
            let cells =
                Vec::from_iter(cells.iter().map(|&[row, column]| Position::new(row, column)));
            let holds_glyph = |cell: &Position| sketch.glyph(*cell) == Some(glyph);
            let copies = Vec::from_iter(sketch.grid().iter().map(|(at, _)| at).filter(holds_glyph));
            let mut moved = sketch.clone();
            for &cell in &cells {
                sketch.paint(cell, glyph)?;
            }
            // Where the rules allow only one of a glyph, as of a start, painting it moves it.
            let is_valid = |sketch: &Sketch| {
                rules.read(Input::text(sketch.to_string())).all(|level| level.is_ok())
            };
            if let (&[from], Some(&to)) = (&copies[..], cells.last())
                && !is_valid(&sketch)
            {
                moved.paint(from, blank)?;
                moved.paint(to, glyph)?;
                if is_valid(&moved) {
                    sketch = moved;
                }
            }
        }
    }
    Ok(sketch.to_string())
}
