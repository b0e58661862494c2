//! From the arguments that name files and rules to levels.

use std::io::{IsTerminal, stdin};
use std::num::NonZero;
use std::path::{Path, PathBuf};

use super::context::Context;
use super::options::count;
use super::output::tell;
use crate::words::{counted, printable};
use crate::{Error, Level, Levels, RuleChooser, RuleSet};

pub(super) const DEFAULT_RULES: &str = "boj9328";

#[derive(clap::Args)]
pub(super) struct RulesArg {
    /// A bundled rule set (see `keygrid rules list`) or a rule file [default: boj9328, or by the kind of file]
    #[arg(short, long, value_name = "NAME|PATH")]
    rules: Option<PathBuf>,
}

impl RulesArg {
    pub(super) fn load(&self, context: &Context) -> Result<RuleSet, Error> {
        context.registry.load(self.rules.as_deref().unwrap_or(Path::new(DEFAULT_RULES)))
    }
}

// How files become levels. A doc comment here would become each subcommand's description.
#[derive(clap::Args)]
pub(super) struct SourceArgs {
    #[command(flatten)]
    rules: RulesArg,
    /// Refuse a level of more cells than this [default: 100M]
    #[arg(long, value_name = "N", value_parser = count)]
    max_cells: Option<u64>,
    /// Start here: ROW,COLUMN (from 1) in text; X,Y (from 0), LEVEL:X,Y or an object's id or name in a map
    #[arg(long, value_name = "PLACE", allow_hyphen_values = true)]
    start: Option<String>,
    /// Reach this place instead of an exit, written as for --start
    #[arg(long, value_name = "PLACE", allow_hyphen_values = true)]
    goal: Option<String>,
}

/// Opens files under the rules that the arguments ask for.
pub(super) struct Source<'a> {
    args: &'a SourceArgs,
    context: &'a Context,
    pub(super) chooser: RuleChooser,
    /// Whether a map that lacks its start or its exit will do.
    pub(super) takes_unfinished: bool,
}

impl SourceArgs {
    /// Fails on a faulty `--rules`, which is thus reported once and not for each file.
    pub(super) fn source<'a>(&'a self, context: &'a Context) -> Result<Source<'a>, Error> {
        let mut chooser = RuleChooser::new(context.registry.clone(), DEFAULT_RULES);
        if let Some(rules) = &self.rules.rules {
            chooser = chooser.with_rules(context.registry.load(rules)?);
        }
        Ok(Source { args: self, context, chooser, takes_unfinished: false })
    }
}

impl Source<'_> {
    /// The levels of a file; `-` is standard input.
    pub(super) fn open(&self, path: &Path) -> Result<Levels, Error> {
        let rules = self.chooser.rules_for(path)?;
        let rules = if self.takes_unfinished { rules.with_unfinished_levels() } else { rules };
        let mut input = if path == Path::new("-") {
            prompt(&rules);
            self.context.stdin()
        } else {
            self.context.files.open(path)?
        };
        if let Some(cells) = self.args.max_cells {
            input = input.with_max_cells(cells);
        }
        if let Some(place) = &self.args.start {
            input = input.with_start(place);
        }
        if let Some(place) = &self.args.goal {
            input = input.with_goal(place);
        }
        Ok(rules.read(input))
    }
}

/// Tells someone at a terminal what is awaited on standard input.
fn prompt(rules: &RuleSet) {
    if stdin().is_terminal() {
        let name = printable(rules.name());
        let awaited = rules.layout().summary();
        let end = if cfg!(windows) { "Ctrl-Z and Enter" } else { "Ctrl-D" };
        tell(format_args!(
            "Waiting for {name} input: {awaited}.\nType or paste it and end with {end}, or name a file."
        ));
    }
}

/// What the reader of `level` passed over, as lines for standard error.
pub(super) fn warnings(level: &Level) -> impl Iterator<Item = String> {
    level.warnings().iter().map(|warning| format!("warning: {}", printable(warning)))
}

pub(super) fn tell_warnings(level: &Level) {
    for warning in warnings(level) {
        tell(warning);
    }
}

// The arguments that pick one level.
#[derive(clap::Args)]
pub(super) struct LevelArgs {
    /// The level's file; `-` is standard input
    #[arg(default_value = "-", hide_default_value = true)]
    pub(super) file: PathBuf,
    /// Which case of the file, counted from 1 [default: 1]
    #[arg(long, value_name = "N")]
    pub(super) case: Option<NonZero<usize>>,
    #[command(flatten)]
    pub(super) source: SourceArgs,
}

impl LevelArgs {
    pub(super) fn load(&self, context: &Context) -> Result<Level, Error> {
        self.pick(&self.source.source(context)?)
    }

    pub(super) fn pick(&self, source: &Source) -> Result<Level, Error> {
        let case = self.case.map_or(1, NonZero::get);
        let mut seen = 0;
        let mut fault = None;
        for level in source.open(&self.file)? {
            seen += 1;
            if seen == case {
                return level.inspect(tell_warnings);
            }
            fault = level.err();
        }
        let error =
            Error::new(format!("there is no case {case}: the input has {}", counted(seen, "case")));
        Err(fault.unwrap_or_else(|| error.in_file(self.file.to_string_lossy())))
    }
}
