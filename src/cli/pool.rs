//! Spreads a stream of work over threads, with the results in order.

use std::collections::BTreeMap;
use std::num::NonZero;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

/// Work that weighs less than this, and is over sooner, is not worth a thread.
const WEIGHT_ALONE: usize = 1 << 15;
const TIME_ALONE: Duration = Duration::from_millis(20);
/// A batch is sized to take about this long: rare locking, yet an even share for each thread.
const TIME_PER_BATCH: Duration = Duration::from_micros(100);
const LARGEST_BATCH: usize = 64;
/// How many items may be finished ahead of one that is not.
const MAX_AHEAD: usize = 8192;
const MAX_THREADS: usize = 256;

/// How many threads may work at once; `None` for one for each core.
type Jobs = Option<NonZero<usize>>;

struct Supply<S> {
    draw: S,
    drawn: usize,
    is_empty: bool,
}

struct Outlet<K, R> {
    deliver: K,
    delivered: usize,
    early: BTreeMap<usize, R>,
}

struct Shared<S, W, K, R> {
    supply: Mutex<Supply<S>>,
    work: W,
    outlet: Mutex<Outlet<K, R>>,
    has_room: Condvar,
    is_stopped: AtomicBool,
}

/// Runs `work` on each item and gives the results to `deliver` in order, until it breaks off.
///
/// `draw(n)` returns up to `n` more items, and none only at the end. It should return what it has
/// rather than wait for more. An item's `weight` is about the nanoseconds that it takes at the least.
pub(super) fn in_order<T, R: Send>(
    jobs: Jobs,
    draw: impl FnMut(usize) -> Vec<T> + Send,
    weight: impl Fn(&T) -> usize,
    work: impl Fn(T) -> R + Sync,
    deliver: impl FnMut(R) -> ControlFlow<()> + Send,
) {
    let shared = Shared {
        supply: Mutex::new(Supply { draw, drawn: 0, is_empty: false }),
        work,
        outlet: Mutex::new(Outlet { deliver, delivered: 0, early: BTreeMap::new() }),
        has_room: Condvar::new(),
        is_stopped: AtomicBool::new(false),
    };
    let began = Instant::now();
    let mut may_spawn = jobs != NonZero::new(1);
    let mut items = 0;
    let mut load = 0;
    thread::scope(|scope| {
        // The calling thread works alone until it has seen enough work to share.
        shared.serve(|batch| {
            items += batch.len();
            load += batch.iter().map(&weight).sum::<usize>();
            if may_spawn && items > 1 && (load > WEIGHT_ALONE || began.elapsed() > TIME_ALONE) {
                may_spawn = false;
                let threads =
                    jobs.or_else(|| thread::available_parallelism().ok()).map_or(1, NonZero::get);
                for _ in 1..threads.min(MAX_THREADS) {
                    // If the system has no thread to spare, those that it gave do all the work.
                    drop(thread::Builder::new().spawn_scoped(scope, || shared.serve(|_| {})));
                }
            }
        });
    });
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl<T, R, S, W, K> Shared<S, W, K, R>
where
    S: FnMut(usize) -> Vec<T>,
    W: Fn(T) -> R,
    K: FnMut(R) -> ControlFlow<()>,
{
    /// Works until there is no more. `before_work` sees each batch first.
    fn serve(&self, mut before_work: impl FnMut(&[T])) {
        let _stop_if_panicking = OnDrop(|| {
            if thread::panicking() {
                let _outlet = lock(&self.outlet);
                self.stop();
            }
        });
        let mut size = 1;
        while let Some((number, batch)) = self.draw(size) {
            before_work(&batch);
            let began = Instant::now();
            for (number, item) in
                (number..).zip(batch).take_while(|_| !self.is_stopped.load(Ordering::Relaxed))
            {
                self.deliver(number, (self.work)(item));
            }
            size = if began.elapsed() < TIME_PER_BATCH {
                (2 * size).min(LARGEST_BATCH)
            } else {
                size.div_ceil(2)
            };
        }
    }

    fn draw(&self, size: usize) -> Option<(usize, Vec<T>)> {
        let mut supply = lock(&self.supply);
        let is_over = supply.is_empty || self.is_stopped.load(Ordering::Relaxed);
        let batch = if is_over { Vec::new() } else { (supply.draw)(size) };
        supply.is_empty = batch.is_empty();
        supply.drawn += batch.len();
        (!batch.is_empty()).then_some((supply.drawn - batch.len(), batch))
    }

    fn deliver(&self, number: usize, result: R) {
        let is_far_ahead = |outlet: &mut Outlet<K, R>| {
            number > outlet.delivered + MAX_AHEAD && !self.is_stopped.load(Ordering::Relaxed)
        };
        let outlet = &mut *self
            .has_room
            .wait_while(lock(&self.outlet), is_far_ahead)
            .unwrap_or_else(PoisonError::into_inner);
        outlet.early.insert(number, result);
        let first = outlet.delivered;
        while let Some(result) = outlet.early.remove(&outlet.delivered) {
            outlet.delivered += 1;
            if !self.is_stopped.load(Ordering::Relaxed) && (outlet.deliver)(result).is_break() {
                self.stop();
            }
        }
        // Waking costs a system call, and a thread that is far ahead can well wait for a round number.
        if first / (MAX_AHEAD / 2) != outlet.delivered / (MAX_AHEAD / 2) {
            self.has_room.notify_all();
        }
    }

    fn stop(&self) {
        self.is_stopped.store(true, Ordering::Relaxed);
        self.has_room.notify_all();
    }
}

struct OnDrop<F: FnMut()>(F);

impl<F: FnMut()> Drop for OnDrop<F> {
    fn drop(&mut self) {
        self.0();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn results_come_in_order_though_one_item_holds_up_thousands() {
        let mut items = 0..200_000;
        let mut seen = Vec::new();
        let work = |item| {
            thread::sleep(Duration::from_millis(if [0, 50].contains(&item) { 60 } else { 0 }));
            item
        };
        in_order(
            NonZero::new(4),
            |size| items.by_ref().take(size).collect(),
            |_| WEIGHT_ALONE,
            work,
            |item| {
                seen.push(item);
                ControlFlow::Continue(())
            },
        );
        assert!(seen.into_iter().eq(0..200_000));
    }

    #[test]
    fn breaking_off_ends_an_endless_stream() {
        let mut delivered = 0;
        in_order(
            NonZero::new(3),
            |size| vec![(); size],
            |_| WEIGHT_ALONE,
            |()| (),
            |_| {
                delivered += 1;
                if delivered < 5000 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            },
        );
        assert_eq!(delivered, 5000);
    }
}
