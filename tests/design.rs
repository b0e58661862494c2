//! What the architecture promises of the source and of the public types.

#[path = "design/imports.rs"]
mod imports;

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Debug;
use std::fs;
use std::path::Path;

use imports::Sources;
use keygrid::petgraph::algo::tarjan_scc;
use keygrid::petgraph::graph::DiGraph;
use keygrid::*;

/// The modules of the crate. Each may use only those before it.
const ORDER: &[&str] = &[
    "words",
    "error",
    "bits",
    "random",
    "huge_pages",
    "simd",
    "collections",
    "budget",
    "model",
    "window",
    "input",
    "rule",
    "ruleset",
    "reach",
    "graph",
    "format",
    "search",
    "audit",
    "check",
    "report",
    "view",
    "play",
    "stress",
    "minigrid",
    "builtin",
    "cli",
];

/// The public API puts these files in a circle. A handler is given a `Step`, which leads to the
/// other handlers, and a reader returns a `Level`, whose rule set holds that reader.
const PLUGIN_TRAITS: &[&str] = &["rule/cell_rule", "ruleset/reader"];

fn library() -> Sources {
    Sources::read(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"))
}

/// Each use of a module by one that comes before it in `order`.
fn uses_out_of_order(sources: &Sources, order: &[&str]) -> BTreeSet<String> {
    let rank = |module: &[String]| {
        order.iter().position(|name| module.first().is_some_and(|top| top == name))
    };
    let mut faults = BTreeSet::new();
    for (user, used, name) in sources.uses() {
        if !user.is_empty() && rank(&used) > rank(user) {
            faults.insert(format!("{} uses {name} of {}", user.join("/"), used[0]));
        }
    }
    faults
}

/// Each set of files or folders, side by side in one folder, that use each other in a circle.
///
/// A `mod.rs` is left out, since it has to name its children, which may use what it defines.
fn circles(sources: &Sources) -> BTreeSet<String> {
    let mut graph = DiGraph::new();
    let mut nodes = BTreeMap::new();
    for (user, used, _) in sources.uses() {
        let Some(depth) = user.iter().zip(&used).position(|(one, other)| one != other) else {
            continue;
        };
        let [from, to] = [user, &used].map(|module| {
            let name = module[..=depth].join("/");
            *nodes.entry(name.clone()).or_insert_with(|| graph.add_node(name))
        });
        graph.update_edge(from, to, ());
    }
    let mut circles = BTreeSet::new();
    for component in tarjan_scc(&graph).into_iter().filter(|component| component.len() > 1) {
        let mut names: Vec<&str> = component.iter().map(|&node| graph[node].as_str()).collect();
        names.sort_unstable();
        circles.insert(names.join(", "));
    }
    circles
}

#[test]
fn each_module_uses_only_those_before_it() {
    let sources = library();
    assert_eq!(BTreeSet::from_iter(sources.top_modules()), ORDER.iter().copied().collect());
    let faults = uses_out_of_order(&sources, ORDER);
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn no_files_import_each_other_in_a_circle() {
    let mut circles = circles(&library());
    circles.retain(|circle| !circle.split(", ").any(|file| PLUGIN_TRAITS.contains(&file)));
    assert!(circles.is_empty(), "{circles:#?}");
}

#[test]
fn the_architecture_lists_the_modules_in_their_order() {
    let page = Path::new(env!("CARGO_MANIFEST_DIR")).join("docs/architecture.md");
    let page = fs::read_to_string(page).unwrap();
    let table = page.split("\n## ").find(|section| section.starts_with("Modules")).unwrap();
    let first_cells = table.lines().filter_map(|row| row.strip_prefix('|')?.split('|').next());
    let names = first_cells.flat_map(|cell| cell.split('`').skip(1).step_by(2));
    assert_eq!(Vec::from_iter(names), ORDER);
}

#[test]
fn imports_are_seen_through_the_root_and_through_a_parent() {
    let src = tempfile::tempdir().unwrap();
    fs::create_dir(src.path().join("low")).unwrap();
    for (file, text) in [
        ("lib.rs", "mod high; mod low; pub use high::{Roof, Tower}; pub use low::Egg;"),
        ("high.rs", "use crate::Egg; pub struct Roof; pub struct Tower;"),
        ("low/mod.rs", "mod egg; mod hen; mod nest; pub use {egg::Egg, hen::Hen};"),
        ("low/egg.rs", "pub struct Egg(super::Hen);"),
        ("low/hen.rs", "use crate::{\nEgg,\nRoof,\n};\npub struct Hen;"),
        (
            "low/nest.rs",
            "use super::Egg;\n// crate::Tower\n#[cfg(test)]\nmod t {\nuse crate::Tower;\n}",
        ),
    ] {
        fs::write(src.path().join(file), text).unwrap();
    }
    let sources = Sources::read(src.path());
    let faults = uses_out_of_order(&sources, &["low", "high"]);
    assert_eq!(Vec::from_iter(faults), ["low/hen uses Roof of high"]);
    assert_eq!(Vec::from_iter(circles(&sources)), ["high, low", "low/egg, low/hen"]);
}

#[test]
fn public_values_can_be_cloned_printed_and_shared_between_threads() {
    fn value<T: Clone + Debug + Send + Sync>() {}
    fn stream<T: Debug + Send>() {}
    fn error<T: std::error::Error + Clone + Send + Sync + 'static>() {}

    value::<(Registry, RuleSet, RuleSetBuilder, Binding, Bindings, Level, Grid, State, Route, Walk)>(
    );
    value::<(
        Budget,
        Progress,
        Solver,
        Solution,
        Verdict,
        Description,
        Amounts,
        Names,
        Directions,
        Quantity,
    )>();
    value::<(check::Checker, check::Report, view::Scene, stress::Generator)>();
    value::<(FileSystem, RuleChooser, check::Policy)>();
    value::<(report::Reporter, report::Diagram, report::Summary, report::RuleTests)>();
    #[cfg(feature = "stress")]
    value::<(stress::Hunt, stress::Report)>();
    stream::<(Input, Levels, LevelBuilder, StateGraph)>();
    error::<Error>();
    error::<OutOfBudget>();
    error::<Refusal>();
}
