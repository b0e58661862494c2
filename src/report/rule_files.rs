//! What the author of a rule file starts from.

use crate::error::Error;
use crate::ruleset::{Registry, RuleSet};
use crate::words::printable;

/// The headings of the list of rule sets.
const GROUPS: [&str; 6] =
    ["Keys and doors", "Shortest walks", "Kinds of move", "Time", "Blocks", "Editors and agents"];

/// A line for each rule set of `registry`, with its name and what it is about. They are grouped by
/// what their puzzles turn on, and the one called `first` leads the list.
///
/// # Errors
/// If one of them is faulty.
pub fn rule_set_list(registry: &Registry, first: &str) -> Result<String, Error> {
    let width = registry.rule_sets().map(str::len).max().unwrap_or(0);
    let mut groups = GROUPS.map(|heading| (false, heading, Vec::new()));
    for name in registry.rule_sets() {
        let rules = registry.load(name)?;
        let line = format!(
            "  {name:width$}  {}
",
            printable(rules.about())
        );
        let (leads, _, lines) = &mut groups[group(&rules)];
        *leads |= name == first;
        lines.insert(if name == first { 0 } else { lines.len() }, line);
    }
    groups.sort_by_key(|&(leads, ..)| !leads);
    let filled = groups.iter().filter(|(.., lines)| !lines.is_empty());
    let sections = filled.map(|(_, heading, lines)| {
        format!(
            "{heading}:
{}",
            lines.concat()
        )
    });
    Ok(Vec::from_iter(sections).join(
        "
",
    ))
}

/// The index in [`GROUPS`] of the last heading that fits.
fn group(rules: &RuleSet) -> usize {
    let legend = rules.legend();
    let fits = [
        true,
        // With no grid, it is the input that makes the keys.
        legend.items().all(|info| !info.is_key) && rules.layout().has_grid(),
        legend.moves.has_own_rules() || legend.moves.steering.is_some(),
        legend.has_things || legend.reads_time,
        rules.goal().blocks_on.is_some(),
        rules.reader().is_some(),
    ];
    fits.into_iter().rposition(|fits| fits).unwrap_or(0)
}

/// A commented rule file that already works, for a rule set called `name`.
#[must_use]
pub fn rule_file_template(name: &str) -> String {
    // A JSON string is a TOML string too.
    let quoted = serde_json::Value::from(name).to_string();
    include_str!("template.toml").replace("\"template\"", &quoted)
}

/// The JSON Schema of rule files, for an editor's completion.
#[must_use]
pub fn rule_file_schema() -> &'static str {
    include_str!("../../rules/schema.json")
}
