//! Loads a map of the Tiled editor, saved as XML or as JSON.

mod condense;
mod data;
mod library;
mod object;
mod raw;
mod xml;

use std::sync::Arc;

use library::{Library, Palette, is_blank};
use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::Value as Json;

use super::census::{Census, TileLists};
use super::files::{File, Files};
use super::map::{Layer, Map, Patch, Room, Sheet, Thing};
use super::shape::{Area, Point, cell_at};
use crate::error::Error;
use crate::input::Input;

/// The newest version of the format that is known.
const NEWEST: (u64, u64) = (1, 12);
/// How deep groups may be nested, and classes in XML.
const DEEPEST: usize = 32;
const TILE_LISTS: TileLists = TileLists { within: &["layers", "chunks"], names: &["data"] };

pub(super) fn load(input: &mut Input) -> Result<Map, Error> {
    let (mut files, file) = Files::start(input)?;
    let map = parse(&file, &mut files.census, "map", xml::map)?;
    if let Some(other) = map.orientation.filter(|orientation| orientation != "orthogonal") {
        return Err(Error::new(format!(
            "the map is {other}, and only orthogonal maps can be read"
        )));
    }
    if map.tilewidth == 0 || map.tileheight == 0 {
        return Err(Error::new("the map's tiles have no width or no height"));
    }
    let area = Area::new((0, 0), map.width.into(), map.height.into());
    if !map.infinite {
        files.check_area(&area)?;
    }
    let mut library = Library::new(files);
    let palette = library.palette(&file, map.tilesets)?;
    let room = Room { area, is_infinite: map.infinite, ..Room::default() };
    let mut loader = Loader {
        file,
        library,
        palette,
        cell: (map.tilewidth.into(), map.tileheight.into()),
        room,
    };
    map.layers
        .into_iter()
        .try_for_each(|layer| loader.add(layer, &Layer::default(), (0.0, 0.0), 0))?;
    let mut room = loader.room;
    if room.is_infinite {
        room.area = drawn_area(&room);
    }
    Ok(Map::new(vec![room], "object"))
}

/// Reads a map, tileset or template, as `what` says, in whichever syntax it has.
fn parse<T: DeserializeOwned>(
    file: &File,
    census: &mut Census,
    what: &str,
    from_xml: fn(xml::Element) -> Result<T, Error>,
) -> Result<T, Error> {
    #[derive(Default, serde::Deserialize)]
    #[serde(default)]
    struct Header {
        version: Json,
        r#type: Json,
        #[serde(rename = "jsonVersion")]
        ldtk_version: Option<IgnoredAny>,
    }
    let wanted = format!("a Tiled {what}");
    let refusal =
        |cause: &str| Error::new(format!("this is not {wanted}: {cause}")).in_file(&file.name);
    match file.text.trim_start().chars().next() {
        Some('<') => {
            return xml::parse(file, census, what, from_xml)
                .map_err(|error| error.in_file(&file.name));
        }
        Some('{') => {
            census.add_json(&file.text, &TILE_LISTS).map_err(|error| error.in_file(&file.name))?
        }
        _ => return Err(refusal("it starts as neither XML nor JSON")),
    }
    // The version comes first: a newer file may hold things that would only confuse.
    let header: Header = file.json(&wanted)?;
    file.check_version("Tiled", header.version.to_string().trim_matches('"'), NEWEST)?;
    match header.r#type.as_str() {
        _ if header.ldtk_version.is_some() => {
            Err(refusal("it is an LDtk project").with_help("use the rule set `ldtk`"))
        }
        Some(other) if other != what => Err(refusal(&format!("its type is `{other}`"))),
        _ => file.json(&wanted),
    }
}

fn too_deep(what: &str) -> String {
    format!("{what} are nested deeper than the limit of {DEEPEST}")
}

/// The first of `names` that is set. Tiled 1.9 writes `class` where other versions write `type`.
fn class_of<const N: usize>(names: [&String; N]) -> String {
    names.into_iter().find(|name| !name.is_empty()).cloned().unwrap_or_default()
}

struct Loader {
    file: File,
    library: Library,
    palette: Palette,
    /// A cell's size in pixels.
    cell: Point,
    room: Room,
}

