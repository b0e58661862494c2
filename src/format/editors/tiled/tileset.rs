//! Tilesets, and where Tiled draws their tiles. The geometry follows Tiled's `CellRenderer`.

use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use super::outline::Instance;
use super::project::Classes;
use super::raw::{TiledTile, TiledTileset, class_of};
use crate::error::Error;
use crate::format::editors::files::MapFiles;
use crate::format::editors::geometry::{Affine, MapPoint, ObjectOutline};
use crate::format::editors::map::{MapThing, PropertyList, TileSprite};

/// The top four bits of a global id flip or turn its tile.
const FLIP_BITS: u32 = 0xf000_0000;
/// By the top three bits. The fourth serves only hexagonal maps.
const FLIPS: [&str; 8] = ["", "d", "v", "vd", "h", "hd", "hv", "hvd"];

/// Lengths are in pixels.
pub(super) struct Tileset {
    name: String,
    /// How far from its place each tile is drawn.
    offset: MapPoint,
    /// The point of a tile object that its `x` and `y` give, as shares of its size.
    pivot: MapPoint,
    /// Whether tiles in a layer are scaled to the map's cells.
    fits_grid: bool,
    /// Whether a tile that is scaled keeps its proportions.
    keeps_aspect: bool,
    /// Its own, then those of its class.
    properties: Vec<Arc<PropertyList>>,
    tiles: BTreeMap<u32, TileDefinition>,
    /// Stands for each tile that is not listed.
    unlisted: TileDefinition,
}

#[derive(Default)]
struct TileDefinition {
    class: String,
    properties: Arc<PropertyList>,
    size: MapPoint,
    collision: Arc<[ObjectOutline]>,
}

/// The tilesets of a map or a template, by their first global id.
#[derive(Default)]
pub(super) struct TilesetList(pub(super) BTreeMap<u32, Rc<Tileset>>);

/// The tile that a global id stands for.
#[derive(Clone, Copy)]
pub(super) struct FlippedTile<'a> {
    tileset: &'a Tileset,
    definition: &'a TileDefinition,
    id: u32,
    flip: &'static str,
}

impl Tileset {
    pub(super) fn new(
        mut raw: TiledTileset,
        classes: &mut Classes,
        files: &mut MapFiles,
    ) -> Result<Self, Error> {
        let size = (raw.tilewidth, raw.tileheight);
        let mut listed: BTreeMap<u32, TiledTile> =
            raw.tiles.drain(..).map(|tile| (tile.id, tile)).collect();
        for (id, properties) in raw.tileproperties {
            listed.entry(id).or_default().properties = properties;
        }
        let mut tiles = BTreeMap::new();
        for (id, tile) in listed {
            let mut collision = Vec::new();
            for own in tile.objectgroup.iter().flat_map(|group| &group.objects) {
                let outline = Instance { own, base: own }.outline(|point| point);
                files.count_copy(size_of_val(outline.points()))?;
                collision.push(outline);
            }
            let definition = TileDefinition {
                class: class_of([&tile.r#type, &tile.class]),
                size: (
                    tile.width.or(tile.imagewidth).unwrap_or(size.0),
                    tile.height.or(tile.imageheight).unwrap_or(size.1),
                ),
                properties: classes.resolve(tile.properties, files)?,
                collision: collision.into(),
            };
            tiles.insert(id, definition);
        }
        let mut properties = vec![classes.resolve(raw.properties, files)?];
        properties.extend(classes.defaults("tileset", &raw.class, files)?);
        Ok(Self {
            name: raw.name,
            offset: (raw.tileoffset.x, raw.tileoffset.y),
            pivot: pivot(&raw.objectalignment),
            fits_grid: raw.tilerendersize == "grid",
            keeps_aspect: raw.fillmode == "preserve-aspect-fit",
            properties,
            tiles,
            unlisted: TileDefinition { size, ..TileDefinition::default() },
        })
    }
}

fn pivot(alignment: &str) -> MapPoint {
    match alignment {
        "topleft" => (0.0, 0.0),
        "top" => (0.5, 0.0),
        "topright" => (1.0, 0.0),
        "left" => (0.0, 0.5),
        "center" => (0.5, 0.5),
        "right" => (1.0, 0.5),
        "bottom" => (0.5, 1.0),
        "bottomright" => (1.0, 1.0),
        _ => (0.0, 1.0),
    }
}

/// Whether a global id stands for no tile. An empty cell can have flip bits too.
pub(super) fn is_blank(gid: u32) -> bool {
    gid & !FLIP_BITS == 0
}

impl TilesetList {
    pub(super) fn tile(&self, gid: u32) -> Result<FlippedTile<'_>, Error> {
        let bare = gid & !FLIP_BITS;
        let Some((first, tileset)) = self.0.range(..=bare).next_back() else {
            return Err(Error::new(format!("the tile id {bare} belongs to no tileset")));
        };
        let id = bare - first;
        let definition = tileset.tiles.get(&id).unwrap_or(&tileset.unlisted);
        Ok(FlippedTile { tileset, definition, id, flip: FLIPS[gid as usize >> 29] })
    }
}

impl<'a> FlippedTile<'a> {
    pub(super) fn class(self) -> &'a String {
        &self.definition.class
    }

