//! Timing that the benchmarks share.

use std::hint::black_box;
use std::time::{Duration, Instant};

/// The answer, and the least time in seconds that it took in a few runs.
pub(crate) fn timed<T>(solve: impl Fn() -> T) -> (T, f64) {
    let (began, mut least) = (Instant::now(), Duration::MAX);
    loop {
        let run = Instant::now();
        let answer = black_box(solve());
        least = least.min(run.elapsed());
        if began.elapsed() > Duration::from_millis(200) {
            return (answer, least.as_secs_f64());
        }
    }
}

pub(crate) fn geometric_mean(values: impl ExactSizeIterator<Item = f64>) -> f64 {
    let count = values.len() as f64;
    (values.map(f64::ln).sum::<f64>() / count).exp()
}
