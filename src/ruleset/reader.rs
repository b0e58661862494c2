//! The plugin traits for files that are not plain text grids.

use super::{Level, RuleSet};
use crate::error::Error;
use crate::input::Input;
use crate::model::Position;

/// The levels that a [`Reader`] finds. One may be faulty and leave the others good.
pub type LevelStream = Box<dyn Iterator<Item = Result<Level, Error>> + Send>;

/// Turns a file of some format into levels, usually through a [`LevelBuilder`](crate::LevelBuilder).
pub trait Reader: Send + Sync + 'static {
    /// The levels of `input`, which may be read all at once or as they are asked for. A level of
    /// more than [`Input::max_cells`] should be an error.
    ///
    /// # Errors
    /// If the file as a whole is faulty.
    fn read(&self, input: Input, rules: &RuleSet) -> Result<LevelStream, Error>;

    /// The extensions of its files, without the dot, for finding them in a folder.
    fn extensions(&self) -> &[&str] {
        &[]
    }

    /// For `keygrid rules show`: each kind of cell that it makes, and what stands for that in a file.
    fn legend(&self) -> Vec<(String, String)> {
        Vec::new()
    }
}

/// Names cells in the terms of the editor that a level came from.
pub trait PositionNames: Send + Sync + 'static {
    /// Such as "x 4, y 7 (layer doors, object 12)".
    fn describe(&self, position: Position) -> String;

    /// The `x` and the `y` by which [`describe`](Self::describe) calls a cell, for the rulers of
    /// pictures. By default there are none.
    fn coordinates(&self, _position: Position) -> Option<(i64, i64)> {
        None
    }

    /// The name of a floor, counted from 0. By default pictures number the floors.
    fn floor_name(&self, _floor: u32) -> Option<String> {
        None
    }
}
