//! `keygrid play`.

use std::io::stdout;

use super::context::Context;
use super::options::BudgetArgs;
use super::output::{Exit, Failure};
use super::signals::on_interrupt;
use super::source::LevelArgs;
use crate::play;

/// What shells report for an interrupted program.
const INTERRUPTED: i32 = 130;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  keygrid play examples/museum.txt")]
pub(super) struct Args {
    #[command(flatten)]
    level: LevelArgs,
    #[command(flatten)]
    budget: BudgetArgs,
}

pub(super) fn run(args: Args, context: &Context) -> Result<Exit, Failure> {
    let level = args.level.load(context)?;
    // This fails only if the host program has a handler of its own, which then stays in charge.
    let _ = on_interrupt(|| {
        // Holding the lock keeps the game from drawing on the restored screen.
        let _screen = stdout().lock();
        play::restore_terminal();
        std::process::exit(INTERRUPTED);
    });
    play::run(&level, &args.budget.unwatched())?;
    Ok(Exit::Answered)
}
