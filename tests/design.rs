//! What the architecture promises of the source and of the public types.

use std::fmt::Debug;
use std::fs;
use std::path::{Path, PathBuf};

use keygrid::*;

fn sources(path: &Path) -> Vec<PathBuf> {
    match fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| sources(&entry.unwrap().path())).collect(),
        Err(_) => Vec::from_iter(Some(path.with_extension("rs")).filter(|file| file.is_file())),
    }
}

#[test]
fn each_module_uses_only_those_above_it_in_the_architecture() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let lib = fs::read_to_string(root.join("src/lib.rs")).unwrap();
    let declared = lib
        .lines()
        .filter_map(|line| line.trim_start_matches("pub ").strip_prefix("mod ")?.strip_suffix(';'));
    let modules: Vec<&str> = declared.collect();

    let page = fs::read_to_string(root.join("docs/architecture.md")).unwrap();
    let table = page.split("\n## ").find(|section| section.starts_with("Modules")).unwrap();
    assert_eq!(
        Vec::from_iter(table.lines().filter_map(|row| row.strip_prefix("| `")?.split('`').next())),
        modules
    );

    // The reference is a test that gathers the fields of every plugin.
    let is_shipped = |file: &PathBuf| !file.starts_with(root.join("src/ruleset/reference"));
    for (index, module) in modules.iter().enumerate() {
        for file in sources(&root.join("src").join(module)).into_iter().filter(is_shipped) {
            let text = fs::read_to_string(&file).unwrap();
            for line in text.lines().filter(|line| !line.trim_start().starts_with("//")) {
                let later = modules[index + 1..]
                    .iter()
                    .find(|later| line.contains(&format!("crate::{later}::")));
                assert_eq!(later, None, "{}: {line}", file.display());
            }
        }
    }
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
    #[cfg(feature = "stress")]
    value::<(stress::Hunt, stress::Report)>();
    stream::<(Input, Levels, LevelBuilder, StateGraph)>();
    error::<Error>();
    error::<OutOfBudget>();
    error::<Refusal>();
}
