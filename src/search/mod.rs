//! Finding the answer: the front door, and one folder for each strategy behind it.

mod closure;
mod general;
mod job;
mod landmarks;
mod layered;
mod solution;
mod solver;
mod strategy;
mod tally;
mod verdict;

pub(crate) use job::{Found, Job, Stop};
pub use solution::{Answer, Solution, Status};
pub use solver::{Solver, solve};
pub use strategy::Strategy;
pub use verdict::Verdict;
