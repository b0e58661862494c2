//! Whether the game can still be won, found out on a thread so that no key ever waits for it.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, TryRecvError, channel};

use crate::budget::{Budget, OutOfBudget};
use crate::model::Move;
use crate::ruleset::Level;
use crate::search::{Solution, Solver, Status};

/// What is known of one moment of the game.
#[derive(Clone, Debug)]
pub(super) enum Outlook {
    /// It can be won. `route` from `next` on is a best route, and achieves `answer`.
    Open {
        route: Arc<[Move]>,
        next: usize,
        answer: Option<u64>,
    },
    Lost,
    Unknown(OutOfBudget),
}

impl Outlook {
    fn new(solution: Solution, level: &Level) -> Self {
        match solution.status {
            Status::Solved => Self::Open {
                answer: solution.achieved(level),
                route: solution.route.unwrap_or_default().moves().into(),
                next: 0,
            },
            Status::Unsolvable => Self::Lost,
            Status::Unknown(cause) => Self::Unknown(cause),
        }
    }

    /// The moves of a best route from here.
    pub(super) fn rest(&self) -> &[Move] {
        if let Self::Open { route, next, .. } = self { &route[*next..] } else { &[] }
    }

    /// What follows without a search, once `made` is made.
    pub(super) fn after(&self, made: Move) -> Option<Self> {
        match self {
            Self::Open { route, next, answer } if self.rest().first() == Some(&made) => {
                Some(Self::Open { route: route.clone(), next: next + 1, answer: *answer })
            }
            Self::Lost => Some(Self::Lost),
            _ => None,
        }
    }
}

/// A search under way. Dropping it calls the search off.
pub(super) struct BackgroundSearch {
    cancel: Arc<AtomicBool>,
    reply: Receiver<Outlook>,
}

impl BackgroundSearch {
    pub(super) fn start(level: Level, budget: &Budget) -> Self {
        let cancel = Arc::<AtomicBool>::default();
        let (sender, reply) = channel();
        let solver =
            Solver::new().with_route(true).with_budget(budget.clone().with_cancel(cancel.clone()));
        std::thread::spawn(move || sender.send(Outlook::new(solver.solve(&level), &level)).is_ok());
        Self { cancel, reply }
    }

    /// What it found, once it has ended.
    pub(super) fn result(&self) -> Option<Outlook> {
        match self.reply.try_recv() {
            Ok(outlook) => Some(outlook),
            Err(TryRecvError::Empty) => None,
            // A plugin panicked, and the panic hook has already given the terminal back.
            Err(TryRecvError::Disconnected) => panic!("the search panicked"),
        }
    }
}

impl Drop for BackgroundSearch {
    fn drop(&mut self) {
        self.cancel.store(true, Ordering::Relaxed);
    }
}
