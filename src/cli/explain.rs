//! `keygrid explain`.

use std::io::{IsTerminal, stdout};

use super::context::Context;
use super::options::BudgetArgs;
use super::output::{Exit, Failure, print};
use super::progress::Spinner;
use super::source::LevelArgs;
use crate::view::{Scene, wants_color};

#[derive(clap::Args)]
#[command(after_help = "Example:\n  keygrid explain examples/museum.txt")]
pub(super) struct Args {
    #[command(flatten)]
    level: LevelArgs,
    /// When to use colour; `auto` is on a terminal, unless NO_COLOR is set
    #[arg(long, value_name = "WHEN", default_value = "auto")]
    color: clap::ColorChoice,
    #[command(flatten)]
    budget: BudgetArgs,
}

pub(super) fn run(args: Args, context: &Context) -> Result<Exit, Failure> {
    let level = args.level.load(context)?;
    let spinner = Spinner::new();
    let colored = match args.color {
        clap::ColorChoice::Auto => stdout().is_terminal() && wants_color(),
        choice => choice == clap::ColorChoice::Always,
    };
    let text =
        Scene::new(&level).with_budget(args.budget.budget(&spinner)).with_color(colored).explain();
    spinner.clear();
    print(&text?)?;
    Ok(Exit::Answered)
}
