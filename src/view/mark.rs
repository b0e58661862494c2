//! The marks that point at cells.

use super::look::Looks;
use crate::model::Position;

/// Why a cell is pointed at. A later kind is drawn over an earlier one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum MarkKind {
    Goal,
    Warning,
    Blamed,
    Unreached,
    Fatal,
}

impl MarkKind {
    /// Its words in a legend.
    pub(super) fn meaning(self) -> &'static str {
        match self {
            Self::Goal => "goal",
            Self::Warning => "warning",
            Self::Blamed => "to blame",
            Self::Unreached => "out of reach",
            Self::Fatal => "fatal move",
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct CellMark {
    pub(super) cell: Position,
    pub(super) kind: MarkKind,
    /// The number of the caption that tells of it.
    pub(super) number: Option<usize>,
}

impl CellMark {
    pub(super) fn goals(looks: &Looks) -> Vec<Self> {
        let mark = |cell| Self { cell, kind: MarkKind::Goal, number: None };
        looks.goal_cells().into_iter().map(mark).collect()
    }
}
