//! The whole `keygrid` command line, with one more handler and one more rule set.
//!
//! `echo '@=aA!' | cargo run --example custom_cli -- solve --rules airport`

use std::process::ExitCode;

use keygrid::{CellRule, NoParams, Outcome, Registry, Step};

/// Lets the walker through only with empty pockets.
struct Scanner;

impl CellRule for Scanner {
    fn enter(&self, step: &mut Step) -> Outcome {
        if step.keys().is_empty() {
            Outcome::Pass
        } else {
            step.refuse(|_| "it beeps at keys".into())
        }
    }
}

const AIRPORT: &str = r#"
format = 1
about = "A dungeon with scanners, which no key gets past."
extends = "dungeon"
cells."=" = "scanner"
"#;

fn main() -> ExitCode {
    keygrid::cli::run(
        Registry::builtin()
            .with_cell("scanner", |NoParams, _| Ok(Scanner))
            .with_rule_file("airport", AIRPORT),
    )
}
