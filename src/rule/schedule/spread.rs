//! Things that spread, such as fire. One breadth-first search finds when each cell is taken.

use fixedbitset::FixedBitSet;

use super::behavior::Behavior;
use super::terrain::Terrain;
use crate::error::Error;
use crate::huge_pages::with_capacity;
use crate::model::{Clock, Direction, Position, Tile};

pub(crate) struct Spread {
    pub(crate) tile: Tile,
    pub(crate) is_solid: bool,
    /// For each cell in reading order, the time from which it is taken, or [`Self::NEVER`].
    pub(crate) arrival: Vec<u32>,
    last_arrival: u32,
}

impl Spread {
    pub(crate) const NEVER: u32 = u32::MAX;

    /// `fuel` has the cells that it can take.
    pub(super) fn new(
        tile: Tile,
        behavior: &Behavior,
        terrain: &Terrain,
        sources: &[Position],
        directions: &[Direction],
        mut fuel: FixedBitSet,
    ) -> Self {
        let mut arrival = with_capacity(terrain.area());
        arrival.resize(terrain.area(), Self::NEVER);
        let mut frontier = sources.to_vec();
        let mut next = Vec::new();
        for &cell in sources {
            arrival[terrain.index(cell)] = 0;
            fuel.remove(terrain.index(cell));
        }
        let mut time = 0;
        loop {
            for from in frontier.drain(..) {
                for &direction in directions {
                    let Some(to) = terrain.topology.neighbor(from, direction) else { continue };
                    let index = terrain.index(to);
                    if fuel.contains(index) {
                        fuel.remove(index);
                        arrival[index] = time + 1;
                        next.push(to);
                    }
                }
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
