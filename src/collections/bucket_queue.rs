//! A queue by cost, for searches whose costs never fall and mostly rise by 0 or 1.

use std::collections::BTreeMap;

pub(crate) struct BucketQueue<T> {
    cost: u64,
    /// What is due at this cost, at the next, and at any higher one.
    pub(crate) now: Vec<T>,
    next: Vec<T>,
    later: BTreeMap<u64, Vec<T>>,
    in_later: usize,
}

impl<T> BucketQueue<T> {
    pub(crate) fn new(first: T) -> Self {
        Self { cost: 0, now: vec![first], next: Vec::new(), later: BTreeMap::new(), in_later: 0 }
    }

    pub(crate) fn cost(&self) -> u64 {
        self.cost
    }

    pub(crate) fn bytes(&self) -> usize {
        size_of::<T>() * (self.now.capacity() + self.next.capacity() + 2 * self.in_later)
    }

    /// Adds what is due after `more` cost.
    #[inline(always)]
    pub(crate) fn push(&mut self, more: u64, entry: T) {
        match more {
            0 => self.now.push(entry),
            1 => self.next.push(entry),
            _ => {
                self.later.entry(self.cost.saturating_add(more)).or_default().push(entry);
                self.in_later += 1;
            }
        }
    }

    /// Drops what was due now, and goes on to the next cost at which anything is, or by 1 if `must_step`.
    /// Says whether there is such a cost.
    pub(crate) fn advance(&mut self, must_step: bool) -> bool {
        self.now.clear();
        std::mem::swap(&mut self.now, &mut self.next);
        self.cost = match self.later.first_key_value() {
            _ if must_step || !self.now.is_empty() => self.cost + 1,
            Some((&soonest, _)) => soonest,
            None => return false,
        };
        if let Some(due) = self.later.remove(&self.cost) {
            self.in_later -= due.len();
            self.now.extend(due);
        }
        true
    }
}
