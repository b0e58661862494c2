//! A bucket queue, for searches whose costs never fall and mostly rise by 0 or 1.
//!
//! The queue stands at a *current cost*, and no entry is due before that. The buckets for that cost
//! and the next are plain vectors, so a push to either takes constant time. Later buckets are kept
//! in an ordered map, so that a gap between costs takes neither time nor memory.

use std::collections::BTreeMap;

pub(crate) struct BucketQueue<T> {
    cost: u64,
    /// What is due at the current cost. The caller works through it in whichever order it likes.
    pub(crate) now: Vec<T>,
    next: Vec<T>,
    /// By cost. No bucket is empty.
    later: BTreeMap<u64, Vec<T>>,
    later_count: usize,
}

impl<T> BucketQueue<T> {
    /// A queue at cost 0, where `first` is due.
    pub(crate) fn new(first: T) -> Self {
        Self { cost: 0, now: vec![first], next: Vec::new(), later: BTreeMap::new(), later_count: 0 }
    }

    /// The current cost.
    pub(crate) fn cost(&self) -> u64 {
        self.cost
    }

    pub(crate) fn bytes(&self) -> usize {
        size_of::<T>() * (self.now.capacity() + self.next.capacity() + 2 * self.later_count)
    }

    /// Adds an entry that is due at `more` above the current cost.
    #[inline(always)]
    pub(crate) fn push(&mut self, more: u64, entry: T) {
        match more {
            0 => self.now.push(entry),
            1 => self.next.push(entry),
            _ => {
                self.later.entry(self.cost.saturating_add(more)).or_default().push(entry);
                self.later_count += 1;
            }
        }
    }

    /// Drops what was due now, and goes on to the next cost at which anything is due, or by just 1
    /// if `must_step`. Says whether there is such a cost.
    pub(crate) fn advance(&mut self, must_step: bool) -> bool {
        self.now.clear();
        std::mem::swap(&mut self.now, &mut self.next);
        if must_step || !self.now.is_empty() {
            self.cost += 1;
        } else if let Some((&soonest, _)) = self.later.first_key_value() {
            self.cost = soonest;
        } else {
            return false;
        }
        if let Some(due) = self.later.remove(&self.cost) {
            self.later_count -= due.len();
            self.now.extend(due);
        }
        true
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
                    let more = [0, 1, 1, 2, 3, 1 << 40][random.usize(..6)];
                    queue.push(more, due + more);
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
