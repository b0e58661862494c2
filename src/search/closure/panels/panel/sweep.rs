//! The flood within one panel.

use super::{Panel, ROWS};
use crate::simd::Instructions;

/// How many rows of a straight corridor are flooded at once.
const STRIDE: usize = 4;

impl Panel {
    /// Floods all that is open and connected to a wet cell, by sweeps down and up in turn. Returns
    /// the columns in which it flooded any cell.
    #[inline(always)]
    pub(in super::super) fn flood(&mut self, instructions: impl Instructions) -> u64 {
        let (mut columns, mut rows) = (0, std::mem::take(&mut self.pending));
        // The rows that start a stride of rows that are not broad.
        let strides = (0..STRIDE).fold(u64::MAX, |rows, down| rows & !self.broad >> down);
        while rows != 0 {
            rows = self.sweep::<true>(rows, strides, &mut columns, instructions);
            rows = self.sweep::<false>(rows, strides << (STRIDE - 1), &mut columns, instructions);
        }
        columns
    }

    /// Floods from `rows` on in one direction, and returns the rows in which the flood turns back.
    /// Every branch of a maze that goes this way moves at once, with no test for any.
    #[inline(always)]
    fn sweep<const DOWN: bool>(
        &mut self,
        mut rows: u64,
        strides: u64,
        columns: &mut u64,
        instructions: impl Instructions,
    ) -> u64 {
        let (mut turns, broad) = (0, self.broad);
        while rows != 0 {
            let mut row = if DOWN { rows.trailing_zeros() } else { rows.ilog2() } as usize;
            let mut front = 0;
            rows = loop {
                if row >= ROWS {
                    break 0;
                }
                let (at, behind) = (row + 1, if DOWN { row } else { row + 2 });
                front = (front | self.wet[at]) & self.dry[at];
                if front == 0 {
                    break rows & if DOWN { !1 << row } else { !(!0 << row) };
                }
                // Rows that only corridors cross come in patterns, so this branch is cheaper than the fill.
                if broad >> row & 1 != 0 {
                    front = instructions.fill_runs(front, self.dry[at]);
                } else if let Some(past) = self.run_straight::<DOWN>(row, front, strides) {
                    (self.wet[behind], *columns) = (self.wet[behind] | front, *columns | front);
                    turns |= u64::from(front & self.dry[behind] != 0) << row;
                    row = past;
                    continue;
                }
                self.dry[at] ^= front;
                self.wet[behind] |= front;
                turns |= u64::from(front & self.dry[behind] != 0) << row;
                *columns |= front;
                row = if DOWN { row + 1 } else { row.wrapping_sub(1) };
            };
        }
        if DOWN { turns >> 1 } else { turns << 1 }
    }

    /// Floods rows that are not broad, several at once, for as long as `front` goes straight through
    /// them. Returns the row past the last, if there were any.
    #[inline(always)]
    fn run_straight<const DOWN: bool>(
        &mut self,
        from: usize,
        front: u64,
        strides: u64,
    ) -> Option<usize> {
        let mut row = from;
        while row < ROWS && strides >> row & 1 != 0 {
            let first = if DOWN { row } else { row - (STRIDE - 1) };
            let (dry, wet) =
                (&mut self.dry[first + 1..][..STRIDE], &self.wet[first + 1..][..STRIDE]);
            if dry
                .iter()
                .zip(wet)
                .fold(0, |bends, (dry, wet)| bends | (front ^ (dry & (front | wet))))
                != 0
            {
                break;
            }
            dry.iter_mut().for_each(|dry| *dry ^= front);
            row = if DOWN { row + STRIDE } else { row.wrapping_sub(STRIDE) };
        }
        (row != from).then_some(row)
    }
}
