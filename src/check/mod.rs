//! Can a level be won, can it strand the player, and why.
//!
//! ```
//! use keygrid::check::{Kind, check};
//!
//! let level = keygrid::RuleSet::load("dungeon")?.level("a.@>.A!")?;
//! let report = check(&level);
//! assert_eq!(report.solvable, Some(true));
//! let trap = report.soft_lock().unwrap();
//! assert_eq!((trap.kind, trap.route.as_ref().unwrap().to_string()), (Kind::SoftLock, "RR".into()));
//! # Ok::<(), keygrid::Error>(())
//! ```
//!
//! A limit on moves decides whether a level can be won. Running out of moves ends the game as dying
//! does, so it is no soft-lock: that is a state, reached within the limit, from which no number of
//! moves would win. The rounds and the warnings ignore the limit.

mod blame;
mod checker;
mod escapes;
mod explore;
mod finding;
mod keys;
mod level;
mod policy;
mod reachability;
mod reduced;
mod report;
mod rounds;
mod search;
mod states;
mod traps;
mod unreached;
mod warnings;

pub use checker::{Checker, check};
pub use finding::{Cause, Finding, Kind};
pub use policy::Policy;
pub use report::{Key, Report};
pub use rounds::{Progression, Round};
