//! Runs a rule file's examples under every strategy that accepts them, and audits its handlers.

use std::io::Cursor;

use serde::Serialize;

use super::reporter::to_json;
use crate::audit::audit;
use crate::error::Error;
use crate::input::Input;
use crate::ruleset::{Example, Level, RuleSet};
use crate::search::{Solution, Solver, Status, Strategy, Verdict};
use crate::words::{counted, listed, printable};

/// How a rule set fares in the tests of `keygrid rules test`.
#[derive(Clone, Debug)]
pub struct RuleTests {
    examples: Vec<ExampleResult>,
    audit: Result<(), Error>,
    kinds_of_cell: usize,
    remarks: Vec<String>,
}

#[derive(Clone, Debug, Default, Serialize)]
struct ExampleResult {
    /// The strategies that took at least one of its cases.
    strategies: Vec<&'static str>,
    /// Each way in which it failed.
    failures: Vec<String>,
    out_of_budget: bool,
}

impl RuleTests {
    /// Solves each example of `rules` by every strategy that applies, within the budget of
    /// `solver`, and replays the routes. Then it runs [`audit`].
    #[must_use]
    pub fn run(rules: &RuleSet, solver: &Solver) -> Self {
        let mut examples = Vec::new();
        for (index, example) in rules.examples().iter().enumerate() {
            let mut result = ExampleResult::default();
            match levels_of(rules, example, index + 1) {
                Ok(levels) => result.test(&levels, &example.output, solver),
                Err(error) => result.failures.push(error.to_string()),
            }
            examples.push(result);
        }
        Self {
            examples,
            audit: audit(rules),
            kinds_of_cell: rules.legend().bound().count(),
            remarks: rules.remarks(),
        }
    }

    /// Whether every test passed; `None` if none failed, but a budget ran out.
    pub fn passed(&self) -> Option<bool> {
        if self.audit.is_err() || self.examples.iter().any(|result| !result.failures.is_empty()) {
            return Some(false);
        }
        self.examples.iter().all(|result| !result.out_of_budget).then_some(true)
    }

    /// What `keygrid rules test` prints.
    #[must_use]
    pub fn text(&self) -> String {
        let mut text = String::new();
        for (index, result) in self.examples.iter().enumerate() {
            let verdict = if !result.failures.is_empty() {
                format!("FAILED\n  {}", result.failures.join("\n  "))
            } else if result.out_of_budget {
                "unknown: a budget ran out".into()
            } else {
                format!("ok under {}", listed(&result.strategies, "and"))
            };
            text += &format!("example {}: {verdict}\n", index + 1);
        }
        if self.examples.is_empty() {
            text += "no examples: add [[example]] tables, each with an `input` and an `output`\n";
        }
        let verdict = match &self.audit {
            Ok(()) => format!("ok on {} of cell", counted(self.kinds_of_cell, "kind")),
            Err(error) => format!("FAILED\n  {error}"),
        };
        text += &format!("declared properties: {verdict}\n");
        for remark in &self.remarks {
            text += &format!("note: {}\n", printable(remark));
        }
        text
    }

    /// An object with the fields `passed`, `examples` (each with `strategies`, `failures` and
    /// `out_of_budget`), `audit_failure` and `notes`.
    #[must_use]
    pub fn json(&self) -> String {
        to_json(&serde_json::json!({
            "passed": self.passed(),
            "examples": self.examples,
            "audit_failure": self.audit.as_ref().err().map(Error::to_string),
            "notes": self.remarks,
        }))
    }
}

/// The cases of an example. Tiles that a reader defines exist only here, so they are audited here.
fn levels_of(rules: &RuleSet, example: &Example, number: usize) -> Result<Vec<Level>, Error> {
    let name = format!("the input of example {number}");
    let input = Input::new(name, Cursor::new(example.input.clone()));
    let levels: Vec<Level> = rules.read(input).collect::<Result<_, _>>()?;
    if rules.reader().is_some() {
        for level in &levels {
            audit(level.rules())?;
        }
    }
    Ok(levels)
}

impl ExampleResult {
    fn test(&mut self, levels: &[Level], expected: &str, solver: &Solver) {
        let mut solutions: Vec<Solution> = levels.iter().map(|level| solver.solve(level)).collect();
        let chosen = solutions.clone();
        let router = solver.clone().with_route(true);
        for &strategy in Strategy::ALL {
            let mut is_used = strategy == Strategy::General;
            for (index, level) in levels.iter().enumerate() {
                // A case that the strategy declines keeps the answer of the solver's own choice.
                let Ok(solution) = router.solve_by(strategy, level) else {
                    solutions[index] = chosen[index].clone();
                    continue;
                };
                if let Some(route) = &solution.route
                    && !matches!(
                        solver.replay(level, route),
                        Verdict::Wins { .. } | Verdict::Unknown(_)
                    )
                {
                    let case = index + 1;
                    self.failures.push(format!(
                        "{strategy}: the route of case {case}, {route}, does not win"
                    ));
                }
                solutions[index] = solution;
                is_used = true;
            }
            if is_used {
                self.strategies.push(strategy.name());
                self.compare(strategy, levels, &solutions, expected);
            }
        }
    }

    /// Compares as a judge does: word by word.
    fn compare(
        &mut self,
        strategy: Strategy,
        levels: &[Level],
        solutions: &[Solution],
        expected: &str,
    ) {
        if solutions.iter().any(|solution| matches!(solution.status, Status::Unknown(_))) {
            self.out_of_budget = true;
            return;
        }
        let mut lines = Vec::new();
        for (index, (level, solution)) in levels.iter().zip(solutions).enumerate() {
            lines.push(solution.text(level.rules(), index + 1));
        }
        if !lines.join("\n").split_whitespace().eq(expected.split_whitespace()) {
            let expected = Vec::from_iter(expected.trim().lines()).join(" / ");
            self.failures.push(format!(
                "{strategy}: expected `{}`, got `{}`",
                printable(&expected),
                printable(&lines.join(" / "))
            ));
        }
    }
}
