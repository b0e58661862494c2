//! The clock of keygrid's budgets. It stands in for the crate `web-time`.

use std::time::Duration;

// SAFETY: `src/module.ts` supplies `performance.now`, which has this type and touches no memory.
#[link(wasm_import_module = "host")]
unsafe extern "C" {
    safe fn milliseconds() -> f64;
}

/// A moment on a clock that never goes back.
#[derive(Clone, Copy, Debug)]
pub struct Instant(Duration);

impl Instant {
    /// This moment.
    pub fn now() -> Self {
        Self(Duration::from_secs_f64(milliseconds() / 1000.0))
    }

    /// The time since that moment.
    pub fn elapsed(&self) -> Duration {
        Self::now().0.saturating_sub(self.0)
    }
}
