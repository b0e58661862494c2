use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::options::{BudgetArgs, JobsArg};
use super::output::{Exit, Failure, print, tell};
use super::progress::Spinner;
use super::source::{Source, SourceArgs, tell_warnings};
use crate::check::written::Written;
use crate::check::{Checker, Kind};
use crate::error::counted;
use crate::machine::in_order;
use crate::{Error, Level, Levels, Registry};

/// Reports that come sooner than this after the last write share the next one.
const LONGEST_HOLD: Duration = Duration::from_millis(2);

/// Say whether levels can be won, whether they can strand the player, and why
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
    /// Fail on this kind of finding, as on `unwinnable` and `soft-lock`
    #[arg(long, value_name = "KIND", value_delimiter = ',', value_parser = kind())]
    deny: Vec<Kind>,
    #[command(flatten)]
    jobs: JobsArg,
    #[command(flatten)]
    budget: BudgetArgs,
}

fn kind() -> impl TypedValueParser<Value = Kind> {
    let kinds = || Kind::ALL.iter().copied();
    PossibleValuesParser::new(kinds().map(Kind::name))
        .try_map(move |name| kinds().find(|kind| kind.name() == name).ok_or("unknown kind"))
}

struct Case<'a> {
    file: &'a Path,
    number: usize,
    level: Result<Level, Error>,
    /// How many files are still to be opened.
    files_left: usize,
    is_last_for_now: bool,
}

struct Reply {
    text: String,
    error: Option<Error>,
    exit: Exit,
    files_left: usize,
    is_last_for_now: bool,
}

pub(super) fn run(args: Args, registry: &Registry) -> Result<Exit, Failure> {
    if let Some(kind) = args.allow.iter().find(|kind| args.deny.contains(kind)) {
        return Err(Error::new(format!("`{kind}` is given to both --allow and --deny")).into());
    }
    let is_denied = |kind: &Kind| args.deny.contains(kind) || (kind.is_fault() && !args.allow.contains(kind));
    let denied: Vec<Kind> = Kind::ALL.iter().copied().filter(is_denied).collect();
    let (source, spinner) = (args.source.source(registry), Spinner::new());
    source.rules()?;
    let checker = Checker::new().with_budget(args.budget.budget(&spinner));
    let files: Vec<_> = args.paths.iter().flat_map(|path| level_files(path, &source)).collect();
    let (mut left, mut current) = (files.iter(), None::<(&Path, usize, Levels)>);
    let mut next_case = || loop {
        if let Some((file, number, levels)) = &mut current
            && let Some(level) = levels.next()
        {
            *number += 1;
            level.iter().for_each(|level| spinner.aside(|| tell_warnings(level)));
            let is_last_for_now = levels.is_starved();
            return Some(Case { file, number: *number, level, files_left: left.len(), is_last_for_now });
        }
        let (file, error) = left.next()?;
        match error.clone().map_or_else(|| source.open(file), Err) {
            Ok(levels) => current = Some((file, 0, levels)),
            Err(error) => {
                return Some(Case {
                    file,
                    number: 1,
                    level: Err(error),
                    files_left: left.len(),
                    is_last_for_now: true,
                });
            }
        }
    };
    let draw = |most| {
        let (mut batch, mut cells) = (Vec::<Case>::new(), 0);
        while batch.len() < most && cells < 1 << 14 && batch.last().is_none_or(|case| !case.is_last_for_now) {
            let Some(case) = next_case() else { break };
            cells += case.level.as_ref().map_or(0, |level| level.grid().area());
            batch.push(case);
        }
        batch
    };
    let mut printer =
        Printer { spinner: &spinner, held: String::new(), written: Instant::now(), exits: Vec::new(), failure: None };
    in_order(args.jobs.jobs, draw, |case| args.reply(case, &checker, &denied), |replies| printer.take(replies));
    let has_summary = printer.exits.len() > 1 || args.paths.iter().any(|path| path.is_dir());
    printer.finish(has_summary, args.json)
}

