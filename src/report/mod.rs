//! What the command line prints, for any program: text for people, and JSON for other tools.
//!
//! ```
//! use keygrid::report::Reporter;
//!
//! let level = keygrid::RuleSet::load("dungeon")?.level("a.@A!")?;
//! let reporter = Reporter::new(&level).with_file("hall.txt");
//! assert!(reporter.solution_json(&keygrid::solve(&level)).contains(r#""answer":6"#));
//! let text = reporter.check_text(&keygrid::check::check(&level));
//! assert!(text.starts_with("hall.txt: can be won"));
//! # Ok::<(), keygrid::Error>(())
//! ```
//!
//! | Command | Here |
//! |---|---|
//! | `solve`, `check` | [`Reporter`] |
//! | `replay` | [`verdict_text`] |
//! | `graph` | [`Diagram`] |
//! | `rules show`, `rules test` | [`Summary`], [`RuleTests`] |
//! | `rules list`, `rules new`, `rules schema` | [`rule_set_list`], [`rule_file_template`], [`rule_file_schema`] |
//!
//! Text is made of whole lines, and is safe to show in a terminal. JSON is one line with no line
//! end.

mod check_json;
mod check_text;
mod diagram;
mod excerpt;
mod reporter;
mod rule_files;
mod rule_tests;
mod solution;
mod summary;
mod verdict;

pub use diagram::Diagram;
pub use reporter::Reporter;
pub use rule_files::{rule_file_schema, rule_file_template, rule_set_list};
pub use rule_tests::RuleTests;
pub use summary::Summary;
pub use verdict::verdict_text;

/// If the variable `KEYGRID_VECTORS` is set, a line that tells which vector instructions really run.
#[must_use]
pub fn vector_path_text() -> Option<String> {
    crate::simd::Vectors::note().map(|note| note + "\n")
}
