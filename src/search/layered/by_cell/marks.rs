//! Which attempts have been made, for a search that goes cell by cell.
//!
//! A *plane* has a byte for each cell, and each row of the table has a *field* in some plane:
//!
//! - A row that stands alone has one bit, and eight such rows share a plane.
//! - A *chain* of rows, of which each dominates the next, has a whole plane. Each row has a *rank*
//!   from 1 to 255, and the byte holds the highest rank that has been tried on the cell.
//!
//! One formula serves both: see [`Mask`].
//!
//! If every wall is a dead end for a row, its field starts out full on the walls. Attempts on them
//! are then never new, and so are never looked up.

use crate::budget::{Meter, OutOfBudget};
use crate::huge_pages::with_capacity;
use crate::search::layered::automaton::{Automaton, Edge};
use crate::search::layered::class_grid::ClassGrid;
use crate::search::layered::table::{EntryKind, RowId};

/// How many of the newest chains a new row is offered to.
const CHAINS_TRIED: usize = 32;

/// Room for so many planes is reserved at first. It costs nothing until it is used.
const PLANES_RESERVED: usize = 8;

const RANKS: u64 = u8::MAX as u64;

#[derive(Clone, Copy)]
pub(super) struct Field {
    /// Where its plane begins in [`Marks::bytes`].
    pub(super) plane: usize,
    pub(super) mask: Mask,
}

/// What an attempt writes into its byte. The attempt is new if that makes the byte larger.
#[derive(Clone, Copy)]
pub(super) struct Mask {
    /// The bits that belong to other fields.
    kept: u8,
    value: u8,
}

impl Mask {
    /// An attempt with this mask is never new.
    pub(super) const NONE: Self = Self { kept: u8::MAX, value: 0 };

    fn bit(value: u8) -> Self {
        Self { kept: u8::MAX, value }
    }

    fn rank(value: u8) -> Self {
        Self { kept: 0, value }
    }

    /// Its bit, unless it is a rank.
    pub(super) fn as_bit(self) -> Option<u8> {
        (self.kept != 0).then_some(self.value)
    }

    /// Records an attempt in `byte`, and says whether it is neither repeated nor dominated.
    /// Unless it `MAY_BE_RANK`, that takes fewer instructions.
    #[inline(always)]
    pub(super) fn mark<const MAY_BE_RANK: bool>(self, byte: &mut u8) -> bool {
        if !MAY_BE_RANK {
            debug_assert_eq!(self.kept, u8::MAX);
            return std::mem::replace(byte, *byte | self.value) < *byte;
        }
        let marked = *byte & self.kept | self.value;
        let is_new = marked > *byte;
        *byte = marked.max(*byte);
        is_new
    }
}

struct Chain {
    plane: usize,
    /// The wealth of its rows, divided by [`RANKS`]. The remainder gives the rank.
    band: u64,
    marks_walls: bool,
    /// The edge that founded it.
    founder: Edge,
    /// By rising rank.
    rows: Vec<(u8, RowId)>,
}

impl Chain {
    /// Adds `row` if it lies between its neighbours by rank, and says whether it does.
    fn admit(&mut self, rank: u8, row: RowId, automaton: &Automaton) -> bool {
        let Err(gap) = self.rows.binary_search_by_key(&rank, |&(rank, _)| rank) else {
            return false;
        };
        let below = self.rows[..gap].last();
        let above = self.rows.get(gap);
        let fits = below.is_none_or(|&(_, below)| automaton.dominates(row, below))
            && above.is_none_or(|&(_, above)| automaton.dominates(above, row));
        if fits {
            self.rows.insert(gap, (rank, row));
        }
        fits
    }
}

pub(super) struct Marks {
    /// By plane, then by cell.
    pub(super) bytes: Vec<u8>,
    /// By row.
    fields: Vec<Option<Field>>,
    chains: Vec<Chain>,
    /// The field of one bit that was handed out last.
    last_bit: Option<Field>,
}

impl Marks {
    pub(super) fn new(cell_count: usize) -> Self {
        Self {
            bytes: with_capacity(cell_count.saturating_mul(PLANES_RESERVED).min(1 << 28)),
            fields: Vec::new(),
            chains: Vec::new(),
            last_bit: None,
        }
    }

    pub(super) fn has_ranks(&self) -> bool {
        !self.chains.is_empty()
    }

