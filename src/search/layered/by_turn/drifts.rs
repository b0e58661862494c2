//! The cells that drifting things cover, moved on a turn at a time.

use super::bitmap::CellSet;
use crate::collections::IndexMap;
use crate::model::Position;
use crate::rule::schedule::Drift;
use crate::ruleset::Level;
use crate::search::layered::frame::Frame;

/// The things of one kind.
pub(super) struct DriftingSet {
    pub(super) is_solid: bool,
    pub(super) covered: CellSet,
    /// Room for what will be covered next.
    next: CellSet,
    offset: i32,
    /// The cells that have another before them in their lane.
    followers: CellSet,
    /// The first cells of lanes that wrap, by their word and by how far on the last cell lies.
    heads: IndexMap<(usize, i64), u64>,
}

impl DriftingSet {
    /// The things of `drift` as they stand at time 0.
    pub(super) fn new(drift: &Drift, level: &Level, frame: &Frame) -> Self {
        let mut set = Self {
            is_solid: drift.is_solid,
            covered: CellSet::empty(frame),
            next: CellSet::empty(frame),
            offset: frame.offset(frame.displacement(drift.direction)) as i32,
            followers: CellSet::empty(frame),
            heads: IndexMap::default(),
        };
        let width = level.grid().width() as usize;
        for (row, lanes) in drift.lanes.chunks(width).enumerate() {
            let first_cell = frame.cell(Position::new(row as u32, 0));
            for (column, place) in lanes.iter().enumerate() {
                let cell = first_cell + column as u32;
                if place.offset > 0 {
                    set.followers.insert(cell);
                } else if drift.wraps && place.length > 0 {
                    let to_last = i64::from(place.length - 1) * i64::from(set.offset);
                    *set.heads.entry((cell as usize / 64, to_last)).or_default() |=
                        1 << (cell % 64);
                }
                let is_covered = drift.starts[row * width + column];
                set.covered.words_mut()[cell as usize / 64] |= u64::from(is_covered) << (cell % 64);
            }
        }
        set
    }

    pub(super) fn bytes(&self) -> usize {
        3 * self.covered.bytes() + 40 * self.heads.len()
    }

    #[inline(always)]
    pub(super) fn advance(&mut self) {
        let next = self.next.words_mut();
        let moved = self.covered.moved(self.offset).zip(self.followers.words());
        for (word, (moved, followers)) in next.iter_mut().zip(moved) {
            *word = moved & followers;
        }
        for (&(index, to_last), &heads) in &self.heads {
            next[index] |= self.covered.word_from(64 * index as i64 + to_last) & heads;
        }
        std::mem::swap(&mut self.covered, &mut self.next);
    }
}
