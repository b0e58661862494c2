//! Sets of cells in a square of 16 x 16, which one vector register holds.
//!
//! Every operation is the same on each of four words, which the compiler turns into the instructions
//! of whichever path it is inlined into.

use std::ops::{BitAnd, BitOr, Not};

use crate::bits::members;

pub(super) const SIDE: usize = 16;
const FIRST_COLUMN: u64 = 0x0001_0001_0001_0001;

/// A row of a patch as it is stored, with a bit for each column.
pub(super) type Row = [u8; 2];

/// Bit `16 * row + column` for each cell.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
pub(super) struct Patch([u64; 4]);

/// A cell's number is 256 times that of its patch, plus its bit. This is the patch, and the bit.
#[inline(always)]
pub(super) fn locate(cell: u32) -> (usize, u8) {
    (cell as usize / (SIDE * SIDE), cell as u8)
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

    /// This, and `columns` of `row`.
    #[inline(always)]
    pub(super) fn add_row(&mut self, row: usize, columns: u16) {
        self.0[row / 4 % 4] |= u64::from(columns) << (row % 4 * SIDE);
    }

    #[inline(always)]
    pub(super) fn only(bit: u8) -> Self {
        Self::of_words(|index| u64::from(index == usize::from(bit / 64)) << (bit % 64))
    }

    #[inline(always)]
    pub(super) fn contains(&self, bit: u8) -> bool {
        self.0[usize::from(bit / 64)] >> (bit % 64) & 1 != 0
    }

    #[inline(always)]
    pub(super) fn has_any(self) -> bool {
        self.0 != [0; 4]
    }

    #[inline(always)]
    pub(super) fn count(self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    /// Moved right by `columns`, fewer than 16, with the patch to its `left` following it in.
    #[inline(always)]
    pub(super) fn shifted(self, left: Self, columns: u32) -> Self {
        let entered = FIRST_COLUMN * ((1 << columns) - 1);
        Self::of_words(|index| {
            (self.0[index] << columns & !entered) | (left.0[index] >> (16 - columns) & entered)
        })
    }

    /// The numbers of its cells, if it is patch number `index`.
    pub(super) fn cells(self, index: usize) -> impl Iterator<Item = u32> {
        let first = move |word: usize| SIDE * SIDE * index + 64 * word;
        (0..4)
            .flat_map(move |word| members(self.0[word]).map(move |bit| (first(word) + bit) as u32))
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
