use std::io::Write;
use std::path::{Path, PathBuf};

use super::options::BudgetArgs;
use super::output::{Exit, Failure, print};
use super::progress::Spinner;
use crate::author::{audit, summary, template, test_examples};
use crate::words::{counted, listed, printable};
use crate::{Error, Registry, RuleSet, Solver};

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

pub(super) fn run(args: Args, registry: &Registry) -> Result<Exit, Failure> {
    let text = match args.command {
        Command::List => list(registry)?,
        Command::Show { rules, toml: false } => summary(&registry.load(rules)?)?,
        Command::Show { rules, toml: true } => registry.load(rules)?.text().into(),
        Command::New { name, from } => create(&name, from.as_deref(), registry)?,
        Command::Schema => include_str!("../../rules/schema.json").into(),
        Command::Test { rules, budget } => {
            return test(
                &registry.load(rules)?,
                &Solver::new().with_budget(budget.budget(&Spinner::new())),
            );
        }
    };
    print(&text)?;
    Ok(Exit::Answered)
}

fn list(registry: &Registry) -> Result<String, Error> {
    let width = registry.rule_sets().map(str::len).max().unwrap_or(0);
    registry
        .rule_sets()
        .map(|name| Ok(format!("{name:width$}  {}\n", printable(registry.load(name)?.about()))))
        .collect()
}

fn create(name: &Path, map: Option<&Path>, registry: &Registry) -> Result<String, Error> {
    let name = name.to_string_lossy();
    let path = PathBuf::from(format!("{}.toml", name.trim_end_matches(".toml")));
    let (stem, shown) =
        (path.file_stem().unwrap_or_default().to_string_lossy(), path.to_string_lossy());
    let text = match map {
        Some(map) => crate::format::draft_rules(registry, &stem, map)?,
        None => template(&stem),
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

fn test(rules: &RuleSet, solver: &Solver) -> Result<Exit, Failure> {
    let mut exit = Exit::Answered;
    for (index, tested) in test_examples(rules, solver).enumerate() {
        let (verdict, own) = match (&tested.misses[..], tested.ran_out_of_budget) {
            ([], false) => {
                (format!("ok under {}", listed(&tested.strategies, "and")), Exit::Answered)
            }
            ([], true) => ("unknown: a budget ran out".into(), Exit::OutOfBudget),
            (misses, _) => (format!("FAILED\n  {}", misses.join("\n  ")), Exit::FaultFound),
        };
        print(&format!("example {}: {verdict}\n", index + 1))?;
        exit = exit.max(own);
    }
    if rules.examples().is_empty() {
        print("no examples: add [[example]] tables, each with an `input` and an `output`\n")?;
    }
    let kinds = counted(rules.legend().bound().count(), "kind");
    let (verdict, own) = match audit(rules) {
        Ok(()) => (format!("ok on {kinds} of cell"), Exit::Answered),
        Err(error) => (format!("FAILED\n  {error}"), Exit::FaultFound),
    };
    print(&format!("declared properties: {verdict}\n"))?;
    Ok(exit.max(own))
}
