//! Drops the visits on cells that a spreading thing, such as fire, has already taken.
//!
//! No cell ever gets free again, so arriving earlier never hurts, and the marks hold as they do with
//! no schedule. Most of a front is far from the fire. So each visit is first tested against the
//! earliest time at which any cell of its block is taken, in a table that stays in the cache.

use super::automaton::Visit;
use super::class_grid::ClassGrid;
use crate::collections::retain_branchless;
use crate::model::Position;
use crate::rule::schedule::Spread;

/// A block is so many cells with consecutive numbers.
const BLOCK: usize = 64;

pub(super) struct Spreading<'a> {
    grid: &'a ClassGrid<'a>,
    spreads: &'a [Spread],
    /// By block.
    earliest: Vec<u32>,
}

impl<'a> Spreading<'a> {
    /// It is `None` if nothing spreads on the level.
    pub(super) fn new(grid: &'a ClassGrid<'a>) -> Option<Self> {
        let schedule = grid.level.board.schedule.as_ref()?;
        debug_assert!(schedule.only_spreads());
        let width = grid.level.grid().width() as usize;
        let mut earliest = vec![Spread::NEVER; grid.classes.len().div_ceil(BLOCK)];
        for spread in &schedule.spreads {
            for (row, arrivals) in (0..).zip(spread.arrival.chunks(width)) {
                let first = grid.frame.cell(Position::new(row, 0)) as usize;
                let (head, rest) = arrivals.split_at(width.min(BLOCK - first % BLOCK));
                let parts = std::iter::once(head).chain(rest.chunks(BLOCK));
                for (time, part) in earliest[first / BLOCK..].iter_mut().zip(parts) {
                    *time = part.iter().copied().fold(*time, u32::min);
                }
            }
        }
        Some(Self { grid, spreads: &schedule.spreads, earliest })
    }

    /// Drops from `visits`, which all come after so many `moves`, those whose cells are taken.
    #[inline]
    pub(super) fn drop_overtaken(&self, visits: &mut Vec<Visit>, moves: u64) {
        if moves == 0 {
            return;
        }
        let level = self.grid.level;
        let time = u64::from(level.start.phase.time) + moves;
        let time = time.min((Spread::NEVER - 1).into()) as u32;
        let is_taken = |position| {
            self.spreads.iter().any(|spread| spread.arrival[level.grid().index(position)] <= time)
        };
        retain_branchless(visits, |Visit { cell, .. }| {
            self.earliest[cell as usize / BLOCK] > time
                || !self.grid.frame.position(cell).is_some_and(is_taken)
        });
    }
}