impl Loader {
    /// Adds a layer that lies in `group`, `depth` groups deep, which shift it by `offset` pixels.
    fn add(
        &mut self,
        mut raw: raw::Layer,
        group: &Layer,
        offset: Point,
        depth: usize,
    ) -> Result<(), Error> {
        if depth > DEEPEST {
            return Err(Error::new(too_deep("groups")));
        }
        let layer = Arc::new(Layer {
            name: raw.name.clone(),
            names: [&raw.name, &raw.class]
                .into_iter()
                .chain(&group.names)
                .filter(|name| !name.is_empty())
                .cloned()
                .collect(),
            is_hidden: group.is_hidden || raw.visible == Some(false),
            properties: [&raw.properties.0].into_iter().chain(&group.properties).cloned().collect(),
        });
        let (offset, cell) = ((offset.0 + raw.offsetx, offset.1 + raw.offsety), self.cell);
        let to_cells = |(x, y): Point| ((x + offset.0) / cell.0, (y + offset.1) / cell.1);
        let in_layer =
            |error: Error| Error::new(format!("layer `{}`: {}", layer.name, error.message()));
        self.library
            .files
            .count_copy(layer.names.iter().map(|name| size_of::<String>() + name.len()).sum())?;
        if raw.r#type == "tilelayer" || raw.data.is_some() || !raw.chunks.is_empty() {
            let sheet = self.sheet(&mut raw, &layer, to_cells((0.0, 0.0))).map_err(in_layer)?;
            self.room.sheets.push(sheet);
        }
        for own in &raw.objects {
            let template = own
                .template
                .as_ref()
                .map(|path| self.library.template(self.file.beside(path)))
                .transpose()?;
            let object = object::read(own, template.as_deref(), &self.palette, &layer, to_cells)
                .map_err(in_layer)?;
            self.library.files.count_thing(object.own_bytes()).map_err(in_layer)?;
            self.room.objects.push(object);
        }
        raw.layers.into_iter().try_for_each(|inner| self.add(inner, &layer, offset, depth + 1))
    }

    fn sheet(
        &mut self,
        raw: &mut raw::Layer,
        layer: &Arc<Layer>,
        corner: Point,
    ) -> Result<Sheet, Error> {
        let mut chunks = std::mem::take(&mut raw.chunks);
        let is_bare = |data: &raw::Data| match data {
            raw::Data::Ids(ids) => ids.is_empty(),
            raw::Data::Base64(text) => text.trim().is_empty(),
        };
        match raw.data.take() {
            Some(data) if self.room.is_infinite && is_bare(&data) => {}
            Some(data) => {
                let width = raw.width.unwrap_or(self.room.area.width() as u32);
                let height = raw.height.unwrap_or(self.room.area.height() as u32);
                chunks.push(raw::Chunk { x: raw.x as i32, y: raw.y as i32, width, height, data });
            }
            None if chunks.is_empty() && !self.room.is_infinite => {
                return Err(Error::new("it has no data"));
            }
            None => {}
        }
        let mut patches = Vec::new();
        for raw::Chunk { x, y, width, height, data } in chunks {
            let count = self.library.files.reserve_tiles(u64::from(width) * u64::from(height))?;
            let mut tiles =
                data::decode(data, raw.compression.as_deref().unwrap_or_default(), count)
                    .map_err(Error::new)?;
            tiles.iter_mut().for_each(|gid| *gid = if is_blank(*gid) { 0 } else { *gid });
            let corner = (corner.0 + f64::from(x), corner.1 + f64::from(y));
            patches.push(Patch { corner, scale: 1.0, width: width as usize, tiles });
        }
        Sheet::new(patches, |gid| {
            let thing = Thing { layer: layer.clone(), ..self.palette.tile(gid)?.0 };
            self.library.files.count_thing(thing.own_bytes()).map(|()| thing)
        })
    }
}

/// The least area that holds every tile and object.
fn drawn_area(room: &Room) -> Area {
    let mut area =
        room.objects.iter().map(|object| object.shape.bounds()).fold(Area::default(), Area::around);
    for patch in room.sheets.iter().flat_map(|sheet| &sheet.patches).filter(|patch| patch.width > 0)
    {
        let corner = (-cell_at(0.5 - patch.corner.0), -cell_at(0.5 - patch.corner.1));
        for (y, row) in (0..).zip(patch.tiles.chunks(patch.width)) {
            if let Some((first, last)) =
                row.iter().position(|&tile| tile != 0).zip(row.iter().rposition(|&tile| tile != 0))
            {
                area = area
                    .around(Area { x: first as i64..last as i64 + 1, y: y..y + 1 }.shifted(corner));
            }
        }
    }
    area
}
