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
}

/// As [`Vec::retain`], with no branch on whether an entry is kept.
#[inline(always)]
pub(crate) fn retain_branchless<T: Copy>(entries: &mut Vec<T>, mut is_kept: impl FnMut(T) -> bool) {
    let slice = &mut entries[..];
    let mut kept = 0;
    for index in 0..slice.len() {
        let entry = slice[index];
        slice[kept] = entry;
        kept += usize::from(is_kept(entry));
    }
    entries.truncate(kept);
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
            if random.u8(..4) == 0 {
                vector.clear();
                expected.clear();
            }
            let mut appender = vector.appender(entries.len());
            for &entry in &entries {
                appender.push_if(entry, entry < 128);
            }
            drop(appender);
            expected.extend(entries.iter().copied().filter(|&entry| entry < 128));
            assert_eq!(*vector, expected);
            let kept = Vec::from_iter(entries.iter().copied().filter(|entry| entry % 3 != 0));
            retain_branchless(&mut entries, |entry| entry % 3 != 0);
            assert_eq!(entries, kept);
        }
    }
}
