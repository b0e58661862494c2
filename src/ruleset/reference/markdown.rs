//! The schema as a page of the manual.

use serde_json::Value;

const OPENING: &str = "\
# Rule file reference

Every field and handler. [Rule files](rules.md) shows how they fit together. This page is written
from the code that reads rule files, by `KEYGRID_BLESS=1 cargo test --lib reference`.
";

/// The tables that are not told in alphabetical order. A field left out comes last.
const ORDERS: &[(&str, &str)] = &[
    (
        "file",
        "format name about source extends start goal carry-limit movement move inventory cells input reader output limits",
    ),
    ("key", "item amount"),
    ("door", "opened-by"),
    ("switch", "switch"),
    ("gate", "switch plates any"),
    ("when", "if then"),
    (
        "cell",
        "rule cost value if sides under look spreads-over spreads-by drifts wraps patrols blinks swaps watches rotates sight",
    ),
    ("condition", "holds lacks on off"),
    ("effect", "spend lose gain set toggle turn-into extra-cost die refuse exit"),
    (
        "goal",
        "reach holding every-key blocks-on walkers-on heading if stops answer most yes-no plus",
    ),
    ("input", "cases layout"),
    (
        "limits",
        "height width cases numbers count each series fixed doors-have-keys solvable blank-line seconds",
    ),
    ("link", "map floor place"),
    ("look", "name role"),
    (
        "match",
        "is map layer tileset tile flip object properties targeted-by collision visible cell start link cover grow",
    ),
    ("move", "name directions cost if run wait spend lose gain set toggle"),
    (
        "movement",
        "directions wrap cost diagonal-cost limit if run wait spend lose gain set toggle turn-cost turn-in-place straight reverses",
    ),
    ("start", "at glyph several heading enters"),
    ("reader", "rule match fallback empty join"),
];

pub(super) fn page(schema: &Value) -> String {
    let definitions = schema["definitions"].as_object().unwrap();
    let cases = definitions["cell"]["allOf"].as_array().unwrap().iter();
    let handlers = cases
        .map(|case| (case["if"]["properties"]["rule"]["const"].as_str().unwrap(), &case["then"]));
    let named = definitions.iter().filter(|(_, definition)| words(definition).is_none());
    let (tables, types): (Vec<_>, Vec<_>) = named
        .map(|(name, definition)| (name.as_str(), definition))
        .partition(|(_, it)| it["properties"].is_object());
    let shared = "Beside its own parameters, each takes the fields of a [cell](#cell).\n\n";
    [
        format!("{OPENING}\n## The file\n\n{}", fields("file", schema, schema)),
        chapter("Tables", "", &tables, schema),
        chapter("Cell handlers", shared, &Vec::from_iter(handlers), schema),
        chapter("Types", "", &types, schema),
    ]
    .concat()
}

fn chapter(title: &str, lead: &str, parts: &[(&str, &Value)], schema: &Value) -> String {
    let links: Vec<String> = parts.iter().map(|(name, _)| link(name)).collect();
    let sections: String =
        parts.iter().map(|(name, definition)| section(name, definition, schema)).collect();
    format!("\n## {title}\n\n{lead}{}\n{sections}", links.join(" · "))
}

fn link(name: &str) -> String {
    format!("[{name}](#{})", name.to_lowercase())
}

fn section(name: &str, definition: &Value, schema: &Value) -> String {
    let description =
        definition["description"].as_str().unwrap_or_else(|| panic!("`{name}` has no doc comment"));
    format!(
        "\n### {name}\n\n{}\n",
        [description, &fields(name, definition, schema)].join("\n\n").trim()
    )
}

fn fields(title: &str, table: &Value, schema: &Value) -> String {
    let mut own: Vec<_> = table["properties"].as_object().into_iter().flatten().collect();
    own.retain(|(_, field)| field.is_object());
    let order = ORDERS.iter().find(|(name, _)| *name == title).map_or("", |(_, order)| order);
    own.sort_by_key(|(name, _)| {
        order.split(' ').position(|listed| listed == *name).unwrap_or(usize::MAX)
    });
    let row = |(name, field): (&String, &Value)| {
        let description =
            field["description"].as_str().unwrap_or_else(|| panic!("`{name}` has no doc comment"));
        let kind = kind(field, schema);
        let is_spelt_out =
            kind.split(", ").all(|word| word.starts_with('`') && description.contains(word));
        format!(
            "| `{name}` | {} | {} |\n",
            if is_spelt_out { "string" } else { &kind },
            description.replace('|', "\\|")
        )
    };
    let rows: String = own.into_iter().map(row).collect();
    if rows.is_empty() {
        rows
    } else {
        format!("| field | type | meaning |\n|---|---|---|\n{rows}")
    }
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
            Some(words) => {
                words.iter().map(|word| format!("`\"{word}\"`")).collect::<Vec<_>>().join(", ")
            }
            None => link(name),
        };
    }
    if let Some(last) =
        field["anyOf"].as_array().or(field["allOf"].as_array()).and_then(|forms| forms.last())
    {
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
