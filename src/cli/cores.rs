//! Gets a new thread off the core of the thread that started it.
//!
//! Linux often leaves the two on one core until it next balances the load, which can be later than
//! the whole job would take.

/// The core that some thread was running on.
#[derive(Clone, Copy)]
pub(super) struct Core(#[cfg(target_os = "linux")] Option<usize>);

#[cfg(not(target_os = "linux"))]
impl Core {
    pub(super) fn current() -> Self {
        Self()
    }

    pub(super) fn leave(self) {}
}

#[cfg(target_os = "linux")]
#[allow(unsafe_code)]
impl Core {
    pub(super) fn current() -> Self {
        // SAFETY: the call takes no arguments and touches no memory of ours.
        let number = unsafe { libc::sched_getcpu() };
        Self(
            usize::try_from(number)
                .ok()
                .filter(|&number| number < 8 * size_of::<libc::cpu_set_t>()),
        )
    }

    /// Moves the calling thread to another of its cores, if it has one, and lets it roam again.
    pub(super) fn leave(self) {
        let (Some(number), size) = (self.0, size_of::<libc::cpu_set_t>()) else { return };
        // SAFETY: a set of all zeros is valid, each call is given a set and that set's size, and
        // `number` lies within a set. A call that fails changes nothing.
        unsafe {
            let mut allowed: libc::cpu_set_t = std::mem::zeroed();
            if libc::sched_getaffinity(0, size, &mut allowed) == 0 {
                let mut others = allowed;
                libc::CPU_CLR(number, &mut others);
                libc::sched_setaffinity(0, size, &others);
                libc::sched_setaffinity(0, size, &allowed);
            }
        }
    }
}
