//! Expressions: small, integer and total.
//!
//! An expression is a tree of operators over constants and variables. It has no loops, so what it
//! can come to is found by looking at it:
//!
//! - [`trend`] says how it follows the inventory, from which its `Properties` are inferred.
//! - [`range`] bounds it on one level, to refuse a division by zero or an overflow beforehand.
//! - [`cycle`] says after how many turns it repeats, so that the time can be counted finitely.
//!
//! A value is true if it is above 0, and a comparison is 1 or 0.

mod cycle;
mod parse;
mod range;
mod tree;
mod trend;

pub(super) use parse::parse;
pub(super) use range::Range;
pub(super) use tree::{Expression, Operator, Variable};
pub(super) use trend::Trend;

#[cfg(test)]
mod tests;
