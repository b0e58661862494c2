use std::path::PathBuf;

use clap::builder::TypedValueParser;

use super::batch::{Batch, File, Reply};
use super::options::{BudgetArgs, JobsArg, one_of};
use super::output::{Exit, Failure, gave_up, tell};
use super::source::SourceArgs;
use crate::check::{Checker, Kind, Policy, Written};
use crate::format::level_files;
use crate::words::counted;
use crate::{Error, Registry};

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
    #[command(flatten)]
    jobs: JobsArg,
    #[command(flatten)]
    budget: BudgetArgs,
}

fn kind() -> impl TypedValueParser<Value = Kind> {
    one_of(Kind::ALL.iter().map(|kind| kind.name()))
}

pub(super) fn run(args: Args, registry: &Registry) -> Result<Exit, Failure> {
    let policy = Policy::new(&args.allow, &args.deny)
        .map_err(|kind| Error::new(format!("`{kind}` is given to both --allow and --deny")))?;
    let (source, batch) = (args.source.source(registry)?, Batch::new());
    let checker = Checker::new().with_budget(batch.budget(&args.budget));
    let files: Vec<File> =
        args.paths.iter().flat_map(|path| level_files(path, &source.chooser)).collect();
    batch.run(&files, &source, &args.jobs, |file, case, level| {
        let (file, report) = (file.to_string_lossy(), checker.check(level));
        let written = Written { level, report: &report, policy: &policy };
        let exit = match policy.passes(&report) {
            Some(true) => Exit::Answered,
            Some(false) => Exit::FaultFound,
            None => Exit::OutOfBudget,
        };
        let text = match (args.quiet && exit == Exit::Answered, args.json) {
            (true, _) => String::new(),
            (_, true) => written.json(&file, case),
            (_, false) => {
                let gap =
                    report.out_of_budget.map(|cause| format!("  incomplete: {}\n", gave_up(cause)));
                written.text(&file, case) + &gap.unwrap_or_default()
            }
        };
        Ok(Reply { text, exit, ..Reply::default() })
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
    summary.extend((open > 0).then(|| format!(", {open} left open")));
    summary
        .extend((unread > 0).then(|| format!("; {} could not be read", counted(unread, "file"))));
    (has_folder || passed + failed + open + unread > 1).then_some(summary)
}
