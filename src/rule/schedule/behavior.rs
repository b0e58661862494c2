//! What a rule file can say of a thing that moves, blinks or watches.

use crate::model::{Direction, Tile};

#[derive(Clone, Debug)]
pub(crate) struct Behavior {
    /// Whether its body is a wall. If not, it is a pit, unless the thing is a fixture.
    pub(crate) is_solid: bool,
    /// Whether a walker may swap cells with it, and live.
    pub(crate) swaps: bool,
    pub(crate) motion: Motion,
    /// Whether it is there, for each turn of a cycle. It is never empty.
    pub(crate) blinks: Vec<bool>,
    pub(crate) gaze: Option<Gaze>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Motion {
    Still,
    /// Each turn it takes the cells of these tiles that lie one of these steps from it.
    Spreads {
        over: Vec<Tile>,
        by: Vec<Direction>,
    },
    /// It goes along its lane, and at the end vanishes or starts again from the other end.
    Drifts {
        direction: Direction,
        wraps: bool,
    },
    /// It goes to and fro along its lane.
    Paces(Direction),
    /// It takes these steps, where `None` is a wait, and then retraces them unless it is back.
    Patrols(Vec<Option<Direction>>),
}

/// The lines along which a thing watches.
#[derive(Clone, Debug)]
pub(crate) struct Gaze {
    /// It is empty for the way that the thing walks.
    pub(crate) directions: Vec<Direction>,
    /// Whether it looks one of those ways each turn, and not all at once.
    pub(crate) rotates: bool,
    /// How many cells far it sees.
    pub(crate) sight: u32,
}

impl Behavior {
    /// Whether it only watches. Such a thing stays on the grid, where its own handler acts.
    pub(crate) fn is_fixture(&self) -> bool {
        self.motion == Motion::Still && !self.blinks.contains(&false)
    }
}
