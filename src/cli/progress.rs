//! A line on the terminal for work that takes long. Nothing of it reaches a pipe or a file.

use std::io::{IsTerminal, stderr};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use indicatif::{HumanBytes, HumanCount, ProgressBar};

use crate::Progress;

const PATIENCE: Duration = Duration::from_millis(400);

#[derive(Clone)]
pub(super) struct Spinner(Option<Arc<Shown>>);

struct Shown {
    began: Instant,
    bar: OnceLock<ProgressBar>,
}

impl Spinner {
    pub(super) fn new() -> Self {
        Self(
            stderr()
                .is_terminal()
                .then(|| Arc::new(Shown { began: Instant::now(), bar: OnceLock::new() })),
        )
    }

    /// Shows `message`, once the work has gone on for long enough to wonder about.
    pub(super) fn show(&self, message: impl FnOnce() -> String) {
        if let Some(shown) = self.0.as_ref().filter(|shown| shown.began.elapsed() > PATIENCE) {
            let bar = shown.bar.get_or_init(ProgressBar::new_spinner);
            bar.set_message(message());
            bar.tick();
        }
    }

    pub(super) fn show_search(&self, progress: Progress) {
        self.show(|| {
            format!(
                "searching: {} states, {}",
                HumanCount(progress.states),
                HumanBytes(progress.bytes)
            )
        });
    }

    /// Runs `write` with the line out of the way.
    pub(super) fn aside<T>(&self, write: impl FnOnce() -> T) -> T {
        match self.0.as_ref().and_then(|shown| shown.bar.get()) {
            Some(bar) => bar.suspend(write),
            None => write(),
        }
    }

    /// Takes the line away for good. Dropping the last clone does so too.
    pub(super) fn clear(&self) {
        if let Some(bar) = self.0.as_ref().and_then(|shown| shown.bar.get()) {
            bar.finish_and_clear();
        }
    }
}
