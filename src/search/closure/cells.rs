//! The flood, one cell at a time: for any set of directions, wrap-around and any number of tiles.

use std::collections::VecDeque;

use super::ledger::{Ledger, OPEN, SHUT};
use crate::budget::Meter;
use crate::collections::Map;
use crate::model::{Grid, Position, Tile};
use crate::ruleset::Level;
use crate::search::Stop;

struct Flood<'a> {
    grid: &'a Grid,
    /// One bit for each cell that is flooded or waiting.
    touched: Vec<u64>,
    queue: VecDeque<u32>,
    waiting: Map<Tile, Vec<u32>>,
}

impl Flood<'_> {
    fn touch(&mut self, cell: Position, ledger: &Ledger) {
        let index = self.grid.index(cell);
        let (word, bit, tile) =
            (&mut self.touched[index / 64], 1 << (index % 64), self.grid.tile(index));
        if std::mem::replace(word, *word | bit) & bit != 0 {
            return;
        }
        match ledger.mark(tile) {
            SHUT => self.waiting.entry(tile).or_default().push(index as u32),
            mark if mark & OPEN != 0 => self.queue.push_back(index as u32),
            _ => {}
        }
    }
}

/// Floods `level` into `ledger`, and says whether the flood reached `goal`.
pub(super) fn flood(
    level: &Level,
    ledger: &mut Ledger,
    goal: Option<Position>,
    meter: &mut Meter,
) -> Result<bool, Stop> {
    let (grid, directions) = (level.grid(), level.movement().directions());
    let mut flood = Flood {
        grid,
        touched: vec![0; grid.area().div_ceil(64)],
        queue: VecDeque::new(),
        waiting: Map::default(),
    };
    let (mut reached_goal, mut is_outside, mut was_outside) = (false, false, false);
    for &walker in &level.start.walkers {
        if walker == Position::OUTSIDE { is_outside = true } else { flood.touch(walker, ledger) }
    }
    loop {
        if is_outside && !std::mem::replace(&mut was_outside, true) {
            directions
                .iter()
                .flat_map(|&way| level.topology().entrances(way))
                .for_each(|cell| flood.touch(cell, ledger));
        }
        let Some(index) = flood.queue.pop_front() else { return Ok(reached_goal) };
        meter.spend(1, || 8 * flood.touched.len() + 4 * flood.queue.capacity())?;
        let cell = grid.position(index as usize);
        reached_goal |= goal == Some(cell);
        ledger.enter(grid.tile(index as usize))?;
        flood.queue.extend(
            ledger.opened.drain(..).filter_map(|tile| flood.waiting.remove(&tile)).flatten(),
        );
        for &way in directions {
            match level.topology().neighbor(cell, way) {
                Some(next) => flood.touch(next, ledger),
                None => is_outside |= level.topology().has_outside(),
            }
        }
    }
}
