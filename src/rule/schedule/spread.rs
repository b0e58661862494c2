//! Things that spread, such as fire. One breadth-first search finds when each cell is taken.

use fixedbitset::FixedBitSet;

use super::behavior::Behavior;
use super::terrain::Terrain;
use crate::collections::BranchlessVec;
use crate::error::Error;
use crate::huge_pages::with_capacity;
use crate::model::{Clock, Direction, Position, Tile, Topology};

pub(crate) struct Spread {
    pub(crate) tile: Tile,
    pub(crate) is_solid: bool,
    /// For each cell in reading order, the time from which it is taken, or [`Self::NEVER`].
    pub(crate) arrival: Vec<u32>,
    last_arrival: u32,
}

/// Appends to `next` the cells in `direction` from `frontier` that are not barred, and bars them.
#[inline(never)]
fn take_neighbors(
    topology: &Topology,
    frontier: &[Position],
    direction: Direction,
    is_barred: &mut FixedBitSet,
    next: &mut BranchlessVec<Position>,
) {
    let mut next = next.appender(frontier.len());
    let words = is_barred.as_mut_slice();
    let width = topology.width() as usize;
    for &from in frontier {
        if let Some(to) = topology.neighbor(from, direction) {
            let index = to.row as usize * width + to.column as usize;
            let bit = 1 << (index % usize::BITS as usize);
            let word = &mut words[index / usize::BITS as usize];
            let is_new = *word & bit == 0;
            *word |= bit;
            next.push_if(to, is_new);
        }
    }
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
        let mut frontier = BranchlessVec::from(sources.to_vec());
        let mut next = BranchlessVec::default();
        is_barred.extend(sources.iter().map(|&cell| terrain.index(cell)));
        let mut time = 0;
        loop {
            for &cell in frontier.iter() {
                arrival[terrain.index(cell)] = time;
            }
            next.clear();
            for &direction in directions {
                take_neighbors(&terrain.topology, &frontier, direction, &mut is_barred, &mut next);
            }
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
