//! Custom properties as Tiled saves them, with the members of a class spelt out as `lock.color`.

use serde::Deserialize;
use serde_json::Value as Json;

use crate::format::editors::map::PropertyValue;

/// Each member of a class has a copy of its name, with those of the classes around it.
const MAX_CLASS_NAME: usize = 128;

/// The types that change how a value is read.
#[derive(Clone, PartialEq, Eq)]
pub(super) enum PropertyKind {
    Plain,
    Color,
    Object,
    /// It has no value itself. Its members are properties of their own, and those that are not
    /// saved have the defaults of the class of this name.
    Class(String),
}

#[derive(Clone)]
pub(super) struct SavedProperty {
    pub(super) name: String,
    pub(super) kind: PropertyKind,
    pub(super) values: Vec<PropertyValue>,
}

#[derive(Clone, Default, Deserialize)]
#[serde(try_from = "Json")]
pub(super) struct SavedProperties(pub(super) Vec<SavedProperty>);

impl PropertyKind {
    /// `class` is the name of the property's custom type, if it has one.
    pub(super) fn new(kind: Option<&str>, class: Option<&str>) -> Self {
        match kind {
            Some("color") => Self::Color,
            Some("object") => Self::Object,
            Some("class") => Self::Class(class.unwrap_or_default().into()),
            _ => Self::Plain,
        }
    }

    /// What a value that was read as plain text means under this type.
    pub(super) fn apply(&self, value: PropertyValue) -> Option<PropertyValue> {
        match (self, value) {
            (Self::Object, PropertyValue::Text(id)) => {
                (id != "0").then_some(PropertyValue::Reference(id))
            }
            // An opaque colour reads as it does everywhere else, without its alpha in front.
            (Self::Color, PropertyValue::Text(text)) if is_opaque_color(&text) => {
                Some(PropertyValue::Text(format!("#{}", &text[3..])))
            }
            (_, value) => Some(value),
        }
    }

    pub(super) fn read(&self, json: &Json) -> Option<PropertyValue> {
        self.apply(PropertyValue::from_json(json)?)
    }
}

fn is_opaque_color(text: &str) -> bool {
    let is_rgb = |rgb: &str| rgb.len() == 6 && rgb.bytes().all(|byte| byte.is_ascii_hexdigit());
    text.strip_prefix("#ff").is_some_and(is_rgb)
}

impl TryFrom<Json> for SavedProperties {
    type Error = String;

    fn try_from(json: Json) -> Result<Self, String> {
        let mut properties = Self::default();
        match &json {
            Json::Array(list) => {
                for property in list {
                    // Maps write the one and projects the other.
                    let class =
                        property["propertytype"].as_str().or(property["propertyType"].as_str());
                    let kind = PropertyKind::new(property["type"].as_str(), class);
                    let name = property["name"].as_str().unwrap_or_default();
                    properties.add_json(name, kind, &property["value"])?;
                }
            }
            // Before Tiled 1.2, they were a table by name.
            Json::Object(table) => {
                for (name, value) in table {
                    properties.add_json(name, PropertyKind::Plain, value)?;
                }
            }
            _ => {}
        }
        Ok(properties)
    }
}

impl SavedProperties {
    pub(super) fn push(&mut self, name: &str, kind: PropertyKind, values: Vec<PropertyValue>) {
        self.0.push(SavedProperty { name: name.trim().into(), kind, values });
    }

    /// The parser bounds the depth of `value`.
    fn add_json(&mut self, name: &str, kind: PropertyKind, value: &Json) -> Result<(), String> {
        let mut values = Vec::new();
        match value {
            Json::Object(members) => {
                for (member, value) in members {
                    // JSON gives no types for members. A colour shows by its form, but only the
                    // project can tell a reference from a number.
                    let kind = match value.as_str() {
                        Some(text) if is_opaque_color(text) => PropertyKind::Color,
                        _ => PropertyKind::Plain,
                    };
                    self.add_json(&member_name(name, member)?, kind, value)?;
                }
                if !matches!(kind, PropertyKind::Class(_)) {
                    return Ok(());
                }
            }
            Json::Array(items) => {
                for item in items {
                    let kind = PropertyKind::new(item["type"].as_str(), None);
                    values.extend(kind.read(&item["value"]));
                }
            }
            single => values.extend(kind.read(single)),
        }
        self.push(name, kind, values);
        Ok(())
    }
}

/// The full name of a `member` of the property `class`.
pub(super) fn member_name(class: &str, member: &str) -> Result<String, String> {
    if class.len() > MAX_CLASS_NAME {
        return Err(format!(
            "the name of the property `{class:.40}` is longer than the limit of \
             {MAX_CLASS_NAME} bytes"
        ));
    }
    Ok([class, member].join("."))
}
