//! `keygrid replay`.

use std::path::PathBuf;

use super::context::Context;
use super::options::BudgetArgs;
use super::output::{Exit, Failure, print};
use super::progress::Spinner;
use super::source::LevelArgs;
use crate::report::verdict_text;
use crate::{Input, Solver, Verdict};

const LONGEST_ROUTE: usize = 64 << 20;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  keygrid replay --rules dungeon level.txt --route LLRRRR")]
#[command(group = clap::ArgGroup::new("moves").required(true))]
pub(super) struct Args {
    #[command(flatten)]
    level: LevelArgs,
    /// The moves, as `keygrid solve --route` prints them
    #[arg(long, value_name = "MOVES", group = "moves", allow_hyphen_values = true)]
    route: Option<String>,
    /// A file that holds the moves
    #[arg(long, value_name = "FILE", group = "moves")]
    route_file: Option<PathBuf>,
    #[command(flatten)]
    budget: BudgetArgs,
}

pub(super) fn run(args: Args, context: &Context) -> Result<Exit, Failure> {
    let level = args.level.load(context)?;
    let (name, text) = match &args.route_file {
        Some(path) => (path.display().to_string(), Input::file(path)?.read_text(LONGEST_ROUTE)?),
        None => ("--route".into(), args.route.unwrap_or_default()),
    };
    let route = level.rules().parse_route(&text).map_err(|error| error.in_file(&name))?;
    let verdict =
        Solver::new().with_budget(args.budget.budget(&Spinner::new())).replay(&level, &route);
    print(&verdict_text(&verdict, &route))?;
    Ok(match verdict {
        Verdict::Wins { .. } => Exit::Answered,
        Verdict::Unknown(_) => Exit::OutOfBudget,
        _ => Exit::FaultFound,
    })
}
