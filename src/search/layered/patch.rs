//! Sets of cells in a square of 16 x 16, which one vector register holds.
//!
//! Every operation is the same on each of four words, which the compiler turns into the instructions
//! of whichever path it is inlined into. That is why all of them are `#[inline(always)]`.

use std::ops::{BitAnd, BitOr, Not};

use super::frame::{Displacement, Frame};
use crate::bits::members;

pub(super) const SIDE: usize = 16;
const FIRST_COLUMN: u64 = 0x0001_0001_0001_0001;

/// A row of a patch as it is stored, with a bit for each column.
pub(super) type Row = [u8; 2];

/// Bit `16 * row + column` for each cell.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
pub(super) struct Patch(pub(super) [u64; 4]);

/// How a frame is cut into patches. A *strip* is 16 columns wide, and the patches are numbered down
/// each strip in turn, so that the rows of a strip follow each other in memory.
#[derive(Clone, Copy)]
pub(super) struct Tiling {
    frame_width: u32,
    /// The patches in a strip.
    pub(super) strip_length: u32,
    pub(super) patch_count: usize,
}

impl Tiling {
    pub(super) fn new(frame: Frame) -> Self {
        let strip_length = frame.height.div_ceil(SIDE);
        let patch_count = strip_length * frame.width.div_ceil(SIDE);
        Self { frame_width: frame.width as u32, strip_length: strip_length as u32, patch_count }
    }

    /// The number of the patch that holds `cell`, and the cell's bit in it.
    #[inline]
    pub(super) fn locate(self, cell: u32) -> (u32, u8) {
        let side = SIDE as u32;
        let row = cell / self.frame_width;
        let column = cell % self.frame_width;
        (column / side * self.strip_length + row / side, (row % side * side + column % side) as u8)
    }

    /// The most that a move of at most `longest` can change the number of a patch by.
    pub(super) fn reach(self, longest: Displacement) -> u32 {
        let patches = |cells: i32| cells.unsigned_abs().div_ceil(SIDE as u32);
        patches(longest.columns) * self.strip_length + patches(longest.rows)
    }

    /// The numbers of `cells`, which lie in the patch number `index`.
    #[inline]
    pub(super) fn cells(self, index: usize, cells: Patch) -> impl Iterator<Item = u32> {
        let side = SIDE as u32;
        let top = index as u32 % self.strip_length * side;
        let left = index as u32 / self.strip_length * side;
        let bits =
            (0..4).flat_map(move |word| members(cells.0[word]).map(move |bit| 64 * word + bit));
        bits.map(move |bit| (top + bit as u32 / side) * self.frame_width + left + bit as u32 % side)
    }
}

impl Patch {
    #[inline(always)]
    fn of_words(word: impl Fn(usize) -> u64) -> Self {
        Self([word(0), word(1), word(2), word(3)])
    }

    #[inline(always)]
    pub(super) fn load(rows: &[Row]) -> Self {
        let words = rows[..SIDE].as_flattened().as_chunks().0;
        Self::of_words(|index| u64::from_le_bytes(words[index]))
    }

    #[inline(always)]
    pub(super) fn store(self, rows: &mut [Row]) {
        rows[..SIDE]
            .as_flattened_mut()
            .as_chunks_mut()
            .0
            .copy_from_slice(&self.0.map(u64::to_le_bytes));
    }

    /// Adds the cells of `row` that are in `columns`.
    #[inline(always)]
    pub(super) fn add_row(&mut self, row: usize, columns: u16) {
        self.0[row / 4 % 4] |= u64::from(columns) << (row % 4 * SIDE);
    }

    #[inline(always)]
    pub(super) fn only(bit: u8) -> Self {
        Self::of_words(|index| u64::from(index == usize::from(bit / 64)) << (bit % 64))
    }

    #[inline(always)]
    pub(super) fn has_any(self) -> bool {
        self.0 != [0; 4]
    }

    #[inline(always)]
    pub(super) fn count(self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    /// These cells moved right by fewer than 16 `columns`, with those of the patch to the `left`
    /// following them in.
    #[inline(always)]
    pub(super) fn shifted(self, left: Self, columns: u32) -> Self {
        let entered = FIRST_COLUMN * ((1 << columns) - 1);
        Self::of_words(|index| {
            (self.0[index] << columns & !entered) | (left.0[index] >> (16 - columns) & entered)
        })
    }
}

impl BitAnd for Patch {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        Self::of_words(|index| self.0[index] & other.0[index])
    }
}

impl BitOr for Patch {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self::of_words(|index| self.0[index] | other.0[index])
    }
}

impl Not for Patch {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self::of_words(|index| !self.0[index])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cell_is_found_again_from_its_patch_and_bit() {
        let tiling = Tiling { frame_width: 37, strip_length: 2, patch_count: 6 };
        for cell in 0..37 * 32 {
            let (index, bit) = tiling.locate(cell);
            assert!((index as usize) < tiling.patch_count);
            assert_eq!(Vec::from_iter(tiling.cells(index as usize, Patch::only(bit))), [cell]);
        }
    }

    #[test]
    fn a_shift_moves_each_cell_along_its_row_and_into_the_next_patch() {
        let empty = Patch::default();
        for bit in 0..=u8::MAX {
            for columns in 0..16 {
                let moved = Patch::only(bit / 16 * 16 + (bit % 16 + columns) % 16);
                let expected =
                    if bit % 16 + columns < 16 { [moved, empty] } else { [empty, moved] };
                let own = Patch::only(bit).shifted(empty, columns.into());
                let next = empty.shifted(Patch::only(bit), columns.into());
                assert_eq!([own.0, next.0], expected.map(|patch| patch.0));
            }
        }
    }
}
