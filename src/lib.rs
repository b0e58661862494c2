//! An exact solver and level checker for key-and-door grid puzzles.
//!
//! A [`RuleSet`] says what each cell does, how walkers move and what wins. It reads [`Level`]s,
//! and a [`Solver`] answers them by the fastest [`Strategy`] that is exact there.
//!
//! ```
//! let rules = keygrid::RuleSet::load("dungeon")?;
//! let level = rules.level("a.@A!")?;
//! let solution = keygrid::Solver::new().with_route(true).solve(&level);
//! assert_eq!(solution.number(), Some(6));
//! assert_eq!(solution.route.unwrap().to_string(), "LLRRRR");
//! # Ok::<(), keygrid::Error>(())
//! ```
//!
//! | To | Start at |
//! |---|---|
//! | write a new kind of cell | [`CellRule`], [`Registry`] |
//! | change how walkers move or win | [`Movement`], [`Goal`] |
//! | read another file format | [`Reader`], [`LevelBuilder`], [`FileType`] |
//! | read files from memory | [`FileSystem`] |
//! | print what the command line prints | [`report`] |
//! | play a level move by move | [`Walk`] |
//! | run `petgraph` on a level | [`StateGraph`] |

// `tests/design.rs` gives the order in which these may use each other.
mod audit;
mod bits;
mod budget;
mod builtin;
pub mod check;
#[cfg(feature = "cli")]
pub mod cli;
mod collections;
mod error;
mod format;
mod graph;
mod huge_pages;
mod input;
mod minigrid;
mod model;
#[cfg(feature = "play")]
pub mod play;
mod random;
mod reach;
pub mod report;
mod rule;
mod ruleset;
mod search;
mod simd;
pub mod stress;
pub mod view;
mod window;
mod words;

/// The Rust in the README and the manual is compiled and run with the tests.
#[cfg(all(doctest, feature = "cli"))]
#[allow(rustdoc::invalid_codeblock_attributes)]
#[doc = include_str!("../README.md")]
#[doc = include_str!("../docs/tutorial.md")]
#[doc = include_str!("../docs/library.md")]
#[doc = include_str!("../docs/plugins.md")]
struct Manual;

/// The graph library of [`StateGraph`]. Its version, 0.8, is part of keygrid's API, and changes only
/// with keygrid's major version.
pub use petgraph;

pub use audit::audit;
pub use budget::{Budget, OutOfBudget, Progress};
pub use collections::intern;
pub use error::Error;
pub use format::{Levels, RuleChooser, Sketch};
pub use graph::{Refusal, StateGraph, Walk};
pub use input::{FileSystem, Input};
pub use model::{
    Action, Direction, Fate, Grid, Inventory, Item, KeySet, Move, Position, Route, Sides, State,
    Tile,
};
pub use rule::{
    Amounts, CellRule, Description, Directions, Goal, Movement, Names, NoParams, Number, Outcome,
    Properties, Quantity, Role, Setup, Step, Usage,
};
pub use ruleset::{
    Binding, Bindings, FileType, Level, LevelBuilder, LevelStream, PositionNames, Reader, Registry,
    RuleSet, RuleSetBuilder,
};
pub use search::{Answer, Solution, Solver, Status, Strategy, Verdict, solve};