    pub(super) fn size(&self) -> usize {
        let by_row = size_of::<Option<Field>>() + size_of::<(u8, RowId)>();
        self.bytes.len() + by_row * self.fields.len() + size_of::<Chain>() * self.chains.len()
    }

    /// The field of the row of `edge`, which gets one if it has none.
    pub(super) fn field(
        &mut self,
        edge: Edge,
        automaton: &Automaton,
        meter: &mut Meter,
    ) -> Result<Field, OutOfBudget> {
        let row = edge.row as usize;
        if self.fields.len() <= row {
            self.fields.resize(row + 1, None);
        }
        if let Some(field) = self.fields[row] {
            return Ok(field);
        }
        let walls = &automaton.table.row(edge.row)[1..=automaton.grid.wall_count.into()];
        let marks_walls = walls.iter().all(|entry| entry.kind == EntryKind::DeadEnd);
        let field = match automaton.wealth(edge.row) {
            Some(wealth) => self.rank_in_a_chain(edge, wealth, marks_walls, automaton, meter)?,
            None => self.next_bit(automaton.grid, marks_walls, meter)?,
        };
        self.fields[row] = Some(field);
        Ok(field)
    }

    /// A field of one bit that nothing else uses.
    pub(super) fn next_bit(
        &mut self,
        grid: &ClassGrid,
        marks_walls: bool,
        meter: &mut Meter,
    ) -> Result<Field, OutOfBudget> {
        let field = match self.last_bit {
            Some(Field { plane, mask }) if mask.value < 1 << 7 => {
                Field { plane, mask: Mask::bit(mask.value << 1) }
            }
            _ => Field { plane: self.add_plane(grid, true, meter)?, mask: Mask::bit(1) },
        };
        if !marks_walls {
            for byte in &mut self.bytes[field.plane..][..grid.classes.len()] {
                *byte &= !field.mask.value;
            }
        }
        self.last_bit = Some(field);
        Ok(field)
    }

    fn rank_in_a_chain(
        &mut self,
        edge: Edge,
        wealth: u64,
        marks_walls: bool,
        automaton: &Automaton,
        meter: &mut Meter,
    ) -> Result<Field, OutOfBudget> {
        let band = wealth / RANKS;
        let rank = (wealth % RANKS) as u8 + 1;
        // The rows of one action mostly form one chain, which a stranger could break in two.
        for same_action in [true, false] {
            for chain in self.chains.iter_mut().rev().take(CHAINS_TRIED) {
                if (chain.band, chain.marks_walls) == (band, marks_walls)
                    && (chain.founder.action == edge.action) == same_action
                    && chain.admit(rank, edge.row, automaton)
                {
                    return Ok(Field { plane: chain.plane, mask: Mask::rank(rank) });
                }
            }
        }
        let plane = self.add_plane(automaton.grid, marks_walls, meter)?;
        self.chains.push(Chain {
            plane,
            band,
            marks_walls,
            founder: edge,
            rows: vec![(rank, edge.row)],
        });
        Ok(Field { plane, mask: Mask::rank(rank) })
    }

    fn add_plane(
        &mut self,
        grid: &ClassGrid,
        marks_walls: bool,
        meter: &mut Meter,
    ) -> Result<usize, OutOfBudget> {
        meter.check(self.size() + grid.classes.len())?;
        let plane = self.bytes.len();
        let wall_count = if marks_walls { grid.wall_count } else { 0 };
        let byte = |class: &u8| if class.wrapping_sub(1) < wall_count { u8::MAX } else { 0 };
        self.bytes.extend(grid.classes.iter().map(byte));
        Ok(plane)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bit_is_new_once_and_leaves_the_other_bits_alone() {
        for mark in [Mask::mark::<false>, Mask::mark::<true>] {
            let mut byte = 0;
            let new = [64, 2, 64, 1, 2].map(|value| mark(Mask::bit(value), &mut byte));
            assert_eq!((new, byte), ([true, true, false, true, false], 67));
        }
    }

    #[test]
    fn a_rank_is_new_only_above_all_earlier_ones() {
        let mut byte = 0;
        assert_eq!(
            [5, 2, 5, 6, 5].map(|value| Mask::rank(value).mark::<true>(&mut byte)),
            [true, false, false, true, false]
        );
    }
}
