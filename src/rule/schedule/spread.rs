//! Things that spread, such as fire. One breadth-first search finds when each cell is taken.

use fixedbitset::FixedBitSet;

use super::behavior::Behavior;
use super::terrain::Terrain;
use crate::collections::BranchlessVec;
use crate::error::Error;
use crate::huge_pages::with_capacity;
use crate::model::{Adjacency, Clock, Direction, Position, Tile};

pub(crate) struct Spread {
    pub(crate) tile: Tile,
    pub(crate) is_solid: bool,
    /// For each cell in reading order, the time from which it is taken, or [`Self::NEVER`].
    pub(crate) arrival: Vec<u32>,
    last_arrival: u32,
}

impl Spread {
    pub(crate) const NEVER: u32 = u32::MAX;

    /// `is_barred` has the cells that it cannot take.
    pub(super) fn new(
        tile: Tile,
        behavior: &Behavior,
        terrain: &Terrain,
        sources: &[Position],
        directions: &[Direction],
        mut is_barred: FixedBitSet,
    ) -> Self {
        let mut arrival = with_capacity(terrain.area());
        arrival.resize(terrain.area(), Self::NEVER);
        let topology = terrain.topology.with_directions(directions);
        let adjacency = Adjacency::new(&topology);
        let sources = Vec::from_iter(sources.iter().map(|&cell| topology.place(cell)));
        is_barred.extend(sources.iter().map(|place| place.index()));
        let mut frontier = BranchlessVec::from(sources);
        let mut next = BranchlessVec::default();
        let mut time = 0;
        loop {
            for place in frontier.iter() {
                arrival[place.index()] = time;
            }
            next.clear();
            adjacency.expand(frontier.iter().copied(), &mut next, |_, to| {
                (to, !is_barred.put(to.index()))
            });
            if next.is_empty() {
                return Self { tile, is_solid: behavior.is_solid, arrival, last_arrival: time };
            }
            std::mem::swap(&mut frontier, &mut next);
            time += 1;
        }
    }

    pub(super) fn clock(&self) -> Result<Clock, Error> {
        Clock::new(self.last_arrival.into(), 1)
    }
}
