//! Generating inputs, comparing a program against keygrid, and shrinking what it fails on.
//!
//! A [`Generator`] writes valid input for any rule set whose input is text, within the `[limits]`
//! of its rule file. With the `stress` feature, a `Hunt` feeds such input to another program.
//!
//! ```
//! use keygrid::stress::{Generator, Guarantee, Style};
//!
//! let rules = keygrid::RuleSet::load("boj1194")?;
//! let generator = Generator::new(&rules)?.with_size(7, 15).with_style(Style::Chain);
//! let text = generator.with_guarantee(Guarantee::Solvable).generate(7)?.expect("a level that can be won");
//! assert_eq!(keygrid::solve(&rules.level(&text)?).status, keygrid::Status::Solved);
//! # Ok::<(), keygrid::Error>(())
//! ```

// A case is made in three steps. `paint` draws a grid in some style from the rule set's `palette`.
// `promises` then mends its glyphs to keep the limits, and `details` adds and mends all the rest.
// `problem` ties these together. A seed must give the same input in every release, so a rule file
// that uses no newer field must meet the same draws in the same order.
mod case;
mod details;
mod generator;
#[cfg(feature = "stress")]
mod hunt;
mod paint;
mod palette;
mod problem;
mod promises;
mod proof;
mod terrain;
#[cfg(test)]
mod tests;

pub use generator::{Generator, Guarantee};
#[cfg(feature = "stress")]
pub use hunt::{Fault, Finding, Hunt, Report};
pub use paint::Style;
