//! `keygrid rules`.

use std::io::Write;
use std::path::{Path, PathBuf};

use super::context::Context;
use super::options::BudgetArgs;
use super::output::{Exit, Failure, print};
use super::progress::Spinner;
use crate::report::{self, RuleTests, Summary};
use crate::words::printable;
use crate::{Error, Solver};

#[derive(clap::Args)]
#[command(after_help = "Example:\n  keygrid rules show dungeon")]
pub(super) struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    /// List the bundled rule sets
    #[command(after_help = "Example:\n  keygrid rules list")]
    List,
    /// Show a rule set's legend, goal and source, and which strategy it gets and why
    #[command(
        after_help = "Examples:\n  keygrid rules show dungeon\n  keygrid rules show boj9328 --toml > mine.toml"
    )]
    Show {
        /// A bundled rule set or a rule file
        #[arg(value_name = "NAME|PATH")]
        rules: PathBuf,
        /// Print the rule file itself
        #[arg(long)]
        toml: bool,
    },
    /// Write NAME.toml, a commented rule file that already works
    #[command(
        after_help = "Examples:\n  keygrid rules new swamp\n  keygrid rules new my-game --from level1.tmx"
    )]
    New {
        /// The new rule set's name
        name: PathBuf,
        /// Draft it from what a Tiled or LDtk map holds
        #[arg(long, value_name = "MAP")]
        from: Option<PathBuf>,
    },
    /// Run a rule set's examples under every strategy that applies, and audit its handlers
    #[command(after_help = "Example:\n  keygrid rules test swamp.toml")]
    Test {
        /// A bundled rule set or a rule file
        #[arg(value_name = "NAME|PATH")]
        rules: PathBuf,
        #[command(flatten)]
        budget: BudgetArgs,
    },
    /// Print the JSON Schema of rule files, for an editor's completion
    #[command(after_help = "Example:\n  keygrid rules schema > schema.json")]
    Schema,
}

pub(super) fn run(args: Args, context: &Context) -> Result<Exit, Failure> {
    let registry = &context.registry;
    let mut exit = Exit::Answered;
    let text = match args.command {
        Command::List => report::rule_set_list(registry, super::source::DEFAULT_RULES)?,
        Command::Show { rules, toml: false } => Summary::new(&registry.load(rules)?)?.text(),
        Command::Show { rules, toml: true } => registry.load(rules)?.text().into(),
        Command::New { name, from } => create(&name, from.as_deref(), context)?,
        Command::Schema => report::rule_file_schema().into(),
        Command::Test { rules, budget } => {
            let solver = Solver::new().with_budget(budget.budget(&Spinner::new()));
            let tests = RuleTests::run(&registry.load(rules)?, &solver);
            exit = Exit::of_test(tests.passed());
            tests.text()
        }
    };
    print(&text)?;
    Ok(exit)
}

fn create(name: &Path, map: Option<&Path>, context: &Context) -> Result<String, Error> {
    let name = name.to_string_lossy();
    let path = PathBuf::from(format!("{}.toml", name.trim_end_matches(".toml")));
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let shown = path.to_string_lossy();
    let text = match map {
        Some(map) => context.registry.draft_rule_file(&stem, map)?,
        None => report::rule_file_template(&stem),
    };
    std::fs::File::create_new(&path).and_then(|mut file| file.write_all(text.as_bytes())).map_err(
        |cause| match cause.kind() {
            std::io::ErrorKind::AlreadyExists => Error::new(format!("`{shown}` exists already"))
                .with_help("pick another name, or remove it"),
            _ => Error::new(format!("cannot write `{shown}`: {cause}")),
        },
    )?;
    Ok(format!("wrote {}\n", printable(&shown)))
}
