use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use super::context::Context;
use super::options::{InputArgs, seconds};
use super::output::{Exit, Failure, print, save, tell};
use super::progress::Spinner;
use super::source::RulesArg;
use super::stress_text::{account, summary};
use crate::stress::Hunt;
use crate::words::counted;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  keygrid stress -- ./a.out
  keygrid stress --rules boj1194 --size 10x10 -- python3 solution.py

By default it works up to the limits of the problem, or else to 30x30 and 100 cases.

Exit codes: 0 no fault found, 1 a fault found, 2 the command cannot start, 3 interrupted with no fault found.")]
pub(super) struct Args {
    #[command(flatten)]
    rules: RulesArg,
    #[command(flatten)]
    inputs: InputArgs,
    /// Count a run that takes longer than this as a fault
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
    /// Your program and its arguments; it is run directly, with no shell
    #[arg(required = true, last = true)]
    command: Vec<OsString>,
}

pub(super) fn run(args: Args, context: &Context) -> Result<Exit, Failure> {
    let (spinner, cancel) = (Spinner::new(), Arc::new(AtomicBool::new(false)));
    let (shown, flag) = (spinner.clone(), cancel.clone());
    let hunt = Hunt::new(&args.rules.load(context)?, &args.command[0], &args.command[1..])?
        .with_time_limit(args.time_limit)
        .with_duration(args.duration)
        .with_cancel(cancel)
        .with_progress(move |passed, cells| {
            shown.show(|| match cells {
                Some(cells) => format!("found a fault; shrinking it: {}", counted(cells, "cell")),
                None => format!("{} passed", counted(passed, "case")),
            });
        });
    let hunt = args
        .inputs
        .size
        .into_iter()
        .fold(hunt, |hunt, (height, width)| hunt.with_max_size(height, width));
    let hunt = args.inputs.cases.into_iter().fold(hunt, Hunt::with_max_cases);
    context.refuse_to_overwrite(&args.out)?;
    if let Err(cause) = ctrlc::set_handler(move || flag.store(true, Ordering::Relaxed)) {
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
    let printed =
        print(&account(finding, &report, &args.command, saved.is_ok().then_some(&args.out)));
    saved?;
    match printed {
        // A reader that has seen enough does not turn a fault into a pass.
        Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(Exit::FaultFound),
    }
}
