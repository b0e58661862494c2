//! The JSON Schema of rule files.

use schemars::generate::SchemaSettings;
use schemars::{JsonSchema, SchemaGenerator};
use serde_json::{Value, json};

use crate::format::editors::linked;
use crate::format::editors::mapping::Mapping;
use crate::rule::handlers::*;
use crate::ruleset::behavior::BehaviorFields;
use crate::ruleset::file::RuleFile;
use crate::ruleset::moves::{MoveFields, SteeringFields};
use crate::ruleset::tile::CommonFields;
use crate::{Quantity, Registry};

fn of<T: JsonSchema>(generator: &mut SchemaGenerator) -> Value {
    T::json_schema(generator).to_value()
}

/// The parameters of each bundled handler.
fn handlers(generator: &mut SchemaGenerator) -> Vec<(&'static str, Value)> {
    let handlers = vec![
        ("wall", of::<wall::Wall>(generator)),
        ("empty", of::<empty::Empty>(generator)),
        ("document", of::<document::Params>(generator)),
        ("key", of::<key::Params>(generator)),
        ("door", of::<door::Params>(generator)),
        ("exit", of::<exit::Exit>(generator)),
        ("one-way", of::<one_way::Params>(generator)),
        ("switch", of::<switch::Params>(generator)),
        ("gate", of::<gate::Params>(generator)),
        ("teleporter", of::<teleporter::Params>(generator)),
        ("conveyor", of::<conveyor::Params>(generator)),
        ("ice", of::<ice::Ice>(generator)),
        ("pit", of::<pit::Pit>(generator)),
        ("block", of::<block::Params>(generator)),
        ("stairs", of::<marker::Stairs>(generator)),
        ("plate", of::<marker::Plate>(generator)),
        ("target", of::<marker::Target>(generator)),
        ("when", of::<when::Params>(generator)),
        ("linked", of::<linked::Params>(generator)),
    ];
    // Minigrid's handlers are for its reader, not for rule files.
    for name in
        Registry::builtin().cells.factories.keys().filter(|name| !name.starts_with("minigrid"))
    {
        assert!(
            handlers.iter().any(|(listed, _)| listed == name),
            "the handler `{name}` is missing from this list"
        );
    }
    handlers
}

fn add_fields(table: &mut Value, other: &Value) {
    let fields = other["properties"].as_object().unwrap().clone();
    table["properties"].as_object_mut().unwrap().extend(fields);
}

fn reference(name: &str) -> Value {
    json!({ "$ref": format!("#/definitions/{name}") })
}

