//! A list of frames, each of which says what differs from the one before.
//!
//! A frame holds only changes, so a timeline's size is linear in the length of what it shows.

use smallvec::SmallVec;

use super::floor_plan::Square;
use super::look::Looks;
use crate::collections::IndexSet;
use crate::graph::Walk;
use crate::model::{Direction, Fate, Item, Move, Position, Tile};
use crate::words::printable;

/// How a walker got to a square.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum HopKind {
    Step,
    /// Over other cells, or to another floor.
    Leap,
    /// By a way that is not drawn, such as round the outside.
    Unseen,
    /// It has waited there.
    Wait,
}

/// One arrival of a walker. A move has several if the walker is carried on.
#[derive(Clone, Copy, Debug)]
pub(super) struct Hop {
    pub(super) to: Square,
    pub(super) kind: HopKind,
}

#[derive(Default)]
pub(super) struct FrameDelta {
    pub(super) by: Option<Move>,
    pub(super) hops: SmallVec<[Hop; 1]>,
    /// The cells that hold another tile now.
    pub(super) tiles: Vec<(Position, Tile)>,
    /// The items whose count has changed, with the new count.
    pub(super) items: Vec<(Item, u32)>,
    /// The cells that the situation's round reaches in this frame.
    pub(super) reached: Vec<Position>,
    /// An index into [`Timeline::situations`].
    pub(super) situation: usize,
    /// The time on the level's clock, and the cost of the walk so far.
    pub(super) time: u32,
    pub(super) cost: u64,
}

/// What holds in a frame beside the map and the inventory. Many frames share one.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(crate) struct Situation {
    /// Remarks such as "facing east" and "won".
    pub(crate) notes: Vec<String>,
    pub(crate) heading: Option<Direction>,
    /// The doors and gates that stand open, in order.
    pub(crate) open: Vec<Tile>,
    /// The index of the round under way, in a timeline of the rounds.
    pub(super) round: Option<usize>,
    /// Whether the walker is dead or stuck.
    pub(super) is_lost: bool,
}

impl Situation {
    pub(crate) fn of(looks: &Looks, walk: &mut Walk) -> Self {
        let open = looks.open_tiles(walk);
        Self { open, ..Self::without_doors(looks, walk) }
    }

    /// All but `open`, which takes far longer to find than the rest.
    pub(super) fn without_doors(looks: &Looks, walk: &mut Walk) -> Self {
        let movement = looks.level.movement();
        let (heading, notes) = walk.view(|step| (movement.heading(step), movement.notes(step)));
        let mut notes: Vec<String> = notes.iter().map(|note| printable(note).into()).collect();
        let fate = walk.state().fate();
        match fate {
            Fate::Won => notes.push("won".into()),
            Fate::Dead => notes.push("dead".into()),
            Fate::Playing => {}
        }
        Self { notes, heading, is_lost: fate == Fate::Dead, ..Self::default() }
    }

    pub(crate) fn is_open(&self, tile: Tile) -> bool {
        self.open.binary_search(&tile).is_ok()
    }
}

pub(super) struct Timeline {
    /// The first is the level's start, and changes nothing.
    pub(super) frames: Vec<FrameDelta>,
    pub(super) situations: IndexSet<Situation>,
    /// Why it ends before its route does, as a sentence.
    pub(super) cut_short: Option<String>,
}

impl Timeline {
    /// The start alone.
    pub(super) fn still(looks: &Looks) -> Self {
        let mut walk = Walk::new(looks.level);
        let start = Situation::of(looks, &mut walk);
        let time = walk.state().time();
        Self {
            frames: vec![FrameDelta { time, cost: walk.cost(), ..FrameDelta::default() }],
            situations: IndexSet::from_iter([start]),
            cut_short: None,
        }
    }

    pub(super) fn situation(&self, frame: &FrameDelta) -> &Situation {
        &self.situations[frame.situation]
    }

    /// The length of the whole track.
    pub(super) fn hop_count(&self) -> usize {
        self.frames.iter().map(|frame| frame.hops.len()).sum()
    }

    /// Whether its costs say more than the count of its moves.
    pub(super) fn has_costs(&self) -> bool {
        (0..).zip(&self.frames).any(|(moves, frame)| frame.by.is_some() && frame.cost != moves)
    }

    pub(super) fn has_waits(&self) -> bool {
        self.frames.iter().flat_map(|frame| &frame.hops).any(|hop| hop.kind == HopKind::Wait)
    }

    /// Adds a note to the last frame, unless that is not the end of the route.
    pub(super) fn end_with(&mut self, note: &str, is_lost: bool) {
        if let Some(last) = self.frames.last_mut()
            && self.cut_short.is_none()
        {
            let mut ending = self.situations[last.situation].clone();
            ending.notes.push(note.into());
            ending.is_lost = is_lost;
            last.situation = self.situations.insert_full(ending).0;
        }
    }
}
