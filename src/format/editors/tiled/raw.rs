//! Tiled's files as they are written. The XML and the JSON of every age decode into these.

use std::collections::BTreeMap;
use std::fmt;

use serde::Deserialize;
use serde::de::{self, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};

use super::property::SavedProperties;
use crate::format::editors::files::FormatVersion;

/// The newest version of the format that is known.
pub(super) const NEWEST: FormatVersion = (1, 12);
/// How deep groups and classes may be nested.
pub(super) const MAX_DEPTH: usize = 32;

pub(super) fn too_deep(what: &str) -> String {
    format!("{what} are nested deeper than the limit of {MAX_DEPTH}")
}

/// The first of `names` that is set. Tiled 1.9 writes `class` where other versions write `type`.
pub(super) fn class_of<const N: usize>(names: [&String; N]) -> String {
    names.into_iter().find(|name| !name.is_empty()).cloned().unwrap_or_default()
}

#[derive(Deserialize)]
pub(super) struct TiledMap {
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
    pub(super) tilesets: Vec<TiledTileset>,
    pub(super) layers: Vec<TiledLayer>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct TiledTileset {
    pub(super) firstgid: u32,
    pub(super) source: Option<String>,
    pub(super) name: String,
    pub(super) class: String,
    /// In a collection of images, that of the widest.
    pub(super) tilewidth: f64,
    pub(super) tileheight: f64,
    pub(super) tileoffset: TiledPoint,
    pub(super) tilerendersize: String,
    pub(super) fillmode: String,
    pub(super) objectalignment: String,
    pub(super) properties: SavedProperties,
    #[serde(deserialize_with = "tiles")]
    pub(super) tiles: Vec<TiledTile>,
    /// Where tiles had their properties before Tiled 1.2.
    pub(super) tileproperties: BTreeMap<u32, SavedProperties>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct TiledTile {
    pub(super) id: u32,
    pub(super) r#type: String,
    pub(super) class: String,
    pub(super) properties: SavedProperties,
    /// The size of its own image, in a collection of images.
    pub(super) imagewidth: Option<f64>,
    pub(super) imageheight: Option<f64>,
    /// The size of the part of that image that it uses.
    pub(super) width: Option<f64>,
    pub(super) height: Option<f64>,
    /// Its collision shapes.
    pub(super) objectgroup: Option<Box<TiledLayer>>,
}

/// A layer of any kind: only a group has `layers`, and so on.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct TiledLayer {
    pub(super) r#type: String,
    pub(super) name: String,
    pub(super) class: String,
    pub(super) visible: Option<bool>,
    pub(super) offsetx: f64,
    pub(super) offsety: f64,
    pub(super) properties: SavedProperties,
    pub(super) x: f64,
    pub(super) y: f64,
    pub(super) width: Option<u32>,
    pub(super) height: Option<u32>,
    pub(super) compression: Option<String>,
    pub(super) data: Option<TileData>,
    pub(super) chunks: Vec<TiledChunk>,
    pub(super) objects: Vec<TiledObject>,
    pub(super) layers: Vec<TiledLayer>,
}

#[derive(Deserialize)]
pub(super) struct TiledChunk {
    pub(super) x: i32,
    pub(super) y: i32,
    pub(super) width: u32,
    pub(super) height: u32,
    pub(super) data: TileData,
}

pub(super) enum TileData {
    Ids(Vec<u32>),
    Base64(String),
}

/// What an object leaves out comes from its template.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct TiledObject {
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
    pub(super) point: bool,
    pub(super) text: Option<IgnoredAny>,
    pub(super) polygon: Option<Vec<TiledPoint>>,
    pub(super) polyline: Option<Vec<TiledPoint>>,
    pub(super) properties: SavedProperties,
}

#[derive(Default, Deserialize)]
pub(super) struct TiledPoint {
    pub(super) x: f64,
    pub(super) y: f64,
}

#[derive(Deserialize)]
pub(super) struct TiledTemplate {
    pub(super) tileset: Option<TiledTileset>,
    pub(super) object: TiledObject,
}

impl<'de> Deserialize<'de> for TileData {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct IdsOrText;
        impl<'de> Visitor<'de> for IdsOrText {
            type Value = TileData;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("a list of tile ids, or base64")
            }

            fn visit_str<E: de::Error>(self, text: &str) -> Result<TileData, E> {
                Ok(TileData::Base64(text.into()))
            }

            fn visit_seq<A: SeqAccess<'de>>(self, list: A) -> Result<TileData, A::Error> {
                Vec::deserialize(de::value::SeqAccessDeserializer::new(list)).map(TileData::Ids)
            }
        }
        deserializer.deserialize_any(IdsOrText)
    }
}

/// A tileset's tiles: a list, or before Tiled 1.2 a table by id.
fn tiles<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<TiledTile>, D::Error> {
    struct ListOrTable;
    impl<'de> Visitor<'de> for ListOrTable {
        type Value = Vec<TiledTile>;

        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str("a list of tiles")
        }

        fn visit_seq<A: SeqAccess<'de>>(self, list: A) -> Result<Self::Value, A::Error> {
            Vec::deserialize(de::value::SeqAccessDeserializer::new(list))
        }

        fn visit_map<A: MapAccess<'de>>(self, table: A) -> Result<Self::Value, A::Error> {
            let by_id = BTreeMap::<u32, TiledTile>::deserialize(
                de::value::MapAccessDeserializer::new(table),
            )?;
            Ok(by_id.into_iter().map(|(id, tile)| TiledTile { id, ..tile }).collect())
        }
    }
    deserializer.deserialize_any(ListOrTable)
}
