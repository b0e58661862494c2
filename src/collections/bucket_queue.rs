//! A bucket queue (Dial's algorithm), for searches whose costs never fall and mostly rise a little.
//!
//! The queue stands at a *current cost*, and no entry is due before that. The buckets for that cost
//! and the next are plain vectors, and those of the next few thousand costs form a ring, so a push
//! to any of them takes constant time. Later buckets are kept in an ordered map, so that a long gap
//! between costs takes neither time nor memory.

use std::collections::BTreeMap;

/// The most buckets in the ring.
const LONGEST_RING: u64 = 4096;

/// The emptied buckets of the ring keep room for no more entries than this between them.
const MAX_KEPT_ROOM: usize = 1 << 18;

pub(crate) struct BucketQueue<T> {
    cost: u64,
    /// What is due at the current cost. The caller works through it in whichever order it likes.
    pub(crate) now: Vec<T>,
    next: Vec<T>,
    /// By cost, modulo its length. That is 0, or a multiple of 64 and a power of two.
    ring: Vec<Vec<T>>,
    /// A bit for each bucket of the ring that is not empty.
    occupied: Vec<u64>,
    /// By cost. No bucket is empty.
    later: BTreeMap<u64, Vec<T>>,
    /// The entries in `ring` and `later`.
    later_count: usize,
}

impl<T> BucketQueue<T> {
    /// A queue at cost 0, where `first` is due.
    pub(crate) fn new(first: T) -> Self {
        Self {
            cost: 0,
            now: vec![first],
            next: Vec::new(),
            ring: Vec::new(),
            occupied: Vec::new(),
            later: BTreeMap::new(),
            later_count: 0,
        }
    }

    /// The current cost.
    pub(crate) fn cost(&self) -> u64 {
        self.cost
    }

    pub(crate) fn bytes(&self) -> usize {
        let entries = self.now.capacity() + self.next.capacity() + 2 * self.later_count;
        size_of::<T>() * entries + size_of_val(&self.ring[..])
    }

    /// Adds an entry that is due at `more` above the current cost.
    #[inline(always)]
    pub(crate) fn push(&mut self, more: u64, entry: T) {
        match more {
            0 => self.now.push(entry),
            1 => self.next.push(entry),
            _ if more < self.ring.len() as u64 => self.push_into_ring(more, entry),
            _ => self.push_past_ring(more, entry),
        }
    }

    /// Moves in all of `entries`, which are due at `more` above the current cost.
    pub(crate) fn append(&mut self, more: u64, entries: &mut Vec<T>) {
        if (2..self.ring.len() as u64).contains(&more) && !entries.is_empty() {
            let slot = self.slot(more);
            self.occupied[slot / 64] |= 1 << (slot % 64);
            self.later_count += entries.len();
            self.ring[slot].append(entries);
        }
        for entry in entries.drain(..) {
            self.push(more, entry);
        }
    }

    /// The bucket of the ring for the cost that is `more` above the current one.
    #[inline]
    fn slot(&self, more: u64) -> usize {
        self.cost.wrapping_add(more) as usize & (self.ring.len() - 1)
    }

    #[inline]
    fn push_into_ring(&mut self, more: u64, entry: T) {
        let slot = self.slot(more);
        self.ring[slot].push(entry);
        self.occupied[slot / 64] |= 1 << (slot % 64);
        self.later_count += 1;
    }

    fn push_past_ring(&mut self, more: u64, entry: T) {
        if more >= LONGEST_RING {
            self.later.entry(self.cost.saturating_add(more)).or_default().push(entry);
            self.later_count += 1;
            return;
        }
        let length = (more as usize + 1).next_power_of_two().max(64);
        let mut old = std::mem::take(&mut self.ring);
        self.ring.resize_with(length, Vec::new);
        self.occupied = vec![0; length / 64];
        let old_length = old.len() as u64;
        for more in 0..old_length {
            for entry in old[(self.cost.wrapping_add(more) % old_length) as usize].drain(..) {
                self.later_count -= 1;
                self.push_into_ring(more, entry);
            }
        }
        self.push_into_ring(more, entry);
    }

    /// Drops what was due now, and goes on to the next cost at which anything is due, or by just 1 if
    /// `must_step`. Says whether there is such a cost.
    #[inline]
    pub(crate) fn advance(&mut self, must_step: bool) -> bool {
        self.now.clear();
        std::mem::swap(&mut self.now, &mut self.next);
        if must_step || !self.now.is_empty() {
            self.cost += 1;
        } else if let Some(soonest) = self.soonest_later_cost() {
            self.cost = soonest;
        } else {
            return false;
        }
        if self.later_count > 0 {
            self.take_later_entries();
        }
        true
    }

    fn soonest_later_cost(&self) -> Option<u64> {
        let mut soonest = self.later.keys().next().copied();
        let mut more = 0;
        while more < self.ring.len() as u64 {
            let slot = self.slot(more);
            let bits = self.occupied[slot / 64] >> (slot % 64);
            if bits != 0 {
                let cost = self.cost.saturating_add(more + u64::from(bits.trailing_zeros()));
                soonest = Some(soonest.map_or(cost, |later| later.min(cost)));
                break;
            }
            more += 64 - slot as u64 % 64;
        }
        soonest
    }

    /// Adds to `now` what the ring and the map hold for the current cost.
    fn take_later_entries(&mut self) {
        let before = self.now.len();
        if !self.ring.is_empty() {
            let slot = self.slot(0);
            self.occupied[slot / 64] &= !(1 << (slot % 64));
            self.now.append(&mut self.ring[slot]);
            if self.ring[slot].capacity() * self.ring.len() > MAX_KEPT_ROOM {
                self.ring[slot] = Vec::new();
            }
        }
        if let Some(due) = self.later.first_entry().filter(|due| *due.key() == self.cost) {
            self.now.extend(due.remove());
        }
        self.later_count -= self.now.len() - before;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_entry_is_due_once_at_its_own_cost() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut queue = BucketQueue::new(0);
        let mut pushed = 1;
        let mut taken = Vec::new();
        loop {
            while let Some(due) = queue.now.pop() {
                assert_eq!(due, queue.cost());
                taken.push(due);
                for _ in 0..if pushed < 2000 { 2 } else { 0 } {
                    let more = [0, 1, 1, 2, 3, random.u64(..pushed as u64 * 3), 1 << 40]
                        [random.usize(..7)];
                    if random.bool() {
                        queue.push(more, due + more);
                    } else {
                        queue.append(more, &mut vec![due + more]);
                    }
                    pushed += 1;
                }
            }
            if !queue.advance(false) {
                break;
            }
        }
        assert!(taken.is_sorted() && taken.len() == pushed);
    }

    #[test]
    fn a_forced_step_does_not_skip_empty_buckets() {
        let mut queue = BucketQueue::new('a');
        queue.push(2, 'b');
        assert!(queue.advance(true));
        assert_eq!((queue.cost(), &queue.now[..]), (1, &[][..]));
        assert!(queue.advance(true));
        assert_eq!((queue.cost(), &queue.now[..]), (2, &['b'][..]));
        assert!(!queue.advance(false));
    }
}
