//! `keygrid solve`.

use std::path::{Path, PathBuf};
use std::time::Instant;

use super::batch::{Batch, CaseOutput, Listed};
use super::context::Context;
use super::options::{BudgetArgs, JobsArg, one_of};
use super::output::{Exit, Failure, gave_up};
use super::source::SourceArgs;
use crate::report::Reporter;
use crate::words::printable;
use crate::{Error, Level, Solution, Solver, Status, Strategy};

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  keygrid solve < input.txt\n  keygrid solve --rules dungeon --route level.txt"
)]
pub(super) struct Args {
    /// Files to read [default: standard input]
    #[arg(value_name = "FILE", default_value = "-", hide_default_value = true)]
    files: Vec<PathBuf>,
    #[command(flatten)]
    source: SourceArgs,
    /// Also print a route, on the line below its answer
    #[arg(long)]
    route: bool,
    /// Print one JSON object a line for each case
    #[arg(long)]
    json: bool,
    /// Force a strategy
    #[arg(long, value_name = "NAME", value_parser = one_of::<Strategy>(Strategy::NAMED.iter().map(|one| one.name())))]
    strategy: Option<Strategy>,
    /// Show the strategy, states and time of each case on standard error
    #[arg(long)]
    stats: bool,
    #[command(flatten)]
    jobs: JobsArg,
    #[command(flatten)]
    budget: BudgetArgs,
}

pub(super) fn run(args: Args, context: &Context) -> Result<Exit, Failure> {
    let source = args.source.source(context)?;
    let batch = Batch::new();
    let solver = Solver::new().with_route(args.route).with_budget(batch.budget(&args.budget));
    let files: Vec<Listed> = args.files.iter().cloned().map(Ok).collect();
    batch.run(&files, &source, &args.jobs, |file, case, level| {
        args.output(&solver, file, case, level)
    });
    batch.finish("")
}

impl Args {
    fn output(
        &self,
        solver: &Solver,
        file: &Path,
        case: usize,
        level: &Level,
    ) -> Result<CaseOutput, Error> {
        let file = (file != Path::new("-")).then(|| file.to_string_lossy());
        let began = self.stats.then(Instant::now);
        let solution = match self.strategy {
            None => solver.solve(level),
            Some(strategy) => solver.solve_by(strategy, level).map_err(|error| match &file {
                Some(file) => error.in_case(case).in_file(file),
                None => error.in_case(case),
            })?,
        };
        let place = || {
            file.as_ref()
                .map_or(format!("case {case}"), |file| format!("{}, case {case}", printable(file)))
        };
        let mut output = CaseOutput::default();
        if let Some(began) = began {
            let time = began.elapsed();
            let Solution { strategy, states, .. } = &solution;
            output
                .remarks
                .push(format!("{}: strategy {strategy}, {states} states, {time:.2?}", place()));
        }
        if let Status::Unknown(cause) = solution.status {
            output.remarks.push(format!("{}: {}", place(), gave_up(cause)));
            output.exit = Exit::OutOfBudget;
        }
        let mut reporter = Reporter::new(level).with_case(case);
        if let Some(file) = &file {
            reporter = reporter.with_file(file);
        }
        output.text = if self.json {
            reporter.solution_json(&solution) + "\n"
        } else {
            reporter.solution_text(&solution)
        };
        Ok(output)
    }
}
