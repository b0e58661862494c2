//! Tiled's files as they are written. The JSON of every age decodes into these, and so does the XML.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use serde::Deserialize;
use serde::de::{self, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::Value as Json;

use crate::format::editors::map::{Properties, Value};

/// Each member of a class has a copy of its name, with those of the classes around it.
const LONGEST_CLASS_NAME: usize = 128;

#[derive(Deserialize)]
pub(super) struct Map {
    pub(super) orientation: Option<String>,
    #[serde(default)]
    pub(super) width: u32,
    #[serde(default)]
    pub(super) height: u32,
    pub(super) tilewidth: u32,
    pub(super) tileheight: u32,
    #[serde(default)]
    pub(super) infinite: bool,
    #[serde(default)]
    pub(super) tilesets: Vec<Tileset>,
    pub(super) layers: Vec<Layer>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Tileset {
    pub(super) firstgid: u32,
    pub(super) source: Option<String>,
    pub(super) name: String,
    pub(super) tilewidth: f64,
    pub(super) tileheight: f64,
    pub(super) objectalignment: String,
    pub(super) properties: Props,
    #[serde(deserialize_with = "tiles")]
    pub(super) tiles: Vec<Tile>,
    /// Where tiles had their properties before Tiled 1.2.
    pub(super) tileproperties: BTreeMap<u32, Props>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Tile {
    pub(super) id: u32,
    pub(super) r#type: String,
    pub(super) class: String,
    pub(super) properties: Props,
}

/// A layer of any kind: only a group has `layers`, and so on.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Layer {
    pub(super) r#type: String,
    pub(super) name: String,
    pub(super) class: String,
    pub(super) visible: Option<bool>,
    pub(super) offsetx: f64,
    pub(super) offsety: f64,
    pub(super) properties: Props,
    pub(super) x: f64,
    pub(super) y: f64,
    pub(super) width: Option<u32>,
    pub(super) height: Option<u32>,
    pub(super) compression: Option<String>,
    pub(super) data: Option<Data>,
    pub(super) chunks: Vec<Chunk>,
    pub(super) objects: Vec<Object>,
    pub(super) layers: Vec<Layer>,
}

#[derive(Deserialize)]
pub(super) struct Chunk {
    pub(super) x: i32,
    pub(super) y: i32,
    pub(super) width: u32,
    pub(super) height: u32,
    pub(super) data: Data,
}

pub(super) enum Data {
    Ids(Vec<u32>),
    Base64(String),
}

/// What an object leaves out comes from its template.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Object {
    pub(super) id: u32,
    pub(super) template: Option<String>,
    pub(super) name: Option<String>,
    pub(super) r#type: String,
    pub(super) class: String,
    pub(super) gid: Option<u32>,
    pub(super) x: f64,
    pub(super) y: f64,
    pub(super) width: Option<f64>,
    pub(super) height: Option<f64>,
    pub(super) rotation: Option<f64>,
    pub(super) visible: Option<bool>,
    pub(super) ellipse: bool,
    pub(super) capsule: bool,
    pub(super) polygon: Option<Vec<Point>>,
    pub(super) polyline: Option<Vec<Point>>,
    pub(super) properties: Props,
}

#[derive(Deserialize)]
pub(super) struct Point {
    pub(super) x: f64,
    pub(super) y: f64,
}

#[derive(Deserialize)]
pub(super) struct Template {
    pub(super) tileset: Option<Tileset>,
    pub(super) object: Object,
}

/// Properties, with the members of a class spelt out as `lock.color`.
#[derive(Clone, Default, Deserialize)]
#[serde(try_from = "Json")]
pub(super) struct Props(pub(super) Arc<Properties>);

impl TryFrom<Json> for Props {
    type Error = String;

    fn try_from(json: Json) -> Result<Self, String> {
        let mut properties = Properties::new();
        match json {
            Json::Array(list) => {
                for mut property in list {
                    let value = property.get_mut("value").map(Json::take).unwrap_or_default();
                    let (name, kind) = (property["name"].as_str(), property["type"].as_str());
                    flatten(name.unwrap_or_default(), kind, value, &mut properties)?;
                }
            }
            Json::Object(old) => {
                old.into_iter()
                    .try_for_each(|(name, value)| flatten(&name, None, value, &mut properties))?;
            }
            _ => {}
        }
        Ok(Self(Arc::new(properties)))
    }
}

/// The parser bounds the depth of `value`.
fn flatten(
    name: &str,
    kind: Option<&str>,
    value: Json,
    properties: &mut Properties,
) -> Result<(), String> {
    let values = match value {
        Json::Object(members) => {
            return members.into_iter().try_for_each(|(member, value)| {
                flatten(&member_name(name, &member)?, None, value, properties)
            });
        }
        Json::Array(items) => {
            items.iter().filter_map(|item| single(item["type"].as_str(), &item["value"])).collect()
        }
        value => single(kind, &value).into_iter().collect(),
    };
    properties.push((name.trim().into(), values));
    Ok(())
}

/// The full name of a `member` of the property `class`.
pub(super) fn member_name(class: &str, member: &str) -> Result<String, String> {
    if class.len() > LONGEST_CLASS_NAME {
        return Err(format!(
            "the name of the property `{class:.40}` is longer than the limit of {LONGEST_CLASS_NAME} bytes"
        ));
    }
    Ok([class, member].join("."))
}

pub(super) fn single(kind: Option<&str>, value: &Json) -> Option<Value> {
    let Value::Text(text) = Value::from_json(value)? else { return None };
    match kind {
        Some("object") => (text != "0").then_some(Value::Reference(text)),
        // An opaque colour reads as it does everywhere else, without its alpha in front.
        Some("color") if text.len() == 9 && text.starts_with("#ff") => {
            Some(Value::Text(format!("#{}", &text[3..])))
        }
        _ => Some(Value::Text(text)),
    }
}

impl<'de> Deserialize<'de> for Data {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Either;
        impl<'de> Visitor<'de> for Either {
            type Value = Data;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("a list of tile ids, or base64")
            }

            fn visit_str<E: de::Error>(self, text: &str) -> Result<Data, E> {
                Ok(Data::Base64(text.into()))
            }

            fn visit_seq<A: SeqAccess<'de>>(self, list: A) -> Result<Data, A::Error> {
                Vec::deserialize(de::value::SeqAccessDeserializer::new(list)).map(Data::Ids)
            }
        }
        deserializer.deserialize_any(Either)
    }
}

/// A tileset's tiles: a list, or before Tiled 1.2 a table by id.
fn tiles<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<Tile>, D::Error> {
    struct Either;
    impl<'de> Visitor<'de> for Either {
        type Value = Vec<Tile>;

        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str("a list of tiles")
        }

        fn visit_seq<A: SeqAccess<'de>>(self, list: A) -> Result<Self::Value, A::Error> {
            Vec::deserialize(de::value::SeqAccessDeserializer::new(list))
        }

        fn visit_map<A: MapAccess<'de>>(self, table: A) -> Result<Self::Value, A::Error> {
            let by_id =
                BTreeMap::<u32, Tile>::deserialize(de::value::MapAccessDeserializer::new(table))?;
            Ok(by_id.into_iter().map(|(id, tile)| Tile { id, ..tile }).collect())
        }
    }
    deserializer.deserialize_any(Either)
}