    /// It in no layer yet. The `defaults` of its class rank between its own properties and its
    /// tileset's.
    pub(super) fn thing(self, defaults: Option<Arc<PropertyList>>) -> MapThing {
        let mut properties = vec![self.definition.properties.clone()];
        properties.extend(defaults);
        properties.extend_from_slice(&self.tileset.properties);
        MapThing {
            class: self.class().clone(),
            tileset: self.tileset.name.clone(),
            tile: Some(self.id),
            flip: self.flip,
            properties,
            ..MapThing::default()
        }
    }

    /// Its picture in a layer whose cells have the size `cell`, unless it just fills its cell and
    /// has no collision shapes. The layer's tiles lie `shift` cells off the map's grid.
    pub(super) fn in_layer(self, cell: MapPoint, shift: MapPoint) -> Option<TileSprite> {
        let size = if self.tileset.fits_grid { cell } else { or_else(self.definition.size, cell) };
        let is_plain = size == cell && self.tileset.offset == (0.0, 0.0);
        if is_plain && self.definition.collision.is_empty() {
            return None;
        }
        // It stands on the bottom left corner of its cell.
        let to_cells =
            |(x, y): MapPoint| (shift.0 + x / cell.0, shift.1 + 1.0 + (y - size.1) / cell.1);
        Some(self.sprite(size, to_cells))
    }

    /// Its picture as the tile of an object, in a layer that `to_cells` takes to the map.
    pub(super) fn as_object(
        self,
        object: Instance,
        to_cells: impl Fn(MapPoint) -> MapPoint,
    ) -> TileSprite {
        let size = or_else(object.size(), self.definition.size);
        let pivot = self.tileset.pivot;
        let to_layer = object.to_layer();
        self.sprite(size, |(x, y)| to_cells(to_layer((x - pivot.0 * size.0, y - pivot.1 * size.1))))
    }

    /// Its picture, drawn into a box of this `size`. `to_cells` takes points that are counted from
    /// the top left corner of the box.
    fn sprite(self, size: MapPoint, to_cells: impl Fn(MapPoint) -> MapPoint) -> TileSprite {
        let own_size = or_else(or_else(self.definition.size, size), (1.0, 1.0));
        let mut scale = (size.0 / own_size.0, size.1 / own_size.1);
        if self.tileset.keeps_aspect {
            scale = (scale.0.min(scale.1), scale.0.min(scale.1));
        }
        let is_transposed = self.flip.contains('d');
        // A picture that is transposed keeps its bottom left corner.
        let correction = if is_transposed { (size.1 - size.0) / 2.0 } else { 0.0 };
        let offset = self.tileset.offset;
        let center_x = size.0 / 2.0 + offset.0 * scale.0 + correction;
        let center_y = size.1 / 2.0 + offset.1 * scale.1 + correction;
        let sign = |letter: char| if self.flip.contains(letter) { -1.0 } else { 1.0 };
        let place = |(x, y): MapPoint| {
            let from_center = ((x - own_size.0 / 2.0) * scale.0, (y - own_size.1 / 2.0) * scale.1);
            let (x, y) = if is_transposed { (from_center.1, from_center.0) } else { from_center };
            to_cells((center_x + x * sign('h'), center_y + y * sign('v')))
        };
        let collision = self.definition.collision.clone();
        TileSprite { size: own_size, collision, to_cells: Affine::of(place) }
    }
}

/// `size`, with each length that is 0 taken from `other`.
fn or_else(size: MapPoint, other: MapPoint) -> MapPoint {
    let length = |given: f64, other: f64| if given == 0.0 { other } else { given };
    (length(size.0, other.0), length(size.1, other.1))
}
