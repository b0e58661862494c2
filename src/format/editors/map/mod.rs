//! What an editor's files hold, whichever editor saved them. Lengths are in cells.
//!
//! A *room* is one Tiled map or one LDtk level. A *thing* is a kind of tile in one layer, or an
//! object, as far as a mapping can tell it from others.

mod thing;
mod tile_layer;

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

pub(super) use thing::{LayerInfo, MapThing, PropertyValue};
#[cfg(feature = "tiled")]
pub(super) use thing::{PropertyList, TileSprite};
pub(super) use tile_layer::{TileChunk, TileLayer};

use super::geometry::{MapCell, MapRect, ObjectOutline};

/// The most rooms that are read together.
pub(super) const MAX_ROOMS: usize = 10_000;

/// All the rooms that were read for one input.
pub(super) struct EditorMap {
    pub(super) rooms: Vec<MapRoom>,
    pub(super) dialect: Dialect,
    /// What the loader assumed.
    pub(super) warnings: Vec<String>,
    /// What the loader could not use, though it may bear on the verdict.
    pub(super) ignored: Vec<String>,
    /// Each object's label.
    labels: BTreeMap<ObjectKey, String>,
    /// The names of the objects that refer to each object.
    referrers: BTreeMap<ObjectKey, BTreeSet<String>>,
}

/// An object's id, with its room if ids are unique only within a room.
type ObjectKey = (Option<usize>, String);

/// How the editors differ once their files are loaded.
#[derive(Clone, Copy)]
pub(super) struct Dialect {
    /// "map" or "level".
    pub(super) room_noun: &'static str,
    /// "object" or "entity".
    pub(super) object_noun: &'static str,
    /// Whether an id is unique among all rooms, so that a reference can lead to another room.
    pub(super) has_global_ids: bool,
}

#[derive(Default)]
pub(super) struct MapRoom {
    /// What reports call it. A Tiled map that is read alone needs no name.
    pub(super) name: Option<String>,
    /// The file of a Tiled map.
    pub(super) file: Option<PathBuf>,
    /// The index of each room that the links of a Tiled map name, by the path that they give, or
    /// else why that file cannot be read.
    pub(super) linked_files: BTreeMap<String, Result<usize, String>>,
    /// Whether it was read only because a link names its file.
    pub(super) is_only_linked: bool,
    pub(super) area: MapRect,
    /// Whether it goes on beyond `area`, which then only bounds what is drawn.
    pub(super) is_infinite: bool,
    pub(super) placement: Option<Placement>,
    pub(super) tile_layers: Vec<TileLayer>,
    pub(super) objects: Vec<MapObject>,
}

/// Where a room lies in a world. Only rooms of one world and floor can adjoin.
pub(super) struct Placement {
    pub(super) world: usize,
    /// Higher floors have higher numbers.
    pub(super) floor: i64,
    pub(super) pixels: MapRect,
    /// The cell of the world at which the room's cell 0,0 lies.
    pub(super) corner: MapCell,
}

pub(super) struct MapObject {
    /// What the editor and references call it. Old Tiled maps have none.
    pub(super) id: String,
    /// What people are told. It is unique among all rooms.
    pub(super) label: String,
    pub(super) thing: MapThing,
    pub(super) outline: ObjectOutline,
    /// The one cell that stands for it.
    pub(super) anchor: MapCell,
}

/// A kind of tile or an object, with the place where it was found.
#[derive(Clone, Copy)]
pub(super) struct MapElement<'a> {
    pub(super) map: &'a EditorMap,
    /// An index of the map's rooms.
    pub(super) room: usize,
    pub(super) thing: &'a MapThing,
    pub(super) object: Option<&'a MapObject>,
    /// How often it occurs.
    pub(super) count: usize,
    /// An object's anchor, or the cell of the first such tile.
    pub(super) cell: MapCell,
}