/// `path` itself, or the level files below it by name, each with the reason if it cannot be read.
/// Hidden entries and links to folders are passed over.
fn level_files(path: &Path, source: &Source) -> Vec<(PathBuf, Option<Error>)> {
    if !path.is_dir() {
        return vec![(path.into(), None)];
    }
    let (mut files, mut folders) = (Vec::new(), vec![path.to_owned()]);
    while let Some(folder) = folders.pop() {
        let entries = folder.read_dir().and_then(Iterator::collect::<Result<Vec<_>, _>>).unwrap_or_else(|cause| {
            let error = Error::new(format!("cannot read the folder `{}`: {cause}", folder.display()));
            files.push((folder, Some(error)));
            Vec::new()
        });
        for entry in entries.iter().filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b".")) {
            if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                folders.push(entry.path());
            } else if source.is_level_file(&entry.path()) {
                files.push((entry.path(), None));
            }
        }
    }
    if files.is_empty() {
        let error = Error::new(format!("the folder `{}` holds no level files", path.display()));
        files.push((path.into(), Some(error.with_help("a file with an unusual extension must be named itself"))));
    }
    files.sort_by(|(a, _), (b, _)| a.cmp(b));
    files
}

impl Args {
    fn reply(&self, case: Case, checker: &Checker, denied: &[Kind]) -> Reply {
        let Case { file, number, level, files_left, is_last_for_now } = case;
        let mut reply = Reply { text: String::new(), error: None, exit: Exit::BadInput, files_left, is_last_for_now };
        let level = match level {
            Ok(level) => level,
            Err(error) => return Reply { error: Some(error), ..reply },
        };
        let (file, report) = (file.to_string_lossy(), checker.check(&level));
        let written = Written { level: &level, report: &report, denied };
        reply.exit = match (written.fails(), written.is_open()) {
            (true, _) => Exit::FaultFound,
            (_, true) => Exit::OutOfBudget,
            _ => Exit::Answered,
        };
        if !self.quiet || reply.exit != Exit::Answered {
            reply.text = if self.json { written.json(&file, number) } else { written.text(&file, number) };
        }
        reply
    }
}

struct Printer<'a> {
    spinner: &'a Spinner,
    held: String,
    written: Instant,
    exits: Vec<Exit>,
    failure: Option<std::io::Error>,
}

impl Printer<'_> {
    fn take(&mut self, replies: Vec<Reply>) -> ControlFlow<()> {
        for reply in replies {
            self.held.push_str(&reply.text);
            self.exits.push(reply.exit);
            if reply.is_last_for_now || reply.error.is_some() || self.written.elapsed() > LONGEST_HOLD {
                self.flush();
                reply.error.iter().for_each(|error| self.spinner.aside(|| tell(format_args!("error: {error}"))));
                let done = counted(self.exits.len(), "level");
                self.spinner.show(|| format!("{done} checked, {} to go", counted(reply.files_left, "file")));
            }
        }
        if self.failure.is_none() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    }

    fn flush(&mut self) {
        self.failure = self.failure.take().or_else(|| self.spinner.aside(|| print(&self.held)).err());
        self.held.clear();
        self.written = Instant::now();
    }

    fn finish(mut self, has_summary: bool, is_json: bool) -> Result<Exit, Failure> {
        self.spinner.clear();
        let count = |exit| self.exits.iter().filter(|&&other| other == exit).count();
        let (open, unread) = (count(Exit::OutOfBudget), count(Exit::BadInput));
        let levels = counted(self.exits.len() - unread, "level");
        let mut summary =
            format!("{levels} checked: {} passed, {} failed", count(Exit::Answered), count(Exit::FaultFound));
        summary.extend((open > 0).then(|| format!(", {open} left open")));
        summary.extend((unread > 0).then(|| format!("; {} could not be read", counted(unread, "file"))));
        if has_summary && !is_json {
            self.held += &format!("{summary}\n");
        }
        self.flush();
        if has_summary && is_json && self.failure.is_none() {
            tell(summary);
        }
        let exit = self.exits.into_iter().max().unwrap_or_default();
        match self.failure {
            // A reader who has seen enough must not turn a failed check into a pass.
            Some(error) if error.kind() != std::io::ErrorKind::BrokenPipe => Err(error.into()),
            _ => Ok(exit),
        }
    }
}
