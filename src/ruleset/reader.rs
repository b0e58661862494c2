//! The plugin traits for files that are not plain text grids.

use super::{Level, RuleSet};
use crate::error::Error;
use crate::input::Input;
use crate::model::Position;

/// Turns a file of some format into levels, usually through a [`LevelBuilder`](crate::LevelBuilder).
pub trait Reader: Send + Sync + 'static {
    /// Reads every level of `input`.
    ///
    /// # Errors
    /// If the file is faulty, or a level has more than [`Input::max_cells`].
    fn read(&self, input: &mut Input, rules: &RuleSet) -> Result<Vec<Level>, Error>;

    /// Reads every level of `input`, where one may be faulty and leave the others good.
    ///
    /// The default is all that [`read`](Self::read) gives, or its error alone.
    fn read_each(&self, input: &mut Input, rules: &RuleSet) -> Vec<Result<Level, Error>> {
        self.read(input, rules).map_or_else(|error| vec![Err(error)], |levels| levels.into_iter().map(Ok).collect())
    }

    /// The extensions of its files, without the dot, for finding them in a folder.
    fn extensions(&self) -> &[&str] {
        &[]
    }
}

/// Names cells in the terms of the editor that a level came from.
pub trait Places: Send + Sync + 'static {
    /// Such as "x 4, y 7 (layer doors, object 12)".
    fn describe(&self, position: Position) -> String;
}
