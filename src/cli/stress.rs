//! `keygrid stress`.

use std::ffi::{OsStr, OsString};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use super::generate::{cases, size};
use super::options::seconds;
use super::output::{Exit, Failure, print, save, tell};
use super::progress::Spinner;
use super::source::RulesArg;
use crate::error::{counted, printable};
use crate::stress::{Fault, Finding, Hunt, Report};
use crate::view::Scene;
use crate::{Budget, Level, Registry};

/// The most lines of a text, and characters of a line, that are shown.
const MOST_LINES: usize = 40;
const MOST_COLUMNS: usize = 200;
const LONGEST_EXPLAINING: Duration = Duration::from_secs(2);

/// Find the smallest input on which your program is wrong, crashes or hangs
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  keygrid stress -- ./a.out
  keygrid stress --rules boj1194 --size 10x10 -- python3 solution.py

Exit codes: 0 no fault found, 1 a fault found, 2 the command cannot start, 3 interrupted with no fault found.")]
pub(super) struct Args {
    #[command(flatten)]
    rules: RulesArg,
    /// Which inputs to try
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// The most rows and columns of a grid [default: the problem's limit]
    #[arg(long, value_name = "HxW", value_parser = size)]
    size: Option<(u32, u32)>,
    /// The most cases in one run [default: the problem's limit, or 100]
    #[arg(long, value_name = "N", value_parser = cases)]
    cases: Option<u32>,
    /// Count a run that takes longer than this as a fault
    #[arg(long, value_name = "SECONDS", value_parser = seconds, default_value = "10")]
    time_limit: Duration,
    /// Look for a fault for about this long
    #[arg(long, value_name = "SECONDS", value_parser = seconds, default_value = "10")]
    duration: Duration,
    /// Where to save the failing input
    #[arg(short, long, value_name = "FILE", default_value = "keygrid-failure.txt")]
    out: PathBuf,
    /// Your program and its arguments; it is run directly, with no shell
    #[arg(required = true, last = true)]
    command: Vec<OsString>,
}

pub(super) fn run(args: Args, registry: &Registry) -> Result<Exit, Failure> {
    let (spinner, cancel) = (Spinner::new(), Arc::new(AtomicBool::new(false)));
    let (shown, flag) = (spinner.clone(), cancel.clone());
    let hunt = Hunt::new(&args.rules.load(registry)?, &args.command[0], &args.command[1..])?
        .with_time_limit(args.time_limit)
        .with_duration(args.duration)
        .with_cancel(cancel)
        .with_progress(move |passed, cells| {
            shown.show(|| match cells {
                Some(cells) => format!("found a fault; shrinking it: {}", counted(cells, "cell")),
                None => format!("{} passed", counted(passed, "case")),
            });
        });
    let hunt = args.size.into_iter().fold(hunt, |hunt, (height, width)| hunt.with_max_size(height, width));
    let hunt = args.cases.into_iter().fold(hunt, Hunt::with_max_cases);
    if let Err(cause) = ctrlc::set_handler(move || flag.store(true, Ordering::Relaxed)) {
        tell(format_args!("warning: Ctrl-C may leave your program running: {cause}"));
    }
    let report = hunt.run(args.seed);
    spinner.clear();
    let report = report?;

    let Some(finding) = &report.finding else {
        print(&summary(&report))?;
        if report.judge_limit.is_some_and(|limit| report.slowest > limit) {
            tell(
                "warning: the slowest run passed the problem's time limit; `keygrid gen --style worst` makes slow inputs",
            );
        }
        return Ok(if report.was_cancelled || report.runs == 0 { Exit::OutOfBudget } else { Exit::Answered });
    };
    let saved = save(&args.out, finding.input.as_bytes());
    let printed = print(&account(finding, &report, &args, saved.is_ok()));
    saved?;
    match printed {
        // A reader that has seen enough does not turn a fault into a pass.
        Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(Exit::FaultFound),
    }
}

