//! One thing that a check finds, and its kinds and causes.

use std::fmt;
use std::str::FromStr;

use crate::error::Error;
use crate::model::{Position, Route};

/// One fault or warning. `Display` gives its message.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Finding {
    /// What sort of thing was found.
    pub kind: Kind,
    /// Why the goal or an item cannot be reached.
    pub cause: Option<Cause>,
    /// In the designer's words. Names from the level's files stand in it unescaped.
    pub message: String,
    /// The cells that it is about. For a soft-lock they are the cells of its fatal moves, and the
    /// first is the one that ends `route`.
    pub cells: Vec<Position>,
    /// The doors, keys and obstacles that the message blames.
    pub blamed: Vec<Position>,
    /// For a soft-lock or something missable: moves from the start, of which the last is to blame.
    pub route: Option<Route>,
    /// What makes that last move one that cannot be undone: a ledge, a bridge, a lock, or a block
    /// at the cell where it starts.
    pub culprit: Option<Position>,
}

impl Finding {
    pub(super) fn new(kind: Kind, message: String, cells: Vec<Position>) -> Self {
        Self { kind, cause: None, message, cells, blamed: Vec::new(), route: None, culprit: None }
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

/// What sort of thing a [`Finding`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Kind {
    /// No route wins.
    Unsolvable,
    /// A move leaves the player alive, with no way to win.
    SoftLock,
    /// No route gets to a key, a treasure, a switch or an exit.
    ItemOutOfReach,
    /// No route gets to a stretch of floor.
    RoomOutOfReach,
    /// Nothing on the map gives what a door needs.
    DoorWithoutKey,
    /// Nothing on the map, nor the goal, needs a key.
    KeyWithoutDoor,
    /// Open ground joins all sides of a door.
    DoorBypassed,
    /// The level's file holds something that was not understood, or a start or an exit in a wall.
    /// The verdict rests on ignoring it.
    Unmatched,
    /// A move puts treasure out of reach for good, though the level can still be won.
    Missable,
}

impl Kind {
    /// Every kind.
    pub const ALL: &[Self] = &[
        Self::Unsolvable,
        Self::SoftLock,
        Self::ItemOutOfReach,
        Self::RoomOutOfReach,
        Self::DoorWithoutKey,
        Self::KeyWithoutDoor,
        Self::DoorBypassed,
        Self::Unmatched,
        Self::Missable,
    ];

    /// Its name in reports and on the command line.
    pub fn name(self) -> &'static str {
        match self {
            Self::Unsolvable => "unsolvable",
            Self::SoftLock => "soft-lock",
            Self::ItemOutOfReach => "item-out-of-reach",
            Self::RoomOutOfReach => "room-out-of-reach",
            Self::DoorWithoutKey => "door-without-key",
            Self::KeyWithoutDoor => "key-without-door",
            Self::DoorBypassed => "door-bypassed",
            Self::Unmatched => "unmatched",
            Self::Missable => "missable",
        }
    }

    /// Whether it fails a check by default. The other kinds are warnings.
    pub fn is_fault(self) -> bool {
        matches!(self, Self::Unsolvable | Self::SoftLock)
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Kind {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        Error::choose("kind", name, Self::ALL, Self::name)
    }
}

/// The root of why something cannot be reached. A switch counts as the key of its gates.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Cause {
    /// A key is needed that is nowhere on the map.
    NoSuchKey,
    /// A key lies behind a door that needs it.
    KeyBehindOwnDoor,
    /// Several keys lock each other in.
    KeyCycle,
    /// Keys that are counted or spent do not go round.
    TooFewKeys,
    /// Walls leave no way there.
    WalledOff,
    /// Something else is in the way, such as a ledge, a pit or a block.
    Obstacle,
    /// The map has no exit.
    NoExit,
    /// Every win takes more moves than the limit allows.
    TooFewMoves,
    /// No single cell is to blame: no route meets all of the goal at once.
    GoalNeverMet,
}

impl Cause {
    /// Its name in JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::NoSuchKey => "no-such-key",
            Self::KeyBehindOwnDoor => "key-behind-own-door",
            Self::KeyCycle => "key-cycle",
            Self::TooFewKeys => "too-few-keys",
            Self::WalledOff => "walled-off",
            Self::Obstacle => "obstacle",
            Self::NoExit => "no-exit",
            Self::TooFewMoves => "too-few-moves",
            Self::GoalNeverMet => "goal-never-met",
        }
    }
}

impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