impl EditorMap {
    pub(super) fn new(mut rooms: Vec<MapRoom>, dialect: Dialect) -> Self {
        let mut labels = BTreeMap::new();
        let mut referrers = BTreeMap::<ObjectKey, BTreeSet<String>>::new();
        let mut uses = BTreeMap::<String, usize>::new();
        for (index, room) in rooms.iter_mut().enumerate() {
            for object in &mut room.objects {
                let count = uses.entry(object.label.clone()).or_default();
                *count += 1;
                if *count > 1 {
                    object.label = format!("{} ({count})", object.label);
                }
                labels
                    .entry(dialect.key(index, &object.id))
                    .or_insert_with(|| object.label.clone());
                for (_, id) in object.thing.references() {
                    let names = object.thing.names().chain([dialect.object_noun]);
                    let known = referrers.entry(dialect.key(index, id)).or_default();
                    known.extend(names.map(String::from));
                }
            }
        }
        Self { rooms, dialect, warnings: Vec::new(), ignored: Vec::new(), labels, referrers }
    }

    /// Each kind of tile of a room, layer by layer, and then each of its objects.
    pub(super) fn elements_of(&self, room: usize) -> impl Iterator<Item = MapElement<'_>> {
        let MapRoom { tile_layers, objects, .. } = &self.rooms[room];
        let kinds = tile_layers.iter().flat_map(|layer| &layer.kinds);
        let tiles = kinds.map(|kind| (&kind.thing, None, kind.count, kind.first));
        let objects = objects.iter().map(|object| (&object.thing, Some(object), 1, object.anchor));
        tiles.chain(objects).map(move |(thing, object, count, cell)| MapElement {
            map: self,
            room,
            thing,
            object,
            count,
            cell,
        })
    }

    pub(super) fn elements(&self) -> impl Iterator<Item = MapElement<'_>> {
        (0..self.rooms.len()).flat_map(|room| self.elements_of(room))
    }
}

impl Dialect {
    fn key(self, room: usize, id: &str) -> ObjectKey {
        ((!self.has_global_ids).then_some(room), id.into())
    }
}

impl<'a> MapElement<'a> {
    /// "object 12", or "tile 3 of layer Ground".
    pub(super) fn label(self) -> String {
        if let Some(object) = self.object {
            return object.label.clone();
        }
        format!("tile {} of layer {}", self.thing.tile.unwrap_or_default(), self.thing.layer.name)
    }

    /// One of its values as text. A reference reads as its object's label.
    pub(super) fn text(self, value: &PropertyValue) -> String {
        let dialect = self.map.dialect;
        match value {
            PropertyValue::Text(text) => text.clone(),
            PropertyValue::Reference(id) => {
                match self.map.labels.get(&dialect.key(self.room, id)) {
                    Some(label) => label.clone(),
                    None => format!("missing {} {id}", dialect.object_noun),
                }
            }
        }
    }

    /// The names of the objects that refer to it.
    pub(super) fn referrers(self) -> impl Iterator<Item = &'a str> {
        let key = self.object.map(|object| self.map.dialect.key(self.room, &object.id));
        let names = key.and_then(|key| self.map.referrers.get(&key));
        names.into_iter().flatten().map(String::as_str)
    }
}

impl MapRoom {
    /// All that a mapping may call it: its name, and its file's with and without the extension.
    pub(super) fn names(&self) -> impl Iterator<Item = &str> {
        let parts = self.file.iter().flat_map(|file| [file.file_name(), file.file_stem()]);
        self.name.as_deref().into_iter().chain(parts.filter_map(|part| part?.to_str()))
    }
}

impl Placement {
    /// The place of a room in the rule file's list of floors, which lie one above the other.
    pub(super) fn of_floor(index: usize) -> Self {
        Self { world: usize::MAX, floor: index as i64, pixels: MapRect::default(), corner: (0, 0) }
    }
}

impl MapObject {
    /// The bytes of names and points that it shares with nothing else.
    pub(super) fn own_bytes(&self) -> usize {
        self.label.len() + self.thing.own_bytes() + size_of_val(self.outline.points())
    }
}
