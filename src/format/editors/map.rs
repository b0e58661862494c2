//! What an editor's files hold, whichever editor saved them. Lengths are in cells.
//!
//! A *room* is one Tiled map or one LDtk level. A *thing* is a kind of tile in one layer, or an
//! object, as far as a mapping can tell it from others.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::Arc;

use super::geometry::{
    Affine, MapCell, MapPoint, MapRect, ObjectOutline, cell_at, first_middle, middles,
};
use crate::error::Error;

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

pub(super) struct TileLayer {
    pub(super) kinds: Vec<TileKind>,
    pub(super) chunks: Vec<TileChunk>,
}

/// All the tiles of one layer that are alike.
pub(super) struct TileKind {
    pub(super) thing: MapThing,
    pub(super) count: usize,
    /// The cell of the first of them.
    pub(super) first: MapCell,
}

/// A rectangle of tiles.
pub(super) struct TileChunk {
    pub(super) corner: MapPoint,
    /// How many cells wide a tile is.
    pub(super) scale: f64,
    pub(super) width: usize,
    /// In reading order: 0 for no tile, or else 1 more than an index of the layer's kinds.
    pub(super) tiles: Vec<u32>,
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

#[derive(Clone, Default)]
pub(super) struct LayerInfo {
    pub(super) name: String,
    /// Its name and class, and those of the groups around it.
    pub(super) names: Vec<String>,
    pub(super) is_hidden: bool,
    pub(super) properties: Vec<Arc<PropertyList>>,
}

/// All that a mapping can ask of a tile or an object.
#[derive(Clone, Default)]
pub(super) struct MapThing {
    pub(super) layer: Arc<LayerInfo>,
    pub(super) class: String,
    pub(super) name: String,
    pub(super) tags: Vec<String>,
    pub(super) tileset: String,
    /// Its id in its tileset, or its IntGrid value.
    pub(super) tile: Option<u32>,
    pub(super) is_int_grid: bool,
    /// Some of the letters `h`, `v` and `d`.
    pub(super) flip: &'static str,
    pub(super) is_hidden: bool,
    /// Its own first, then those that it inherits.
    pub(super) properties: Vec<Arc<PropertyList>>,
    /// Set if its tile has collision shapes, or lies in a layer and is not drawn on just its cell.
    pub(super) sprite: Option<Box<TileSprite>>,
}

/// A tile's picture, as the editor draws it.
#[derive(Clone)]
pub(super) struct TileSprite {
    /// In the tile's own pixels, as are the collision shapes.
    pub(super) size: MapPoint,
    pub(super) collision: Arc<[ObjectOutline]>,
    /// From those pixels to cells: the room's for an object. For a tile in a layer, its own cell
    /// is 0,0.
    pub(super) to_cells: Affine,
}

/// Names with their values: none if unset, several for a list.
pub(super) type PropertyList = Vec<(String, Vec<PropertyValue>)>;

#[derive(Clone)]
pub(super) enum PropertyValue {
    Text(String),
    /// An object's id.
    Reference(String),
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

impl TileLayer {
    /// Renumbers the editor's own ids in `chunks`, of which 0 is no tile, and asks what each is.
    pub(super) fn new(
        mut chunks: Vec<TileChunk>,
        mut thing_of: impl FnMut(u32) -> Result<MapThing, Error>,
    ) -> Result<Self, Error> {
        let mut numbers = foldhash::HashMap::<u32, u32>::default();
        let mut kinds: Vec<TileKind> = Vec::new();
        for TileChunk { corner, scale, width, tiles } in &mut chunks {
            let first_cell = |from: f64, tiles: usize| first_middle(from + tiles as f64 * *scale);
            let mut index = 0;
            for run in tiles.chunk_by_mut(u32::eq) {
                if run[0] != 0 {
                    let number = *numbers.entry(run[0]).or_insert(kinds.len() as u32 + 1);
                    if number as usize > kinds.len() {
                        let x = first_cell(corner.0, index % *width);
                        let y = first_cell(corner.1, index / *width);
                        kinds.push(TileKind { thing: thing_of(run[0])?, count: 0, first: (x, y) });
                    }
                    kinds[number as usize - 1].count += run.len();
                    run.fill(number);
                }
                index += run.len();
            }
        }
        Ok(Self { kinds, chunks })
    }
}

impl TileChunk {
    fn height(&self) -> usize {
        self.tiles.len().checked_div(self.width).unwrap_or(0)
    }