pub(super) fn schema() -> Value {
    let generator = &mut SchemaSettings::draft07().into_generator();
    let mut root = of::<RuleFile>(generator);
    let mut common = of::<CommonFields>(generator);
    add_fields(&mut common, &of::<BehaviorFields>(generator));
    let (handlers, mut movement, mut reader) =
        (handlers(generator), of::<walking::Params>(generator), of::<Mapping>(generator));
    let mut kind = of::<MoveFields>(generator);
    kind["properties"]
        .as_object_mut()
        .unwrap()
        .retain(|name, _| name != "name" && name != "directions");
    add_fields(&mut movement, &kind);
    add_fields(&mut movement, &of::<SteeringFields>(generator));
    generator.subschema_for::<Quantity>();
    let mut definitions = Value::from(generator.take_definitions(false));

    let (names, mut cases) =
        (handlers.iter().map(|(name, _)| *name).collect::<Vec<_>>(), Vec::new());
    for (name, params) in handlers {
        let mut properties = params.get("properties").cloned().unwrap_or(json!({}));
        for shared in
            common["properties"].as_object().unwrap().keys().map(String::as_str).chain(["rule"])
        {
            if properties.get(shared).is_none() {
                properties[shared] = true.into();
            }
        }
        let then = json!({ "description": params["description"], "properties": properties, "additionalProperties": false });
        cases.push(json!({ "if": { "properties": { "rule": { "const": name } } }, "then": then }));
    }
    // Any other name may be a plugin's.
    let name = json!({ "description": "The handler's name.", "anyOf": [{ "enum": names }, { "type": "string" }] });
    let mut table = json!({ "description": common["description"], "type": "object", "properties": common["properties"], "required": ["rule"], "allOf": cases });
    table["properties"]["rule"] = name.clone();
    // `when` has an `if` of its own, which may be a table.
    table["properties"]["if"]["anyOf"] = json!([{ "type": "object" }, reference("number")]);
    definitions["cell"] = table;
    let one = json!({ "anyOf": [name, reference("cell")] });
    definitions["handlers"] = json!({
        "description": "A handler's name, a table with `rule` and its parameters, or a list of those, asked in order.",
        "anyOf": [one, { "type": "array", "items": one }, { "const": false }],
    });

    let plugin = |what: &str| json!({ "description": what, "type": "string" });
    movement["properties"]["rule"] = plugin(
        "A movement from a Rust plugin; the fields that it declares are then its parameters. Default: `\"walking\"`.",
    );
    movement["properties"]["limit"] = json!({ "description": "The most that a route may cost. Default: no limit.", "allOf": [reference("number")] });
    reader["properties"]["rule"] =
        plugin("The reader's name: `\"tiled\"`, `\"ldtk\"`, `\"minigrid\"` or a plugin's.");
    (definitions["movement"], definitions["reader"]) = (movement, reader);
    for (name, own) in [("movement", json!(["walking"])), ("reader", json!(["tiled", "ldtk"]))] {
        open_to_plugins(&mut definitions[name], json!({ "enum": own }));
    }
    open_to_plugins(&mut definitions["goal"], false.into());
    definitions["range"]["description"] =
        "One number, `[min, max]`, or a table with `min` or `max`.".into();
    let place_or = |words: &[&str]| json!([{ "enum": words }, reference("place")]);
    definitions["start"]["properties"]["at"]["anyOf"] = place_or(&["outside"]);
    definitions["goal"]["properties"]["reach"]["anyOf"] = place_or(&["exit", "outside"]);
    for (field, short) in [
        ("start", json!({ "anyOf": place_or(&["outside"]) })),
        ("goal", json!({ "anyOf": place_or(&["exit", "outside", "every-key"]) })),
        ("movement", json!({ "type": "string" })),
        ("reader", json!({ "type": "string" })),
    ] {
        root["properties"][field] = json!({ "description": root["properties"][field]["description"], "anyOf": [short, reference(field)] });
    }
    root["properties"]["inventory"]["additionalProperties"] =
        json!({ "anyOf": [reference("ItemKind"), reference("item")] });
    root["required"] = json!(["format"]);
    root["$schema"] = "http://json-schema.org/draft-07/schema#".into();
    root["definitions"] = definitions;
    tidy(&mut root);
    root
}

/// Lets `table` have other fields, unless its `rule` is absent or fits `own`.
fn open_to_plugins(table: &mut Value, own: Value) {
    table.as_object_mut().unwrap().remove("additionalProperties");
    let fields: Vec<&String> = table["properties"].as_object().unwrap().keys().collect();
    table["then"] = json!({ "propertyNames": { "enum": fields } });
    table["if"] = json!({ "properties": { "rule": own } });
}

/// TOML has no null, the descriptions give the defaults, and their line breaks mean nothing.
fn tidy(schema: &mut Value) {
    match schema {
        Value::Array(parts) => {
            parts.retain(|part| *part != json!({ "type": "null" }) && part != "null");
            parts.iter_mut().for_each(tidy);
        }
        Value::Object(fields) => {
            fields.retain(|name, value| {
                name != "default" && !(name == "format" && value.is_string())
            });
            if let Some(Value::String(text)) = fields.get_mut("description") {
                *text = text.replace('\n', " ");
            }
            fields.values_mut().for_each(tidy);
        }
        _ => {}
    }
}
