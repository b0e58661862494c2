use std::path::Path;

use serde_json::Value;

use super::{markdown, schema};
use crate::ruleset::Registry;

fn assert_current(file: &str, text: &str) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(file);
    if std::env::var_os("KEYGRID_BLESS").is_some() {
        std::fs::write(&path, text).unwrap();
    }
    let committed = std::fs::read_to_string(path).unwrap().replace("\r\n", "\n");
    assert!(
        committed == text,
        "{file} is out of date; run KEYGRID_BLESS=1 cargo test --lib reference"
    );
}

#[test]
fn the_schema_is_current() {
    assert_current("rules/schema.json", &format!("{:#}\n", schema::schema()));
}

#[test]
fn the_reference_is_current() {
    assert_current("docs/rule-reference.md", &markdown::page(&schema::schema()));
}

#[test]
fn the_schema_takes_the_same_words_for_places_as_the_loader() {
    fn takes(field: &Value, word: &str, schema: &Value) -> bool {
        let target = field["$ref"].as_str().and_then(|path| schema.pointer(&path[1..]));
        let mut forms = field["anyOf"].as_array().into_iter().flatten().chain(target);
        field["enum"].as_array().is_some_and(|words| words.contains(&word.into()))
            || forms.any(|form| takes(form, word, schema))
    }
    let schema = schema::schema();
    for (path, field) in [
        ("start", &schema["properties"]["start"]),
        ("goal", &schema["properties"]["goal"]),
        ("start.at", &schema["definitions"]["start"]["properties"]["at"]),
        ("goal.reach", &schema["definitions"]["goal"]["properties"]["reach"]),
    ] {
        for word in ["outside", "exit", "every-key", "top-left", "bottom-right", "middle"] {
            let rules = Registry::builtin()
                .builder("test")
                .set("extends", "dungeon")
                .set(path, word)
                .build();
            assert_eq!(takes(field, word, &schema), rules.is_ok(), "{path} = {word}");
        }
    }
}
