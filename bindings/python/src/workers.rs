//! Runs searches on threads of their own, so that the calling thread can answer Ctrl-C.
//!
//! Python runs its signal handlers only on the main thread, and only when that thread asks. So the
//! caller does no searching: it waits, and asks every few milliseconds. After an exception it sets
//! the searches' cancel flag and returns at once, without waiting for them to notice.

use std::num::NonZero;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use keygrid::Error;
use pyo3::prelude::*;

use crate::error::{exception_of, to_python};

const SIGNAL_INTERVAL: Duration = Duration::from_millis(10);
/// As much as a main thread has, since a handler's Python code runs on this stack too.
const STACK_BYTES: usize = 8 << 20;

/// The flag that tells a job to give up.
pub(crate) type Cancel = Arc<AtomicBool>;

/// Sets the flag however the caller leaves.
struct CancelOnDrop(Cancel);

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        self.0.store(true, Ordering::Relaxed);
    }
}

/// The result of `job`.
pub(crate) fn run<T: Send + 'static>(
    py: Python,
    job: impl Fn(&Cancel) -> Result<T, Error> + Send + Sync + 'static,
) -> PyResult<T> {
    Ok(map(py, 1, NonZero::new(1), move |_, cancel| job(cancel))?.remove(0))
}

/// The results of `job` for each index below `count`, in order. By default every core is used.
pub(crate) fn map<T: Send + 'static>(
    py: Python,
    count: usize,
    threads: Option<NonZero<usize>>,
    job: impl Fn(usize, &Cancel) -> Result<T, Error> + Send + Sync + 'static,
) -> PyResult<Vec<T>> {
    let guard = CancelOnDrop(Cancel::default());
    let cancel = guard.0.clone();
    let next = AtomicUsize::new(0);
    let take_jobs = Arc::new(move || -> Result<Vec<(usize, T)>, Error> {
        let mut results = Vec::new();
        loop {
            let index = next.fetch_add(1, Ordering::Relaxed);
            if index >= count || cancel.load(Ordering::Relaxed) {
                return Ok(results);
            }
            results.push((index, job(index, &cancel)?));
        }
    });

    let threads = threads.or_else(|| thread::available_parallelism().ok()).map_or(1, NonZero::get);
    let (sender, mut receiver) = mpsc::channel();
    for _ in 0..threads.min(count) {
        let sender = sender.clone();
        let take_jobs = take_jobs.clone();
        let work = move || drop(sender.send(catch_unwind(AssertUnwindSafe(&*take_jobs))));
        // Attaching once gives the thread a Python state, which each call of a handler would
        // otherwise create and destroy.
        let thread = thread::Builder::new().stack_size(STACK_BYTES);
        thread.spawn(move || Python::try_attach(|py| py.detach(work)))?;
    }
    drop(sender);

    let mut results = Vec::with_capacity(count);
    loop {
        let receiver = &mut receiver;
        match py.detach(move || receiver.recv_timeout(SIGNAL_INTERVAL)) {
            Ok(share) => results.extend(share.map_err(exception_of)?.map_err(to_python)?),
            Err(RecvTimeoutError::Timeout) => py.check_signals()?,
            Err(RecvTimeoutError::Disconnected) => break,
        }
    }
    if results.len() < count {
        return Err(to_python(Error::new("no search can start while Python shuts down")));
    }
    results.sort_unstable_by_key(|&(index, _)| index);
    Ok(results.into_iter().map(|(_, result)| result).collect())
}
