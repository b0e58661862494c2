use std::path::PathBuf;

use super::options::BudgetArgs;
use super::output::{Exit, Failure, print};
use super::progress::Spinner;
use super::source::LevelArgs;
use crate::error::{counted, printable};
use crate::{Input, Registry, Route, Solver, Verdict};

const LONGEST_ROUTE: usize = 64 << 20;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  keygrid replay --rules dungeon level.txt --route LLRRRR")]
#[command(group = clap::ArgGroup::new("moves").required(true))]
pub(super) struct Args {
    #[command(flatten)]
    level: LevelArgs,
    /// The moves, as `keygrid solve --route` prints them
    #[arg(long, value_name = "MOVES", group = "moves")]
    route: Option<String>,
    /// A file that holds the moves
    #[arg(long, value_name = "FILE", group = "moves")]
    route_file: Option<PathBuf>,
    #[command(flatten)]
    budget: BudgetArgs,
}

pub(super) fn run(args: Args, registry: &Registry) -> Result<Exit, Failure> {
    let level = args.level.load(registry)?;
    let (name, text) = match &args.route_file {
        Some(path) => (path.display().to_string(), Input::file(path)?.read_text(LONGEST_ROUTE)?),
        None => ("--route".into(), args.route.unwrap_or_default()),
    };
    let route = level.rules().parse_route(&text).map_err(|error| error.in_file(&name))?;
    let verdict = Solver::new().with_budget(args.budget.budget(&Spinner::new())).replay(&level, &route);
    print(&format!("{}\n", printable(&in_words(&verdict, &route))))?;
    Ok(match verdict {
        Verdict::Wins { .. } => Exit::Answered,
        Verdict::Unknown(_) => Exit::OutOfBudget,
        _ => Exit::FaultFound,
    })
}

fn in_words(verdict: &Verdict, route: &Route) -> String {
    let moves = counted(route.moves().len(), "move");
    let nth = |index: usize| format!("move {} (`{}`)", index + 1, Route::from_iter([route.moves()[index]]));
    match *verdict {
        Verdict::Wins { collected: Some(count), .. } => {
            format!("wins: {moves}, collecting {count}, all that can be had")
        }
        Verdict::Wins { cost, .. } => format!("wins: {moves}, at a cost of {cost}"),
        Verdict::Illegal { index, ref refusal } => format!("{} is illegal: {refusal}", nth(index)),
        Verdict::Dies { index } => format!("{} kills the walker", nth(index)),
        Verdict::Unfinished => format!("does not win: after {moves} the goal is not met"),
        Verdict::FallsShort { collected, best } => {
            format!("does not win: it collects {collected}, and {best} can be had")
        }
        Verdict::Unknown(cause) => {
            format!("unknown: its {moves} are legal, but {cause} before the most that can be had was known")
        }
    }
}
