//! A radix heap: a priority queue for ranks that never fall below the last one taken.
//!
//! The *floor* is the rank that was taken last. Bucket 0 holds the entries whose rank is the floor,
//! and bucket `n` those whose highest bit that differs from the floor is bit `n - 1`. A push takes
//! constant time. An entry only ever moves to a lower bucket, so at most 64 times, and the many
//! entries that never come near the front are never moved.

pub(crate) struct RadixHeap<T> {
    floor: u64,
    buckets: [Vec<(u64, T)>; u64::BITS as usize + 1],
}

impl<T> RadixHeap<T> {
    pub(crate) fn new() -> Self {
        Self { floor: 0, buckets: std::array::from_fn(|_| Vec::new()) }
    }

    /// A rank below the last one taken counts as equal to it.
    #[inline]
    pub(crate) fn push(&mut self, rank: u64, entry: T) {
        let rank = rank.max(self.floor);
        let bucket = u64::BITS - (rank ^ self.floor).leading_zeros();
        self.buckets[bucket as usize].push((rank, entry));
    }

    /// Takes the entry of the lowest rank. Of equals, it takes the newest.
    #[inline]
    pub(crate) fn pop(&mut self) -> Option<(u64, T)> {
        if self.buckets[0].is_empty() {
            let nearest = self.buckets.iter().position(|bucket| !bucket.is_empty())?;
            let mut bucket = std::mem::take(&mut self.buckets[nearest]);
            self.floor = bucket.iter().map(|&(rank, _)| rank).min()?;
            for (rank, entry) in bucket.drain(..) {
                self.push(rank, entry);
            }
            // The emptied bucket goes back, so that its memory is used again.
            debug_assert!(self.buckets[nearest].is_empty());
            self.buckets[nearest] = bucket;
        }
        self.buckets[0].pop()
    }

    pub(crate) fn bytes(&self) -> usize {
        size_of::<(u64, T)>() * self.buckets.iter().map(Vec::capacity).sum::<usize>()
    }
}

#[cfg(test)]
mod tests {
    use std::cmp::Reverse;
    use std::collections::BinaryHeap;

    use super::*;

    #[test]
    fn entries_leave_by_rank_and_then_newest_first() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut heap = RadixHeap::new();
        let mut model = BinaryHeap::new();
        let mut floor = 0;
        for entry in 0..2000 {
            let rank = floor + (random.u64(..4) << random.u32(..50));
            heap.push(rank, entry);
            model.push((Reverse(rank), entry));
            if random.bool() {
                let (Reverse(rank), entry) = model.pop().unwrap();
                assert_eq!(heap.pop(), Some((rank, entry)));
                floor = rank;
            }
        }
        while let Some((Reverse(rank), entry)) = model.pop() {
            assert_eq!(heap.pop(), Some((rank, entry)));
        }
        assert_eq!(heap.pop(), None);
    }

    #[test]
    fn a_rank_below_the_floor_is_raised_to_it() {
        let mut heap = RadixHeap::new();
        heap.push(9, 'a');
        heap.push(u64::MAX, 'b');
        assert_eq!(heap.pop(), Some((9, 'a')));
        heap.push(2, 'c');
        assert_eq!(heap.pop(), Some((9, 'c')));
        assert_eq!(heap.pop(), Some((u64::MAX, 'b')));
    }
}