    /// The cells of `room` whose middles it may hold.
    pub(super) fn area(&self, room: &MapRect) -> MapRect {
        // This is a cell too wide on each side, as rounding is left to `each_tile`.
        let span =
            |from: f64, tiles: usize| middles(from - 1.0, from + 1.0 + tiles as f64 * self.scale);
        MapRect { x: span(self.corner.0, self.width), y: span(self.corner.1, self.height()) }
            .within(room)
    }

    /// Calls `visit` with each cell of `room` that has a tile at its middle, and that tile's kind.
    pub(super) fn each_tile(
        &self,
        room: &MapRect,
        mut visit: impl FnMut(MapCell, usize) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let source = |cell: i64, from: f64, tiles: usize| {
            let index = usize::try_from(cell_at((cell as f64 + 0.5 - from) / self.scale)).ok();
            index.filter(|&index| index < tiles).map(|index| (cell, index))
        };
        let MapRect { x, y } = self.area(room);
        let columns: Vec<(i64, usize)> =
            x.filter_map(|x| source(x, self.corner.0, self.width)).collect();
        for (y, row) in y.filter_map(|y| source(y, self.corner.1, self.height())) {
            for &(x, column) in &columns {
                if let Some(kind) = self.tiles[row * self.width + column].checked_sub(1) {
                    visit((x, y), kind as usize)?;
                }
            }
        }
        Ok(())
    }
}

impl MapObject {
    /// The bytes of names and points that it shares with nothing else.
    pub(super) fn own_bytes(&self) -> usize {
        self.label.len() + self.thing.own_bytes() + size_of_val(self.outline.points())
    }
}

impl TileSprite {
    /// The outline of the whole picture, in cells.
    pub(super) fn picture(&self) -> ObjectOutline {
        ObjectOutline::Box((0.0, 0.0), self.size).transformed(&self.to_cells)
    }

    /// The collision shapes, in cells.
    pub(super) fn collision_outlines(&self) -> Vec<ObjectOutline> {
        self.collision.iter().map(|outline| outline.transformed(&self.to_cells)).collect()
    }
}

impl MapThing {
    /// The bytes of names that it shares with nothing else.
    pub(super) fn own_bytes(&self) -> usize {
        let tags: usize = self.tags.iter().map(|tag| size_of::<String>() + tag.len()).sum();
        self.class.len() + self.name.len() + self.tileset.len() + tags
    }

    pub(super) fn has_collision_shapes(&self) -> bool {
        self.sprite.as_ref().is_some_and(|sprite| !sprite.collision.is_empty())
    }

    /// Every property that it has, those that are overridden included.
    fn all_properties(&self) -> impl Iterator<Item = &(String, Vec<PropertyValue>)> {
        self.properties.iter().chain(&self.layer.properties).flat_map(|list| list.iter())
    }

    /// The values of the property called `name`, in any letter case.
    pub(super) fn property(&self, name: &str) -> &[PropertyValue] {
        let is_named = |other: &str| match name.is_ascii() {
            true => other.eq_ignore_ascii_case(name),
            false => other.to_lowercase() == name.to_lowercase(),
        };
        self.all_properties().find(|(other, _)| is_named(other)).map_or(&[], |(_, values)| values)
    }

    /// The properties that are in force, each once.
    pub(super) fn properties(&self) -> impl Iterator<Item = (&str, &[PropertyValue])> {
        let mut seen = BTreeSet::new();
        let in_force =
            self.all_properties().filter(move |(name, _)| seen.insert(name.to_lowercase()));
        in_force.map(|(name, values)| (name.as_str(), &values[..]))
    }

    /// Each reference that it holds: the property's name and the object's id.
    pub(super) fn references(&self) -> impl Iterator<Item = (&str, &str)> {
        self.properties().flat_map(|(name, values)| {
            values.iter().filter_map(move |value| match value {
                PropertyValue::Reference(id) => Some((name, &**id)),
                PropertyValue::Text(_) => None,
            })
        })
    }

    /// All that it is called: its class, name and tags, and the values of its properties `class`,
    /// `type` and `name`.
    pub(super) fn names(&self) -> impl Iterator<Item = &str> {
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
    pub(super) fn from_json(value: &serde_json::Value) -> Option<Self> {
        let text = match value {
            serde_json::Value::String(text) if !text.is_empty() => text.clone(),
            serde_json::Value::Number(number) if number.is_f64() => number.as_f64()?.to_string(),
            serde_json::Value::Number(_) | serde_json::Value::Bool(_) => value.to_string(),
            _ => return None,
        };
        Some(Self::Text(text))
    }

    /// The text, or the id that a reference holds.
    pub(super) fn as_written(&self) -> &str {
        let (Self::Text(text) | Self::Reference(text)) = self;
        text
    }
}
