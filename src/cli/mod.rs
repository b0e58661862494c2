//! The command line. Each subcommand is one file: arguments in, a library call, text out.

mod batch;
mod check;
mod context;
mod explain;
mod generate;
mod graph;
mod options;
mod output;
mod play;
mod pool;
mod progress;
mod render;
mod replay;
mod rules;
mod signals;
mod solve;
mod source;
mod stress;
mod stress_text;

use std::ffi::OsString;
use std::io::{Write, stdout};
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};
use context::Context;
use output::{Exit, Failure};

use crate::{Registry, report};

/// An exact solver and level checker for key-and-door grid puzzles.
#[derive(Parser)]
#[command(
    name = "keygrid",
    version,
    after_help = "\
Example:
  keygrid solve < input.txt

Exit codes: 0 answered (\"no route\" too), 1 a check found a fault, 2 bad usage or input, 3 a budget ran out."
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

// Only the arguments of the subcommand that is run are built, which start-up would otherwise feel.
#[derive(Subcommand)]
#[command(defer = true)]
enum Command {
    /// Print the answer to each case, as the puzzle's judge expects it
    Solve(solve::Args),
    /// Walk a route through the rules and say whether it wins
    Replay(replay::Args),
    /// Say whether levels can be won, whether they can strand the player, and why
    Check(check::Args),
    /// Write the graph of a level's regions, keys and doors, or of its states
    Graph(graph::Args),
    /// Tell the solution round by round, or leg by leg, with maps
    Explain(explain::Args),
    /// Draw a level as SVG, PNG, an animated GIF or a page that replays it
    Render(render::Args),
    /// Walk a level in the terminal, with undo and hints
    Play(play::Args),
    /// Print a valid input, the same for a seed on every machine
    Gen(generate::Args),
    /// Find the smallest input on which your program is wrong, crashes or hangs
    Stress(stress::Args),
    /// List, show, start and test rule sets
    Rules(rules::Args),
    /// Print a shell's completion script
    #[command(
        after_help = "Example:\n  keygrid completions bash > ~/.local/share/bash-completion/completions/keygrid"
    )]
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

/// Runs the whole `keygrid` command line, on this process's arguments, with the plugins of `registry`.
///
/// ```no_run
/// fn main() -> std::process::ExitCode {
///     keygrid::cli::run(keygrid::Registry::builtin())
/// }
/// ```
pub fn run(registry: Registry) -> ExitCode {
    run_with_args(registry, std::env::args_os()).into()
}

/// As [`run`], on these arguments, of which the first is the name of the program. It returns the
/// exit code.
///
/// ```
/// let args = ["keygrid", "rules", "test", "dungeon"];
/// assert_eq!(keygrid::cli::run_with_args(keygrid::Registry::builtin(), args), 0);
/// ```
pub fn run_with_args(registry: Registry, args: impl IntoIterator<Item: Into<OsString>>) -> u8 {
    let args: Vec<OsString> = args.into_iter().map(Into::into).collect();
    parse_and_run(args, registry).unwrap_or_else(Failure::report).code()
}

fn parse_and_run(args: Vec<OsString>, registry: Registry) -> Result<Exit, Failure> {
    if let Some(note) = report::vector_path_text() {
        output::tell(note.trim_end());
    }
    match Cli::try_parse_from(args) {
        Ok(cli) => dispatch(cli.command, &Context::new(registry)),
        Err(usage) if usage.use_stderr() => {
            // With standard error closed there is nobody to tell.
            let _ = usage.print();
            Ok(Exit::BadInput)
        }
        Err(help_or_version) => {
            help_or_version.print()?;
            stdout().flush()?;
            Ok(Exit::Answered)
        }
    }
}

fn dispatch(command: Command, context: &Context) -> Result<Exit, Failure> {
    match command {
        Command::Solve(args) => solve::run(args, context),
        Command::Replay(args) => replay::run(args, context),
        Command::Check(args) => check::run(args, context),
        Command::Graph(args) => graph::run(args, context),
        Command::Explain(args) => explain::run(args, context),
        Command::Render(args) => render::run(args, context),
        Command::Play(args) => play::run(args, context),
        Command::Gen(args) => generate::run(args, context),
        Command::Stress(args) => stress::run(args, context),
        Command::Rules(args) => rules::run(args, context),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "keygrid", &mut script);
            output::print(&String::from_utf8_lossy(&script))?;
            Ok(Exit::Answered)
        }
    }
}
