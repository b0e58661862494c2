//! `keygrid check`.

use std::path::PathBuf;

use clap::builder::TypedValueParser;

use super::batch::{Batch, CaseOutput, Listed};
use super::context::Context;
use super::options::{BudgetArgs, JobsArg, one_of};
use super::output::{Exit, Failure, gave_up, tell};
use super::source::SourceArgs;
use crate::Error;
use crate::check::{Checker, Kind, Policy};
use crate::report::Reporter;
use crate::words::counted;

#[derive(clap::Args)]
#[command(after_help = "\
Example:
  keygrid check --rules dungeon levels/ --deny door-without-key

Exit codes: 0 all passed, 1 a level failed, 2 a file could not be read, 3 a budget left a level open.")]
pub(super) struct Args {
    /// Level files, and folders to search for them; `-` is standard input
    #[arg(value_name = "FILE|DIR", default_value = "-", hide_default_value = true)]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    source: SourceArgs,
    /// Print one JSON object a line
    #[arg(long)]
    json: bool,
    /// Print only the levels that do not pass
    #[arg(short, long)]
    quiet: bool,
    /// Let this kind of finding pass
    #[arg(long, value_name = "KIND", value_delimiter = ',', value_parser = kind(), hide_possible_values = true)]
    allow: Vec<Kind>,
    /// Fail on this kind of finding, as on `unsolvable` and `soft-lock`
    #[arg(long, value_name = "KIND", value_delimiter = ',', value_parser = kind())]
    deny: Vec<Kind>,
    /// List every soft-lock and missable treasure, however long that takes
    #[arg(long)]
    every_finding: bool,
    #[command(flatten)]
    jobs: JobsArg,
    #[command(flatten)]
    budget: BudgetArgs,
}

fn kind() -> impl TypedValueParser<Value = Kind> {
    one_of(Kind::ALL.iter().map(|kind| kind.name()))
}

impl Args {
    fn policy(&self) -> Result<Policy, Error> {
        let mut policy = Policy::new();
        for &kind in &self.allow {
            if self.deny.contains(&kind) {
                return Err(Error::new(format!("`{kind}` is given to both --allow and --deny")));
            }
            policy = policy.with_allowed(kind);
        }
        for &kind in &self.deny {
            policy = policy.with_denied(kind);
        }
        Ok(policy)
    }
}

pub(super) fn run(args: Args, context: &Context) -> Result<Exit, Failure> {
    let policy = args.policy()?;
    let source = args.source.source(context)?;
    let batch = Batch::new();
    let checker = Checker::new()
        .with_budget(batch.budget(&args.budget))
        .with_every_finding(args.every_finding || policy.needs_every_finding());
    let files: Vec<Listed> =
        args.paths.iter().flat_map(|path| source.chooser.level_files(path)).collect();
    batch.run(&files, &source, &args.jobs, |file, case, level| {
        let report = checker.check(level);
        let exit = Exit::of_test(policy.passes(&report));
        let file = file.to_string_lossy();
        let name = if file == "-" && !args.json { "standard input" } else { &file };
        let reporter = Reporter::new(level).with_file(name).with_case(case).with_policy(policy);
        let text = if args.quiet && exit == Exit::Answered {
            String::new()
        } else if args.json {
            reporter.check_json(&report) + "\n"
        } else if let Some(cause) = report.out_of_budget {
            format!("{}  incomplete: {}\n", reporter.check_text(&report), gave_up(cause))
        } else {
            reporter.check_text(&report)
        };
        Ok(CaseOutput { text, exit, ..CaseOutput::default() })
    });
    match summary(&batch, args.paths.iter().any(|path| path.is_dir())) {
        Some(summary) if args.json => batch.finish("").inspect(|_| tell(summary)),
        Some(summary) => batch.finish(&format!("{summary}\n")),
        None => batch.finish(""),
    }
}

/// A line on how the levels fared, unless one file with one level was named.
fn summary(batch: &Batch, has_folder: bool) -> Option<String> {
    let [passed, failed, open, unread] =
        [Exit::Answered, Exit::FaultFound, Exit::OutOfBudget, Exit::BadInput]
            .map(|exit| batch.count(exit));
    let mut summary = format!(
        "{} checked: {passed} passed, {failed} failed",
        counted(passed + failed + open, "level")
    );
    if open > 0 {
        summary += &format!(", {open} left open");
    }
    if unread > 0 {
        summary += &format!("; {} could not be read", counted(unread, "file"));
    }
    (has_folder || passed + failed + open + unread > 1).then_some(summary)
}
