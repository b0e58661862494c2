//! The schema as a page of the manual.

use serde_json::Value;

const OPENING: &str = "\
# Rule file reference

Every field and handler. [Rule files](rules.md) shows how they fit together. This page is written
from the code that reads rule files, by `KEYGRID_BLESS=1 cargo test --lib reference`.
";

pub(super) fn page(schema: &Value) -> String {
    let definitions = schema["definitions"].as_object().unwrap();
    let mut page = format!("{OPENING}\n## The file\n\n{}", fields(schema, schema));
    page += "\n## Handlers\n";
    for case in definitions["cell"]["allOf"].as_array().unwrap() {
        page += &section(case["if"]["properties"]["rule"]["const"].as_str().unwrap(), &case["then"], schema);
    }
    page += "\n## Tables and types\n";
    for (name, definition) in definitions.iter().filter(|(_, definition)| words(definition).is_none()) {
        page += &section(name, definition, schema);
    }
    page
}

fn section(name: &str, definition: &Value, schema: &Value) -> String {
    let (description, fields) = (definition["description"].as_str().unwrap_or_default(), fields(definition, schema));
    format!("\n### {name}\n\n{}\n", [description, fields.trim_end()].join("\n\n").trim())
}

fn fields(table: &Value, schema: &Value) -> String {
    let own = table["properties"].as_object().into_iter().flatten().filter(|(_, field)| field.is_object());
    let row = |(name, field): (&String, &Value)| {
        let description = field["description"].as_str().unwrap_or_else(|| panic!("`{name}` has no doc comment"));
        format!("| `{name}` | {} | {} |\n", kind(field, schema), description.replace('|', "\\|"))
    };
    let rows: String = own.map(row).collect();
    if rows.is_empty() { rows } else { format!("| field | type | meaning |\n|---|---|---|\n{rows}") }
}

/// The values of a definition that is a choice of words.
fn words(definition: &Value) -> Option<Vec<&str>> {
    let choices = definition["enum"].as_array().or(definition["oneOf"].as_array())?;
    choices.iter().map(|choice| choice.as_str().or(choice["const"].as_str())).collect()
}

/// The type of a field, by its longest form.
fn kind(field: &Value, schema: &Value) -> String {
    if let Some(name) = field["$ref"].as_str().and_then(|path| path.rsplit('/').next()) {
        return match words(&schema["definitions"][name]) {
            Some(words) => words.iter().map(|word| format!("`\"{word}\"`")).collect::<Vec<_>>().join(", "),
            None => format!("[{name}](#{})", name.to_lowercase()),
        };
    }
    if let Some(last) = field["anyOf"].as_array().or(field["allOf"].as_array()).and_then(|forms| forms.last()) {
        return kind(last, schema);
    }
    match field["type"].as_str().or(field["type"][0].as_str()).unwrap_or("any") {
        "array" => format!("list of {}", kind(&field["items"], schema)),
        "object" if field["additionalProperties"].is_object() => {
            format!("table of {}", kind(&field["additionalProperties"], schema))
        }
        "object" => "table".into(),
        "number" => "decimal".into(),
        other => other.into(),
    }
}
