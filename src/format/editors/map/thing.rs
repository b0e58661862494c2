//! The names, properties and pictures by which a mapping tells tiles and objects apart.

use std::collections::BTreeSet;
use std::sync::Arc;

use crate::format::editors::geometry::{Affine, MapPoint, ObjectOutline};

#[derive(Clone, Default)]
pub(in crate::format::editors) struct LayerInfo {
    pub(in crate::format::editors) name: String,
    /// Its name and class, and those of the groups around it.
    pub(in crate::format::editors) names: Vec<String>,
    pub(in crate::format::editors) is_hidden: bool,
    pub(in crate::format::editors) properties: Vec<Arc<PropertyList>>,
}

/// All that a mapping can ask of a tile or an object.
#[derive(Clone, Default)]
pub(in crate::format::editors) struct MapThing {
    pub(in crate::format::editors) layer: Arc<LayerInfo>,
    pub(in crate::format::editors) class: String,
    pub(in crate::format::editors) name: String,
    pub(in crate::format::editors) tags: Vec<String>,
    pub(in crate::format::editors) tileset: String,
    /// Its id in its tileset, or its IntGrid value.
    pub(in crate::format::editors) tile: Option<u32>,
    pub(in crate::format::editors) is_int_grid: bool,
    /// Some of the letters `h`, `v` and `d`.
    pub(in crate::format::editors) flip: &'static str,
    pub(in crate::format::editors) is_hidden: bool,
    /// Its own first, then those that it inherits.
    pub(in crate::format::editors) properties: Vec<Arc<PropertyList>>,
    /// Set if its tile has collision shapes, or lies in a layer and is not drawn on just its cell.
    pub(in crate::format::editors) sprite: Option<Box<TileSprite>>,
}

/// A tile's picture, as the editor draws it.
#[derive(Clone)]
pub(in crate::format::editors) struct TileSprite {
    /// In the tile's own pixels, as are the collision shapes.
    pub(in crate::format::editors) size: MapPoint,
    pub(in crate::format::editors) collision: Arc<[ObjectOutline]>,
    /// From those pixels to cells: the room's for an object. For a tile in a layer, its own cell
    /// is 0,0.
    pub(in crate::format::editors) to_cells: Affine,
}

/// Names with their values: none if unset, several for a list.
pub(in crate::format::editors) type PropertyList = Vec<(String, Vec<PropertyValue>)>;

#[derive(Clone)]
pub(in crate::format::editors) enum PropertyValue {
    Text(String),
    /// An object's id.
    Reference(String),
}

impl TileSprite {
    /// The outline of the whole picture, in cells.
    pub(in crate::format::editors) fn picture(&self) -> ObjectOutline {
        ObjectOutline::Box((0.0, 0.0), self.size).transformed(&self.to_cells)
    }

    /// The collision shapes, in cells.
    pub(in crate::format::editors) fn collision_outlines(&self) -> Vec<ObjectOutline> {
        self.collision.iter().map(|outline| outline.transformed(&self.to_cells)).collect()
    }
}

impl MapThing {
    /// The bytes of names that it shares with nothing else.
    pub(in crate::format::editors) fn own_bytes(&self) -> usize {
        let tags: usize = self.tags.iter().map(|tag| size_of::<String>() + tag.len()).sum();
        self.class.len() + self.name.len() + self.tileset.len() + tags
    }

    pub(in crate::format::editors) fn has_collision_shapes(&self) -> bool {
        self.sprite.as_ref().is_some_and(|sprite| !sprite.collision.is_empty())
    }

    /// Every property that it has, those that are overridden included.
    fn all_properties(&self) -> impl Iterator<Item = &(String, Vec<PropertyValue>)> {
        self.properties.iter().chain(&self.layer.properties).flat_map(|list| list.iter())
    }

    /// The values of the property called `name`, in any letter case.
    pub(in crate::format::editors) fn property(&self, name: &str) -> &[PropertyValue] {
        let is_named = |other: &str| match name.is_ascii() {
            true => other.eq_ignore_ascii_case(name),
            false => other.to_lowercase() == name.to_lowercase(),
        };
        self.all_properties().find(|(other, _)| is_named(other)).map_or(&[], |(_, values)| values)
    }

    /// The properties that are in force, each once.
    pub(in crate::format::editors) fn properties(
        &self,
    ) -> impl Iterator<Item = (&str, &[PropertyValue])> {
        let mut seen = BTreeSet::new();
        let in_force =
            self.all_properties().filter(move |(name, _)| seen.insert(name.to_lowercase()));
        in_force.map(|(name, values)| (name.as_str(), &values[..]))
    }

    /// Each reference that it holds: the property's name and the object's id.
    pub(in crate::format::editors) fn references(&self) -> impl Iterator<Item = (&str, &str)> {
        self.properties().flat_map(|(name, values)| {
            values.iter().filter_map(move |value| match value {
                PropertyValue::Reference(id) => Some((name, &**id)),
                PropertyValue::Text(_) => None,
            })
        })
    }

    /// All that it is called: its class, name and tags, and the values of its properties `class`,
    /// `type` and `name`.
    pub(in crate::format::editors) fn names(&self) -> impl Iterator<Item = &str> {
        let written = ["class", "type", "name"].into_iter().flat_map(|name| self.property(name));
        let written = written.filter_map(|value| match value {
            PropertyValue::Text(text) => Some(text),
            PropertyValue::Reference(_) => None,
        });
        let names = [&self.class, &self.name].into_iter().chain(written).chain(&self.tags);
        names.map(|name| name.trim()).filter(|name| !name.is_empty())
    }
}

impl PropertyValue {
    /// A JSON string, number or boolean. An empty string is no value, and 1.0 is 1.
    pub(in crate::format::editors) fn from_json(value: &serde_json::Value) -> Option<Self> {
        let text = match value {
            serde_json::Value::String(text) if !text.is_empty() => text.clone(),
            serde_json::Value::Number(number) if number.is_f64() => number.as_f64()?.to_string(),
            serde_json::Value::Number(_) | serde_json::Value::Bool(_) => value.to_string(),
            _ => return None,
        };
        Some(Self::Text(text))
    }

    /// The text, or the id that a reference holds.
    pub(in crate::format::editors) fn as_written(&self) -> &str {
        let (Self::Text(text) | Self::Reference(text)) = self;
        text
    }
}
