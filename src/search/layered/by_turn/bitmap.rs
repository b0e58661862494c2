//! Sets of cells as plain bitmaps, in which a move is a shift of the whole set.

use crate::search::layered::frame::Frame;

/// Bit `n % 64` of word `padding + n / 64` stands for the cell numbered `n`. The padding at both
/// ends stays empty, and is longer than any step, so that a shift needs no test for the ends.
#[derive(Clone)]
pub(super) struct CellSet {
    words: Vec<u64>,
    padding: usize,
}

impl CellSet {
    pub(super) fn empty(frame: &Frame) -> Self {
        let longest = frame.offset(frame.longest_displacement());
        Self::with_room(frame.area(), longest as usize)
    }

    fn with_room(cell_count: usize, longest_step: usize) -> Self {
        let padding = longest_step / 64 + 2;
        Self { words: vec![0; cell_count.div_ceil(64) + 2 * padding], padding }
    }

    pub(super) fn bytes(&self) -> usize {
        size_of_val(&self.words[..])
    }

    /// The words without the padding.
    #[inline(always)]
    pub(super) fn words(&self) -> &[u64] {
        &self.words[self.padding..self.words.len() - self.padding]
    }

    #[inline(always)]
    pub(super) fn words_mut(&mut self) -> &mut [u64] {
        let end = self.words.len() - self.padding;
        &mut self.words[self.padding..end]
    }

    pub(super) fn insert(&mut self, cell: u32) {
        self.words_mut()[cell as usize / 64] |= 1 << (cell % 64);
    }

    pub(super) fn contains(&self, cell: u32) -> bool {
        self.words().get(cell as usize / 64).is_some_and(|word| word >> (cell % 64) & 1 != 0)
    }

    pub(super) fn first(&self) -> Option<u32> {
        let index = self.words().iter().position(|&word| word != 0)?;
        Some(64 * index as u32 + self.words()[index].trailing_zeros())
    }

    /// The 64 cells from the one numbered `first` on, which may lie a little before cell 0.
    #[inline(always)]
    pub(super) fn word_from(&self, first: i64) -> u64 {
        let index = self.padding.wrapping_add_signed(first.div_euclid(64) as isize);
        join(self.words[index], self.words[index + 1], first.rem_euclid(64) as u32)
    }

    /// The words of the set in which every cell has taken a step of `offset`.
    #[inline(always)]
    pub(super) fn moved(&self, offset: i32) -> impl Iterator<Item = u64> {
        let first = self.padding.wrapping_add_signed((-offset).div_euclid(64) as isize);
        let shift = (-offset).rem_euclid(64) as u32;
        let length = self.words().len();
        let pairs = self.words[first..][..length].iter().zip(&self.words[first + 1..][..length]);
        pairs.map(move |(&low, &high)| join(low, high, shift))
    }
}

/// The 64 bits that begin at bit `shift` of `low` and go on into `high`.
#[inline(always)]
fn join(low: u64, high: u64, shift: u32) -> u64 {
    low >> shift | high << 1 << (63 - shift)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_moved_set_has_each_cell_at_its_offset() {
        let mut set = CellSet::with_room(640, 200);
        let cells = [200, 255, 256, 319, 439];
        for cell in cells {
            set.insert(cell);
        }
        for offset in -200..=200 {
            let mut moved = CellSet::with_room(640, 200);
            for (index, word) in set.moved(offset).enumerate() {
                assert_eq!(word, set.word_from(64 * index as i64 - i64::from(offset)));
                moved.words_mut()[index] = word;
            }
            let found = Vec::from_iter((0..640).filter(|&cell| moved.contains(cell)));
            assert_eq!(found, cells.map(|cell| cell.wrapping_add_signed(offset)));
            assert_eq!(moved.first(), Some(found[0]));
        }
    }
}
