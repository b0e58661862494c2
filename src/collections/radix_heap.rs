//! A radix heap: a priority queue for ranks that never fall below the last one taken.
//!
//! An entry waits in the bucket of the highest bit in which its rank differs from that last one. So
//! adding costs one push, and the many entries that never come near the front are never moved.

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
        self.buckets[(u64::BITS - (rank ^ self.floor).leading_zeros()) as usize]
            .push((rank, entry));
    }

    /// The entry of the lowest rank; of equals, the newest.
    #[inline]
    pub(crate) fn pop(&mut self) -> Option<(u64, T)> {
        if self.buckets[0].is_empty() {
            let nearest = self.buckets.iter().position(|bucket| !bucket.is_empty())?;
            let mut bucket = std::mem::take(&mut self.buckets[nearest]);
            self.floor = bucket.iter().map(|&(rank, _)| rank).min()?;
            bucket.drain(..).for_each(|(rank, entry)| self.push(rank, entry));
            self.buckets[nearest] = bucket;
        }
        self.buckets[0].pop()
    }

    pub(crate) fn bytes(&self) -> usize {
        size_of::<(u64, T)>() * self.buckets.iter().map(Vec::capacity).sum::<usize>()
    }
}
