//! Large buffers, in huge pages where the system has them.
//!
//! Faulting in a large grid 4 KiB at a time takes longer than flooding it.

const HUGE_PAGE: usize = 2 << 20;

/// An empty vector with room for `capacity`, or with none if the system refuses that much.
pub(crate) fn with_capacity<T>(capacity: usize) -> Vec<T> {
    // Room that is never touched costs nothing, and lets the last stretch be a huge page too.
    let spare = if capacity * size_of::<T>() < HUGE_PAGE { 0 } else { HUGE_PAGE / size_of::<T>() };
    let mut buffer = Vec::new();
    // A caller that must know looks at the capacity.
    let _ = buffer.try_reserve_exact(capacity + spare);
    advise(&mut buffer);
    buffer
}

#[cfg(not(target_os = "linux"))]
fn advise<T>(_buffer: &mut Vec<T>) {}

#[cfg(target_os = "linux")]
#[allow(unsafe_code)]
fn advise<T>(buffer: &mut Vec<T>) {
    let start = buffer.as_mut_ptr().cast::<u8>();
    let skipped = start.align_offset(HUGE_PAGE);
    let length =
        (buffer.capacity() * size_of::<T>()).saturating_sub(skipped) / HUGE_PAGE * HUGE_PAGE;
    if length > 0 {
        // SAFETY: the range lies inside the buffer's allocation, and this advice changes neither
        // its contents nor who may touch it. If the system declines, nothing is lost.
        unsafe { libc::madvise(start.wrapping_add(skipped).cast(), length, libc::MADV_HUGEPAGE) };
    }
}
