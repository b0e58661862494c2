//! Words as sets of numbers below 64.

/// The set of the numbers below `count`, which is at most 64.
#[inline(always)]
pub(crate) fn lowest(count: usize) -> u64 {
    ((1u128 << count) - 1) as u64
}

/// The members of `set`, lowest first.
#[inline(always)]
pub(crate) fn members(mut set: u64) -> impl Iterator<Item = usize> + Clone {
    std::iter::from_fn(move || {
        let member = std::num::NonZero::new(set)?.trailing_zeros();
        set &= set - 1;
        Some(member as usize)
    })
}
