//! What the author of a rule file starts from.

use crate::error::Error;
use crate::ruleset::Registry;
use crate::words::printable;

/// A line for each rule set of `registry`, with its name and what it is about.
///
/// # Errors
/// If one of them is faulty.
pub fn rule_set_list(registry: &Registry) -> Result<String, Error> {
    let width = registry.rule_sets().map(str::len).max().unwrap_or(0);
    let mut text = String::new();
    for name in registry.rule_sets() {
        text += &format!("{name:width$}  {}\n", printable(registry.load(name)?.about()));
    }
    Ok(text)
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
