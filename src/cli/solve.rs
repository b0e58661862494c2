use std::path::{Path, PathBuf};
use std::time::Instant;

use super::batch::{Batch, File, Reply};
use super::options::{BudgetArgs, JobsArg, one_of};
use super::output::{Exit, Failure, gave_up};
use super::source::SourceArgs;
use crate::words::printable;
use crate::{Error, Level, Registry, Solution, Solver, Status, Strategy};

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
    #[arg(long, value_name = "NAME", value_parser = one_of::<Strategy>(Strategy::ALL.iter().map(|one| one.name())))]
    strategy: Option<Strategy>,
    /// Show the strategy, states and time of each case on standard error
    #[arg(long)]
    stats: bool,
    #[command(flatten)]
    jobs: JobsArg,
    #[command(flatten)]
    budget: BudgetArgs,
}

pub(super) fn run(args: Args, registry: &Registry) -> Result<Exit, Failure> {
    let (source, batch) = (args.source.source(registry)?, Batch::new());
    let solver = Solver::new().with_route(args.route).with_budget(batch.budget(&args.budget));
    let files: Vec<File> = args.files.iter().cloned().map(Ok).collect();
    batch.run(&files, &source, &args.jobs, |file, case, level| {
        args.reply(&solver, file, case, level)
    });
    batch.finish("")
}

impl Args {
    fn reply(
        &self,
        solver: &Solver,
        file: &Path,
        case: usize,
        level: &Level,
    ) -> Result<Reply, Error> {
        let (file, began) = (
            (file != Path::new("-")).then(|| file.to_string_lossy()),
            self.stats.then(Instant::now),
        );
        let solution = match self.strategy {
            None => solver.solve(level),
            Some(strategy) => solver.solve_by(strategy, level).map_err(|error| {
                file.iter().fold(error.in_case(case), |error, file| error.in_file(file))
            })?,
        };
        let place = || {
            file.as_ref()
                .map_or(format!("case {case}"), |file| format!("{}, case {case}", printable(file)))
        };
        let mut reply = Reply::default();
        if let Some(began) = began {
            let (Solution { strategy, states, .. }, time) = (&solution, began.elapsed());
            reply
                .remarks
                .push(format!("{}: strategy {strategy}, {states} states, {time:.2?}", place()));
        }
        if let Status::Unknown(cause) = solution.status {
            reply.remarks.push(format!("{}: {}", place(), gave_up(cause)));
            reply.exit = Exit::OutOfBudget;
        }
        reply.text = match (self.json, &solution.route) {
            (true, _) => solution.json(level.rules(), case, file.as_deref()),
            (false, None) => solution.text(level.rules(), case),
            (false, Some(route)) => format!("{}\n{route}", solution.text(level.rules(), case)),
        } + "\n";
        Ok(reply)
    }
}
