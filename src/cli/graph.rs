//! `keygrid graph`.

use std::io::{BufWriter, Write, stdout};
use std::path::PathBuf;

use super::context::Context;
use super::options::BudgetArgs;
use super::output::{Exit, Failure, gave_up, save, tell};
use super::progress::Spinner;
use super::source::LevelArgs;
use crate::Error;
use crate::report::Diagram;

#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  keygrid graph --rules dungeon level.txt | dot -Tsvg > level.svg"
)]
pub(super) struct Args {
    #[command(flatten)]
    level: LevelArgs,
    /// Write every state that can be reached, with the moves between them
    #[arg(long)]
    states: bool,
    /// Write JSON instead of DOT, as an --out that ends in .json does too
    #[arg(long)]
    json: bool,
    /// Write to this file instead of standard output
    #[arg(short, long, alias = "output", value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    budget: BudgetArgs,
}

pub(super) fn run(args: Args, context: &Context) -> Result<Exit, Failure> {
    let out = args.out.filter(|path| path.as_os_str() != "-");
    let extension = out
        .as_ref()
        .and_then(|path| path.extension())
        .unwrap_or_default()
        .to_string_lossy()
        .to_lowercase();
    if ["svg", "png", "gif", "pdf", "html"].contains(&extension.as_str()) {
        let error = Error::new(format!("a graph is written as DOT or JSON, not as .{extension}"));
        return Err(error
            .with_help("Graphviz draws it: keygrid graph FILE | dot -Tsvg > graph.svg")
            .into());
    }
    let level = args.level.load(context)?;
    if let Some(path) = &out {
        context.refuse_to_overwrite(path)?;
    }
    let diagram = if args.states {
        Diagram::of_states(&level, &args.budget.budget(&Spinner::new()))
    } else {
        Ok(Diagram::of_regions(&level))
    };
    let diagram = match diagram {
        Ok(diagram) => diagram,
        Err(cause) => {
            tell(format_args!("no graph was written: {}", gave_up(cause)));
            return Ok(Exit::OutOfBudget);
        }
    };
    let is_json = args.json || extension == "json";
    let write = |mut out: &mut dyn Write| {
        if is_json {
            diagram.write_json(&mut out)?
        } else {
            diagram.write_dot(&mut out)?
        }
        out.flush()
    };
    match &out {
        None => write(&mut BufWriter::with_capacity(1 << 16, stdout().lock()))?,
        Some(path) => {
            let mut bytes = Vec::new();
            write(&mut bytes)?;
            save(path, &bytes)?;
        }
    }
    Ok(Exit::Answered)
}