fn summary(report: &Report) -> String {
    let opening = if report.was_cancelled { "Interrupted. No fault so far" } else { "No fault found" };
    let (cases, runs) = (counted(report.cases, "case"), counted(report.runs, "run"));
    let ((low, narrow), (high, wide), time) = (report.smallest, report.largest, report.elapsed.as_secs_f64());
    let mut text = match (report.runs, report.judge_limit) {
        (0, _) => "No verdict: no run was finished.\n".into(),
        (_, limit) => format!(
            "{opening}: {cases} in {runs}, from {low}x{narrow} to {high}x{wide}, in {time:.1} s.\nThe slowest run took {:.3} s; {}.\n",
            report.slowest.as_secs_f64(),
            limit.map_or("the rule file states no time limit".into(), |limit| format!(
                "the problem allows {} s",
                limit.as_secs_f64()
            )),
        ),
    };
    if report.skipped > 0 {
        text += &format!("Left out: {} that keygrid could not answer quickly.\n", counted(report.skipped, "case"));
    }
    text
}

fn account(finding: &Finding, report: &Report, args: &Args, is_saved: bool) -> String {
    let cells: u64 = finding.levels.iter().map(|level| level.grid().area() as u64).sum();
    let size = match counted(finding.cells_at_first, "cell") {
        at_first if cells < finding.cells_at_first => format!("and shrank the input from {at_first} to {cells}"),
        at_first => format!("on an input of {at_first}"),
    };
    let mut text = format!("Found a {} after {:.1} s, {size}.\n", finding.fault, report.elapsed.as_secs_f64());
    if finding.was_cut_short {
        let cause = if report.was_cancelled { "was interrupted" } else { "ran out of time" };
        text += &format!("Shrinking {cause}; this is the smallest failure so far.\n");
    }
    text += &section("Input", &finding.input, is_saved);
    text += &section("Expected", &finding.expected, true);
    text += &section("Your program printed", &finding.actual, true);
    if !finding.errors.trim().is_empty() {
        let lines: Vec<&str> = finding.errors.trim_matches('\n').lines().collect();
        text += &section("Its standard error ended with", &lines[lines.len().saturating_sub(12)..].join("\n"), true);
    }
    // Output that was cut off may only have been waiting in a buffer, so it points at no case.
    let at_fault = finding.first_wrong.filter(|_| finding.fault == Fault::WrongAnswer);
    let index = at_fault.unwrap_or(finding.levels.len() - 1);
    let title = if finding.levels.len() == 1 { "Why".into() } else { format!("Why, for case {}", index + 1) };
    text += &section(&title, &explanation(&finding.levels[index]), true);
    if is_saved {
        let command: Vec<String> = args.command.iter().map(|word| quoted(word)).collect();
        let line = format!("{} < {}", command.join(" "), quoted(args.out.as_os_str()));
        text += &format!("\nThe input is saved. To see the fault again:\n  {}\n", printable(&line));
    }
    text
}

fn explanation(level: &Level) -> String {
    let scene = Scene::new(level).with_budget(Budget::default().with_timeout(LONGEST_EXPLAINING));
    scene.explain(false).unwrap_or_else(|error| format!("(no explanation: {})", error.message()))
}

/// `body` under a title, set in, and safe for a terminal.
fn section(title: &str, body: &str, may_cut: bool) -> String {
    let (most_lines, most_columns) = if may_cut { (MOST_LINES, MOST_COLUMNS) } else { (usize::MAX, usize::MAX) };
    let mut text = format!("\n{title}:\n");
    for line in body.trim_end_matches('\n').lines().take(most_lines) {
        let (shown, rest) = line.split_at(line.char_indices().nth(most_columns).map_or(line.len(), |(at, _)| at));
        let indent = if line.is_empty() { "" } else { "  " };
        text += &format!("{indent}{}{}\n", printable(shown), if rest.is_empty() { "" } else { " ..." });
    }
    match body.trim_end_matches('\n').lines().count() {
        0 => text + "  (nothing)\n",
        lines if lines > most_lines => text + &format!("  ... and {}\n", counted(lines - most_lines, "more line")),
        _ => text,
    }
}

/// `word` as one word of this system's shell.
fn quoted(word: &OsStr) -> String {
    let word = word.to_string_lossy();
    let is_plain = |c: char| c.is_alphanumeric() || "_-+./:".contains(c) || (cfg!(windows) && c == '\\');
    if !word.is_empty() && word.chars().all(is_plain) {
        word.into()
    } else if cfg!(windows) {
        format!("\"{}\"", word.replace('"', "\"\""))
    } else if printable(&word) == word {
        format!("'{}'", word.replace('\'', r"'\''"))
    } else {
        let escape = |byte: u8| {
            if is_plain(byte.into()) && byte.is_ascii() { char::from(byte).into() } else { format!("\\x{byte:02x}") }
        };
        format!("$'{}'", word.bytes().map(escape).collect::<String>())
    }
}
