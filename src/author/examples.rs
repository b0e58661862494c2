//! Runs a rule file's examples under every strategy that accepts them.

use super::audit;
use crate::error::Error;
use crate::input::Input;
use crate::ruleset::{Example, Level, RuleSet};
use crate::search::{Solution, Solver, Status, Strategy, Verdict};
use crate::words::printable;

/// How one example fared.
pub(crate) struct Tested {
    /// The strategies that took at least one of its cases.
    pub(crate) strategies: Vec<Strategy>,
    /// Each way in which it failed.
    pub(crate) misses: Vec<String>,
    pub(crate) ran_out_of_budget: bool,
}

/// Tests each example of `rules` in turn: the answers of every strategy, and their routes.
pub(crate) fn test_examples<'a>(
    rules: &'a RuleSet,
    solver: &'a Solver,
) -> impl Iterator<Item = Tested> + 'a {
    rules.examples().iter().enumerate().map(move |(index, example)| {
        let mut tested =
            Tested { strategies: Vec::new(), misses: Vec::new(), ran_out_of_budget: false };
        if let Err(error) = tested.run(rules, index + 1, example, solver) {
            tested.misses.push(error.to_string());
        }
        tested
    })
}

impl Tested {
    fn run(
        &mut self,
        rules: &RuleSet,
        number: usize,
        example: &Example,
        solver: &Solver,
    ) -> Result<(), Error> {
        let input = Input::new(
            format!("the input of example {number}"),
            std::io::Cursor::new(example.input.clone()),
        );
        let levels: Vec<Level> = rules.read(input).collect::<Result<_, _>>()?;
        levels
            .iter()
            .filter(|_| rules.reader().is_some())
            .try_for_each(|level| audit(level.rules()))?;
        let chosen: Vec<Solution> = levels.iter().map(|level| solver.solve(level)).collect();
        for &strategy in Strategy::ALL {
            let mut forced: Vec<Option<Solution>> = Vec::new();
            for (index, level) in levels.iter().enumerate() {
                forced.push(solver.clone().with_route(true).solve_by(strategy, level).ok());
                let route = forced[index].as_ref().and_then(|solution| solution.route.as_ref());
                if let Some(route) = route.filter(|route| {
                    !matches!(
                        solver.replay(level, route),
                        Verdict::Wins { .. } | Verdict::Unknown(_)
                    )
                }) {
                    self.misses.push(format!(
                        "{strategy}: the route of case {}, {route}, does not win",
                        index + 1
                    ));
                }
            }
            if forced.iter().any(Option::is_some) || strategy == Strategy::General {
                self.strategies.push(strategy);
                let solutions: Vec<&Solution> = forced
                    .iter()
                    .zip(&chosen)
                    .map(|(forced, chosen)| forced.as_ref().unwrap_or(chosen))
                    .collect();
                self.compare(strategy, &solutions, rules, &example.output);
            }
        }
        Ok(())
    }

    /// Compares as a judge does: word by word.
    fn compare(
        &mut self,
        strategy: Strategy,
        solutions: &[&Solution],
        rules: &RuleSet,
        expected: &str,
    ) {
        let lines: Vec<String> = solutions
            .iter()
            .enumerate()
            .map(|(index, solution)| solution.text(rules, index + 1))
            .collect();
        if solutions.iter().any(|solution| matches!(solution.status, Status::Unknown(_))) {
            self.ran_out_of_budget = true;
        } else if !lines.join("\n").split_whitespace().eq(expected.split_whitespace()) {
            let (expected, found) =
                (expected.trim().lines().collect::<Vec<_>>().join(" / "), lines.join(" / "));
            self.misses.push(format!(
                "{strategy}: expected `{}`, got `{}`",
                printable(&expected),
                printable(&found)
            ));
        }
    }
}
