//! A log of the cells of a state that are looked at, whoever does the looking.
//!
//! One thread writes and reads a log. Its fields are atomic only because a state must be `Sync`,
//! and a lock would take an eighth of the time of its user.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU64, AtomicUsize};

use super::Position;

/// More reads than this count as a read of all the cells.
const CAPACITY: usize = 512;

#[derive(Debug)]
pub(crate) struct ReadLog {
    /// Each has its row in the high half and its column in the low.
    cells: [AtomicU64; CAPACITY],
    /// It is above the capacity once all the cells have been read.
    length: AtomicUsize,
}

impl Default for ReadLog {
    fn default() -> Self {
        Self { cells: [const { AtomicU64::new(0) }; CAPACITY], length: AtomicUsize::new(0) }
    }
}

impl ReadLog {
    /// Notes a read of one cell, or of all if `cell` is `None`.
    #[cold]
    pub(super) fn note(&self, cell: Option<Position>) {
        let length = self.length.load(Relaxed);
        if let Some((cell, entry)) = cell.zip(self.cells.get(length)) {
            entry.store(u64::from(cell.row) << 32 | u64::from(cell.column), Relaxed);
            self.length.store(length + 1, Relaxed);
        } else {
            self.length.store(CAPACITY + 1, Relaxed);
        }
    }

    /// Replaces `cells` by those that were read since the last call, in order and with repeats.
    /// Returns false if all the cells were read.
    #[inline]
    pub(crate) fn take(&self, cells: &mut Vec<Position>) -> bool {
        let length = self.length.load(Relaxed);
        self.length.store(0, Relaxed);
        let Some(entries) = self.cells.get(..length) else { return false };
        let unpack = |packed: u64| Position::new((packed >> 32) as u32, packed as u32);
        cells.clear();
        cells.extend(entries.iter().map(|entry| unpack(entry.load(Relaxed))));
        true
    }
}
