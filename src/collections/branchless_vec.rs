//! A vector that is filled without a branch on whether each entry is kept.
//!
//! Whether the next cell of a search is a wall, or has been seen, cannot be predicted. It is cheaper
//! to write every candidate, and to move the end past those that are kept.

use std::ops::Deref;

#[derive(Default)]
pub(crate) struct BranchlessVec<T> {
    /// Past `len`, it holds leftovers.
    entries: Vec<T>,
    len: usize,
}

/// Appends to a [`BranchlessVec`]. It has the length by value, so that this can stay in a register.
pub(crate) struct Appender<'a, T> {
    entries: &'a mut [T],
    len: usize,
    stored_len: &'a mut usize,
}

impl<T: Copy + Default> BranchlessVec<T> {
    pub(crate) fn bytes(&self) -> usize {
        size_of::<T>() * self.entries.capacity()
    }

    #[inline]
    pub(crate) fn clear(&mut self) {
        self.len = 0;
    }

    /// Makes room for so many `candidates`, whether or not they will be kept.
    #[inline(always)]
    pub(crate) fn appender(&mut self, candidates: usize) -> Appender<'_, T> {
        if self.entries.len() < self.len + candidates {
            self.grow(candidates);
        }
        Appender { entries: &mut self.entries, len: self.len, stored_len: &mut self.len }
    }

    #[cold]
    fn grow(&mut self, candidates: usize) {
        self.entries.resize(self.len + 2 * candidates, T::default());
    }

    /// Moves all entries of `other` to the end.
    pub(crate) fn append(&mut self, other: &mut Vec<T>) {
        if self.len == 0 {
            std::mem::swap(&mut self.entries, other);
            other.clear();
        } else {
            self.entries.truncate(self.len);
            self.entries.append(other);
        }
        self.len = self.entries.len();
    }

    #[inline(always)]
    pub(crate) fn retain(&mut self, mut is_kept: impl FnMut(T) -> bool) {
        let entries = &mut self.entries[..self.len];
        let mut kept = 0;
        for index in 0..entries.len() {
            let entry = entries[index];
            entries[kept] = entry;
            kept += usize::from(is_kept(entry));
        }
        self.len = kept;
    }
}

impl<T> From<Vec<T>> for BranchlessVec<T> {
    fn from(entries: Vec<T>) -> Self {
        Self { len: entries.len(), entries }
    }
}

impl<T> Deref for BranchlessVec<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        &self.entries[..self.len]
    }
}

impl<T> Appender<'_, T> {
    #[inline(always)]
    pub(crate) fn push_if(&mut self, entry: T, is_kept: bool) {
        self.entries[self.len] = entry;
        self.len += usize::from(is_kept);
    }
}

impl<T> Drop for Appender<'_, T> {
    #[inline(always)]
    fn drop(&mut self) {
        *self.stored_len = self.len;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_holds_what_a_plain_vector_would() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut vector = BranchlessVec::default();
        let mut expected = Vec::new();
        for _ in 0..500 {
            let mut entries = Vec::from_iter((0..random.usize(..9)).map(|_| random.u8(..)));
            match random.u8(..4) {
                0 => {
                    let mut appender = vector.appender(entries.len());
                    for &entry in &entries {
                        appender.push_if(entry, entry < 128);
                    }
                    expected.extend(entries.iter().filter(|&&entry| entry < 128));
                }
                1 => {
                    expected.extend(&entries);
                    vector.append(&mut entries);
                    assert!(entries.is_empty());
                }
                2 => {
                    vector.retain(|entry| entry % 3 != 0);
                    expected.retain(|entry: &u8| entry % 3 != 0);
                }
                _ => {
                    vector.clear();
                    expected.clear();
                }
            }
            assert_eq!(*vector, expected);
        }
    }
}
