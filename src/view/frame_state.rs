//! The level as it stands in one frame of a timeline.

use std::collections::BTreeMap;

use super::floor_plan::Square;
use super::look::{Look, Looks};
use super::overlay::Overlays;
use super::timeline::{FrameDelta, Hop, HopKind, Situation, Timeline};
use crate::model::{Grid, Inventory, Position, Tile};
use crate::rule::Role;

pub(super) struct FrameState<'a> {
    pub(super) looks: &'a Looks<'a>,
    timeline: &'a Timeline,
    grid: Grid,
    pub(super) inventory: Inventory,
    pub(super) situation: &'a Situation,
    time: u32,
    /// Where blocks come to rest, in a picture that shows the start.
    pub(super) final_blocks: Vec<(Position, Tile)>,
    /// `None` for a walker who has not yet come in from the outside.
    pub(super) walkers: Vec<Option<Square>>,
    /// For each walker, the way that it came.
    pub(super) tracks: Vec<Vec<Hop>>,
    /// By cell, the index of the round that reached it.
    pub(super) rounds: Vec<Option<u32>>,
}

impl<'a> FrameState<'a> {
    /// The first frame.
    pub(super) fn new(looks: &'a Looks, timeline: &'a Timeline) -> Self {
        let start = looks.level.start();
        let walkers: Vec<_> =
            start.walkers().map(|cell| cell.map(|cell| looks.plan.square(cell))).collect();
        let track =
            |at: &Option<Square>| Vec::from_iter(at.map(|to| Hop { to, kind: HopKind::Unseen }));
        Self {
            looks,
            timeline,
            grid: looks.level.grid().clone(),
            inventory: start.inventory().clone(),
            situation: timeline.situation(&timeline.frames[0]),
            time: timeline.frames[0].time,
            final_blocks: Vec::new(),
            tracks: walkers.iter().map(track).collect(),
            walkers,
            rounds: vec![None; looks.level.grid().area()],
        }
    }

    /// The first frame, with the tracks and the rounds of all others.
    pub(super) fn summary(looks: &'a Looks, timeline: &'a Timeline) -> Self {
        let mut state = Self::new(looks, timeline);
        let mut final_tiles = BTreeMap::new();
        for frame in &timeline.frames {
            state.trace(frame);
            final_tiles.extend(frame.tiles.iter().copied());
        }
        let has_come = |&(cell, tile): &(Position, Tile)| {
            looks.of(tile).role == Role::Block && looks.at_start(cell).role != Role::Block
        };
        state.final_blocks = final_tiles.into_iter().filter(has_come).collect();
        state
    }

    /// Adds the track and the reached cells of `frame`, and leaves everything where it was.
    fn trace(&mut self, frame: &FrameDelta) {
        if let Some(by) = frame.by {
            self.tracks[by.walker].extend(&frame.hops);
        }
        let round = self.timeline.situation(frame).round.map(|round| round as u32);
        for &cell in &frame.reached {
            self.rounds[self.grid.index(cell)] = round;
        }
    }

    /// Goes on to the next frame.
    pub(super) fn advance(&mut self, frame: &FrameDelta) {
        self.trace(frame);
        self.situation = self.timeline.situation(frame);
        self.time = frame.time;
        for &(cell, tile) in &frame.tiles {
            self.grid.set(cell, tile);
        }
        for &(item, count) in &frame.items {
            self.inventory.set(item, count);
        }
        if let (Some(by), Some(hop)) = (frame.by, frame.hops.last()) {
            self.walkers[by.walker] = Some(hop.to);
        }
    }

    /// What moves by itself, as it stands in this frame.
    pub(super) fn overlays(&self) -> Overlays<'a> {
        Overlays::new(self.looks, self.time)
    }

    pub(super) fn tile(&self, cell: Position) -> Tile {
        self.grid.tile(self.grid.index(cell))
    }

    pub(super) fn look(&self, cell: Position) -> &'a Look {
        self.looks.of(self.tile(cell))
    }

    pub(super) fn round(&self, cell: Position) -> Option<u32> {
        self.rounds[self.grid.index(cell)]
    }

    /// Whether a door or a gate at `cell` is drawn open.
    pub(super) fn is_open(&self, cell: Position) -> bool {
        let is_passed = self.situation.round.is_some() && self.round(cell).is_some();
        self.look(cell).is_barrier && (is_passed || self.situation.is_open(self.tile(cell)))
    }

    /// The number that a walker is drawn with, if there are several.
    pub(super) fn walker_number(&self, walker: usize) -> Option<usize> {
        (self.walkers.len() > 1).then_some(walker + 1)
    }
}
