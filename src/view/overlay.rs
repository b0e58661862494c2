//! What moves by itself over the map, cell by cell.
//!
//! The *overlay* of a cell is all that the level's schedule has there at one time. Things that
//! spread are looked up by their time of arrival. All others are listed anew for each time, so
//! going on by a turn costs only those, and the cells that are newly taken.

use smallvec::SmallVec;

use super::look::Looks;
use crate::collections::{Map, Set};
use crate::model::{Direction, Position, Tile};
use crate::rule::Schedule;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Overlay {
    /// Each thing, with the way that it faces.
    pub(super) things: SmallVec<[(Tile, Option<Direction>); 1]>,
    pub(super) is_watched: bool,
    /// Whether something that patrols or blinks is here at some time.
    pub(super) is_visited: bool,
}

impl Overlay {
    pub(super) fn is_empty(&self) -> bool {
        self.things.is_empty() && !self.is_watched && !self.is_visited
    }

    /// Such as "guard `G` facing left, watched".
    pub(super) fn in_words(&self, looks: &Looks) -> String {
        let mut parts = Vec::new();
        for &(tile, heading) in &self.things {
            let facing = heading.map(|heading| format!(" facing {}", heading.in_words()));
            parts.push(looks.of(tile).details.clone() + &facing.unwrap_or_default());
        }
        if self.is_watched {
            parts.push("watched".into());
        }
        if self.is_visited && self.things.is_empty() {
            parts.push("something comes here".into());
        }
        parts.join("; ")
    }
}

/// The overlays of all cells at one time.
pub(crate) struct Overlays<'a> {
    looks: &'a Looks<'a>,
    time: u32,
    /// The cells with a thing that does not spread, and the cells that are watched.
    listed: Map<Position, Overlay>,
}

impl<'a> Overlays<'a> {
    pub(crate) fn new(looks: &'a Looks, time: u32) -> Self {
        let mut listed: Map<Position, Overlay> = Map::default();
        if let Some(schedule) = looks.level.schedule() {
            for thing in schedule.things_at(time) {
                listed.entry(thing.cell).or_default().things.push((thing.tile, thing.heading));
            }
            for cell in schedule.watched_at(time) {
                listed.entry(cell).or_default().is_watched = true;
            }
        }
        Self { looks, time, listed }
    }

    pub(crate) fn at(&self, cell: Position) -> Overlay {
        let Some(schedule) = self.looks.level.schedule() else { return Overlay::default() };
        let mut overlay = self.listed.get(&cell).cloned().unwrap_or_default();
        overlay.is_visited = self.looks.visited_by_things.contains(&cell);
        let index = self.looks.level.grid().index(cell);
        for spread in schedule.spreads.iter().filter(|spread| spread.arrival[index] <= self.time) {
            overlay.things.insert(0, (spread.tile, None));
        }
        overlay
    }
}

/// Follows the overlays through the turns of a walk.
pub(super) struct OverlayChanges<'a> {
    looks: &'a Looks<'a>,
    shown: Option<Overlays<'a>>,
    /// The cells to which things will still spread, with the time, and the soonest last.
    arrivals: Vec<(u32, Position)>,
}

impl<'a> OverlayChanges<'a> {
    pub(super) fn new(looks: &'a Looks, schedule: &Schedule) -> Self {
        let mut arrivals = Vec::new();
        for spread in &schedule.spreads {
            let cells = looks.level.grid().iter().map(|(cell, _)| cell);
            arrivals.extend(spread.arrival.iter().copied().zip(cells));
        }
        arrivals.sort_unstable_by(|one, other| other.cmp(one));
        Self { looks, shown: None, arrivals }
    }

    /// Goes on to `time`, and returns the overlays that have changed, in reading order. The first
    /// call returns all that are not empty.
    pub(super) fn advance(&mut self, time: u32) -> Vec<(Position, Overlay)> {
        if self.shown.as_ref().is_some_and(|shown| shown.time == time) {
            return Vec::new();
        }
        let now = Overlays::new(self.looks, time);
        let mut candidates: Set<Position> = now.listed.keys().copied().collect();
        match &self.shown {
            Some(before) => candidates.extend(before.listed.keys()),
            None => candidates.extend(&self.looks.visited_by_things),
        }
        // A clock goes back only after all spreading has ended.
        while let Some((_, cell)) = self.arrivals.pop_if(|&mut (arrival, _)| arrival <= time) {
            candidates.insert(cell);
        }
        let mut changes = Vec::new();
        for cell in candidates {
            let overlay = now.at(cell);
            if self.shown.as_ref().is_none_or(|before| before.at(cell) != overlay) {
                changes.push((cell, overlay));
            }
        }
        changes.sort_unstable_by_key(|&(cell, _)| cell);
        self.shown = Some(now);
        changes
    }
}
