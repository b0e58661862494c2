//! `keygrid stress`.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use super::context::Context;
use super::options::{InputArgs, seconds};
use super::output::{Exit, Failure, print, save, tell};
use super::progress::Spinner;
use super::signals::on_interrupt;
use super::source::RulesArg;
use super::stress_text::{Reproduction, account, summary};
use crate::stress::Hunt;
use crate::words::counted;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  keygrid stress -- ./a.out
  keygrid stress --rules boj1194 --size 10x10 -- python3 solution.py
  keygrid stress --rules usaco-dream --input-file dream.in --output-file dream.out -- ./dream

By default it works up to the limits of the problem, or else to 30x30 and 100 cases.

Exit codes: 0 no fault found, 1 a fault found, 2 the command cannot start, 3 interrupted with no fault found.")]
pub(super) struct Args {
    #[command(flatten)]
    rules: RulesArg,
    #[command(flatten)]
    inputs: InputArgs,
    /// Count it as a fault if an input twice takes longer than this
    #[arg(long, value_name = "SECONDS", value_parser = seconds, default_value = "10")]
    time_limit: Duration,
    /// Look for a fault for about this long
    #[arg(long, value_name = "SECONDS", value_parser = seconds, default_value = "10")]
    duration: Duration,
    /// Where to save the failing input
    #[arg(
        short,
        long,
        alias = "output",
        value_name = "FILE",
        default_value = "keygrid-failure.txt"
    )]
    out: PathBuf,
    /// Give the input in a file of this name, such as dream.in, in a folder made for each run
    #[arg(long, value_name = "NAME")]
    input_file: Option<PathBuf>,
    /// Take the answers from a file of this name, such as dream.out, in a folder made for each run
    #[arg(long, value_name = "NAME")]
    output_file: Option<PathBuf>,
    /// Your program and its arguments; it is run directly, with no shell
    #[arg(required = true, last = true)]
    command: Vec<OsString>,
}

pub(super) fn run(args: Args, context: &Context) -> Result<Exit, Failure> {
    let spinner = Spinner::new();
    let shown = spinner.clone();
    let cancel = Arc::new(AtomicBool::new(false));
    let mut hunt = Hunt::new(&args.rules.load(context)?, &args.command[0], &args.command[1..])?
        .with_time_limit(args.time_limit)
        .with_duration(args.duration)
        .with_cancel(cancel.clone())
        .with_progress(move |passed, cells| {
            shown.show(|| match cells {
                Some(cells) => format!("found a fault; shrinking it: {}", counted(cells, "cell")),
                None => format!("{} passed", counted(passed, "case")),
            });
        });
    if let Some((height, width)) = args.inputs.size {
        hunt = hunt.with_max_size(height, width);
    }
    if let Some(cases) = args.inputs.cases {
        hunt = hunt.with_max_cases(cases);
    }
    if let Some(name) = &args.input_file {
        hunt = hunt.with_input_file(name);
    }
    if let Some(name) = &args.output_file {
        hunt = hunt.with_output_file(name);
    }
    for word in &args.command {
        context.note_as_read(Path::new(word));
    }
    context.refuse_to_overwrite(&args.out)?;
    if let Err(cause) = on_interrupt(move || cancel.store(true, Ordering::Relaxed)) {
        tell(format_args!("warning: Ctrl-C may leave your program running: {cause}"));
    }
    let report = hunt.run(args.inputs.seed);
    spinner.clear();
    let report = report?;

    let Some(finding) = &report.finding else {
        print(&summary(&report))?;
        if report.judge_limit.is_some_and(|limit| report.slowest > limit) {
            tell(
                "warning: the slowest run passed the problem's time limit; `keygrid gen --style worst` makes slow inputs",
            );
        }
        return Ok(if report.was_cancelled || report.runs == 0 {
            Exit::OutOfBudget
        } else {
            Exit::Answered
        });
    };
    let saved = save(&args.out, finding.input.as_bytes());
    let reproduction = Reproduction {
        saved: &args.out,
        input_file: args.input_file.as_deref(),
        output_file: args.output_file.as_deref(),
    };
    let printed = print(&account(finding, &report, saved.is_ok().then_some(reproduction)));
    saved?;
    match printed {
        // A reader that has seen enough does not turn a fault into a pass.
        Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(Exit::FaultFound),
    }
}
