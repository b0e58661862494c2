//! The flood within one chunk.
//!
//! A *sweep* goes down or up the rows with a *front*, which is the cells that it flooded in the row
//! before. In each row the front takes the unvisited cells that it touches or that are seeded, and
//! spreads along their runs. So every branch of a maze that goes this way moves at once, with no
//! test for any of them. Where the front lies next to unvisited cells in the row behind it, those
//! are seeded for the next sweep, which goes the other way.

use super::{Chunk, ROWS};
use crate::simd::Instructions;

/// How many rows of a straight corridor are flooded at once.
const STRIDE: usize = 4;

impl Chunk {
    /// Floods all that is open and connected to a seeded cell. Returns the columns in which it
    /// flooded any cell.
    #[inline(always)]
    pub(in super::super) fn flood(&mut self, instructions: impl Instructions) -> u64 {
        // The rows that are the top, and the bottom, of `STRIDE` rows without runs.
        let mut stride_tops = u64::MAX;
        for below in 0..STRIDE {
            stride_tops &= !self.rows_with_runs >> below;
        }
        let stride_bottoms = stride_tops << (STRIDE - 1);

        let mut columns = 0;
        let mut pending = std::mem::take(&mut self.pending);
        while pending != 0 {
            pending = self.sweep::<true>(pending, stride_tops, &mut columns, instructions);
            pending = self.sweep::<false>(pending, stride_bottoms, &mut columns, instructions);
        }
        columns
    }

    /// Floods in one direction from each of the `pending` rows, and adds to `columns`. Returns the
    /// rows that are pending for a sweep the other way.
    #[inline(always)]
    fn sweep<const DOWN: bool>(
        &mut self,
        mut pending: u64,
        stride_starts: u64,
        columns: &mut u64,
        instructions: impl Instructions,
    ) -> u64 {
        let rows_with_runs = self.rows_with_runs;
        // The rows from which the flood turns back.
        let mut turns = 0;
        while pending != 0 {
            let mut row = if DOWN { pending.trailing_zeros() } else { pending.ilog2() } as usize;
            let mut front = 0;
            pending = loop {
                // Going up past row 0 wraps round, and so ends here too.
                if row >= ROWS {
                    break 0;
                }
                let entry = row + 1;
                let behind = if DOWN { entry - 1 } else { entry + 1 };
                front = (front | self.seeded[entry]) & self.unvisited[entry];
                if front == 0 {
                    let rows_ahead = if DOWN { !1 << row } else { !(!0 << row) };
                    break pending & rows_ahead;
                }
                // Rows without runs come in patterns, so this branch is cheaper than the fill.
                if rows_with_runs >> row & 1 != 0 {
                    front = instructions.fill_runs(front, self.unvisited[entry]);
                } else if let Some(next) = self.go_straight::<DOWN>(row, front, stride_starts) {
                    self.seeded[behind] |= front;
                    turns |= u64::from(front & self.unvisited[behind] != 0) << row;
                    *columns |= front;
                    row = next;
                    continue;
                }
                self.unvisited[entry] ^= front;
                self.seeded[behind] |= front;
                turns |= u64::from(front & self.unvisited[behind] != 0) << row;
                *columns |= front;
                row = if DOWN { row + 1 } else { row.wrapping_sub(1) };
            };
        }
        if DOWN { turns >> 1 } else { turns << 1 }
    }

    /// Floods `STRIDE` rows without runs at a time, for as long as `front` passes through them
    /// unchanged. Returns the row after the last, if it flooded any.
    #[inline(always)]
    fn go_straight<const DOWN: bool>(
        &mut self,
        from: usize,
        front: u64,
        stride_starts: u64,
    ) -> Option<usize> {
        let mut row = from;
        while row < ROWS && stride_starts >> row & 1 != 0 {
            let top = if DOWN { row } else { row - (STRIDE - 1) };
            let unvisited = &mut self.unvisited[top + 1..][..STRIDE];
            let seeded = &self.seeded[top + 1..][..STRIDE];
            let mut changes = 0;
            for (unvisited, seeded) in unvisited.iter().zip(seeded) {
                changes |= front ^ (unvisited & (front | seeded));
            }
            if changes != 0 {
                break;
            }
            for unvisited in unvisited {
                *unvisited ^= front;
            }
            row = if DOWN { row + STRIDE } else { row.wrapping_sub(STRIDE) };
        }
        (row != from).then_some(row)
    }
}
