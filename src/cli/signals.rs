//! Ctrl-C, and the other signals that ask a process to end.

/// Calls `handler` on Ctrl-C, on a request to terminate, and on a hang-up.
///
/// A hang-up that is being ignored, as under `nohup`, stays ignored.
pub(super) fn on_interrupt(handler: impl FnMut() + Send + 'static) -> Result<(), ctrlc::Error> {
    #[cfg(unix)]
    if hang_up::is_ignored() {
        return ctrlc::set_handler(handler).inspect(|()| hang_up::ignore());
    }
    ctrlc::set_handler(handler)
}

#[cfg(unix)]
#[allow(unsafe_code)]
mod hang_up {
    pub(super) fn is_ignored() -> bool {
        // SAFETY: zeros are a valid `sigaction`. Given no new action, the call only fills in the
        // current one.
        unsafe {
            let mut current: libc::sigaction = std::mem::zeroed();
            libc::sigaction(libc::SIGHUP, std::ptr::null(), &raw mut current) == 0
                && current.sa_sigaction == libc::SIG_IGN
        }
    }

    pub(super) fn ignore() {
        // SAFETY: ignoring a signal installs no code.
        unsafe { libc::signal(libc::SIGHUP, libc::SIG_IGN) };
    }
}
