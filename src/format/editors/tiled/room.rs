//! One map becomes a room, with all that its tiles and objects inherit filled in.

use std::sync::Arc;

use super::assets::{Assets, ObjectTemplate};
use super::outline::Instance;
use super::parse::parse;
use super::raw::{MAX_DEPTH, TileData, TiledChunk, TiledLayer, TiledObject, class_of, too_deep};
use super::tileset::{TilesetList, is_blank};
use super::{data, xml};
use crate::error::Error;
use crate::format::editors::files::MapFile;
use crate::format::editors::geometry::{MapPoint, MapRect, first_middle};
use crate::format::editors::map::{LayerInfo, MapObject, MapRoom, MapThing, TileChunk, TileLayer};

/// The room of the map in `file`, and the size of its cells in pixels.
pub(super) fn read(file: &MapFile, assets: &mut Assets) -> Result<(MapRoom, MapPoint), Error> {
    let map = parse(file, assets.files, "map", xml::map)?;
    if let Some(other) = map.orientation.filter(|orientation| orientation != "orthogonal") {
        let message = format!("the map is {other}, and only orthogonal maps can be read");
        return Err(Error::new(message));
    }
    if map.tilewidth == 0 || map.tileheight == 0 {
        return Err(Error::new("the map's tiles have no width or no height"));
    }
    let room = MapRoom {
        file: file.path.clone(),
        area: MapRect::new((0, 0), map.width.into(), map.height.into()),
        is_infinite: map.infinite,
        ..MapRoom::default()
    };
    if !room.is_infinite {
        assets.files.check_area(&room.area)?;
    }
    let tilesets = assets.tileset_list(file, map.tilesets)?;
    let cell = (map.tilewidth.into(), map.tileheight.into());
    let mut loader = RoomLoader { file, assets, tilesets, cell, room };
    for layer in map.layers {
        loader.add_layer(layer, &LayerInfo::default(), (0.0, 0.0), 0)?;
    }
    let mut room = loader.room;
    if room.is_infinite {
        room.area = drawn_area(&room);
    }
    Ok((room, cell))
}

struct RoomLoader<'a, 'files> {
    file: &'a MapFile,
    assets: &'a mut Assets<'files>,
    tilesets: TilesetList,
    /// A cell's size in pixels.
    cell: MapPoint,
    room: MapRoom,
}

impl RoomLoader<'_, '_> {
    /// Adds a layer that lies in `group`, `depth` groups deep, which shift it by `offset` pixels.
    fn add_layer(
        &mut self,
        mut raw: TiledLayer,
        group: &LayerInfo,
        offset: MapPoint,
        depth: usize,
    ) -> Result<(), Error> {
        if depth > MAX_DEPTH {
            return Err(Error::new(too_deep("groups")));
        }
        let layer = Arc::new(self.layer_info(&mut raw, group)?);
        let offset = (offset.0 + raw.offsetx, offset.1 + raw.offsety);
        let cell = self.cell;
        let to_cells = |(x, y): MapPoint| ((x + offset.0) / cell.0, (y + offset.1) / cell.1);
        let in_layer =
            |error: Error| Error::new(format!("layer `{}`: {}", layer.name, error.message()));
        if raw.r#type == "tilelayer" || raw.data.is_some() || !raw.chunks.is_empty() {
            let tiles =
                self.tile_layer(&mut raw, &layer, to_cells((0.0, 0.0))).map_err(in_layer)?;
            self.room.tile_layers.push(tiles);
        }
        for own in raw.objects {
            let template = match &own.template {
                Some(path) => Some(self.assets.template(&self.file.beside(path))?),
                None => None,
            };
            let object =
                self.object(own, template.as_deref(), &layer, to_cells).map_err(in_layer)?;
            self.assets.files.count_thing(object.own_bytes()).map_err(in_layer)?;
            self.room.objects.push(object);
        }
        for inner in raw.layers {
            self.add_layer(inner, &layer, offset, depth + 1)?;
        }
        Ok(())
    }

    fn layer_info(&mut self, raw: &mut TiledLayer, group: &LayerInfo) -> Result<LayerInfo, Error> {
        let Assets { files, classes, .. } = &mut *self.assets;
        let names = [&raw.name, &raw.class].into_iter().chain(&group.names);
        let names: Vec<String> = names.filter(|name| !name.is_empty()).cloned().collect();
        files.count_copy(names.iter().map(|name| size_of::<String>() + name.len()).sum())?;
        let mut properties = vec![classes.resolve(std::mem::take(&mut raw.properties), files)?];
        properties.extend(classes.defaults("layer", &raw.class, files)?);
        properties.extend_from_slice(&group.properties);
        let is_hidden = group.is_hidden || raw.visible == Some(false);
        Ok(LayerInfo { name: raw.name.clone(), names, is_hidden, properties })
    }

    /// `corner` is where the layer's origin lies on the map, in cells.
    fn tile_layer(
        &mut self,
        raw: &mut TiledLayer,
        layer: &Arc<LayerInfo>,
        corner: MapPoint,
    ) -> Result<TileLayer, Error> {
        let Assets { files, classes, .. } = &mut *self.assets;
        let mut chunks = Vec::new();
        for TiledChunk { x, y, width, height, data } in saved_chunks(raw, &self.room)? {
            let count = files.reserve_tiles(u64::from(width) * u64::from(height))?;
            let compression = raw.compression.as_deref().unwrap_or_default();
            let mut tiles = data::decode(data, compression, count).map_err(Error::new)?;
            for gid in &mut tiles {
                *gid = if is_blank(*gid) { 0 } else { *gid };
            }
            let corner = (corner.0 + f64::from(x), corner.1 + f64::from(y));
            chunks.push(TileChunk { corner, scale: 1.0, width: width as usize, tiles });
        }
        let off_grid = |coordinate: f64| coordinate - first_middle(coordinate) as f64;
        let shift = (off_grid(corner.0), off_grid(corner.1));
        TileLayer::new(chunks, |gid| {
            let tile = self.tilesets.tile(gid)?;
            let thing = MapThing {
                layer: layer.clone(),
                sprite: tile.in_layer(self.cell, shift).map(Box::new),
                ..tile.thing(classes.defaults("tile", tile.class(), files)?)
            };
            files.count_thing(thing.own_bytes())?;
            Ok(thing)
        })
    }

    /// `to_cells` takes a point of the layer, in pixels, to the map.
    fn object(
        &mut self,
        mut own: TiledObject,
        template: Option<&ObjectTemplate>,
        layer: &Arc<LayerInfo>,
        to_cells: impl Fn(MapPoint) -> MapPoint,
    ) -> Result<MapObject, Error> {
        let Assets { files, classes, .. } = &mut *self.assets;
        let mut properties = vec![classes.resolve(std::mem::take(&mut own.properties), files)?];
        properties.extend(template.map(|template| template.properties.clone()));

        let base = template.map_or(&own, |template| &template.object);
        let instance = Instance { own: &own, base };
        let (gid, tilesets) = match (own.gid, template) {
            (None, Some(template)) => (base.gid, &template.tilesets),
            _ => (own.gid, &self.tilesets),
        };
        let tile = gid.filter(|&gid| !is_blank(gid)).map(|gid| tilesets.tile(gid)).transpose()?;
        let mut class = class_of([&own.r#type, &own.class, &base.r#type, &base.class]);
        if let Some(tile) = tile.filter(|_| class.is_empty()) {
            class.clone_from(tile.class());
        }
        // As in Tiled's `Object::resolvedProperty`, the class ranks below template and tile.
        let defaults = classes.defaults("object", &class, files)?;
        let inherited = match tile {
            Some(tile) => tile.thing(defaults),
            None => MapThing { properties: Vec::from_iter(defaults), ..MapThing::default() },
        };
        properties.extend(inherited.properties);

        let sprite = tile.map(|tile| tile.as_object(instance, &to_cells));
        let outline = match &sprite {
            Some(sprite) => sprite.picture(),
            None => instance.outline(&to_cells),
        };
        let thing = MapThing {
            layer: layer.clone(),
            class,
            name: own.name.as_ref().or(base.name.as_ref()).cloned().unwrap_or_default(),
            is_hidden: own.visible.or(base.visible) == Some(false),
            properties,
            sprite: sprite.filter(|sprite| !sprite.collision.is_empty()).map(Box::new),
            ..inherited
        };
        let anchor = outline.middle();
        let (id, label) = match own.id {
            0 => (String::new(), format!("object at {},{}", anchor.0, anchor.1)),
            id => (id.to_string(), format!("object {id}")),
        };
        Ok(MapObject { id, label, thing, outline, anchor })
    }
}

/// Takes a layer's data as chunks. A finite map saves one rectangle.
fn saved_chunks(raw: &mut TiledLayer, room: &MapRoom) -> Result<Vec<TiledChunk>, Error> {
    let mut chunks = std::mem::take(&mut raw.chunks);
    let is_bare = |data: &TileData| match data {
        TileData::Ids(ids) => ids.is_empty(),
        TileData::Base64(text) => text.trim().is_empty(),
    };
    match raw.data.take() {
        Some(data) if room.is_infinite && is_bare(&data) => {}
        Some(data) => {
            let width = raw.width.unwrap_or(room.area.width() as u32);
            let height = raw.height.unwrap_or(room.area.height() as u32);
            chunks.push(TiledChunk { x: raw.x as i32, y: raw.y as i32, width, height, data });
        }
        None if chunks.is_empty() && !room.is_infinite => return Err(Error::new("it has no data")),
        None => {}
    }
    Ok(chunks)
}

/// The least area that holds every tile and object.
fn drawn_area(room: &MapRoom) -> MapRect {
    let mut area = MapRect::default();
    for object in &room.objects {
        area = area.around(object.outline.bounds());
    }
    let chunks = room.tile_layers.iter().flat_map(|layer| &layer.chunks);
    for chunk in chunks.filter(|chunk| chunk.width > 0) {
        let corner = (first_middle(chunk.corner.0), first_middle(chunk.corner.1));
        for (y, row) in (0..).zip(chunk.tiles.chunks(chunk.width)) {
            let first = row.iter().position(|&tile| tile != 0);
            let last = row.iter().rposition(|&tile| tile != 0);
            if let (Some(first), Some(last)) = (first, last) {
                let tiles = MapRect { x: first as i64..last as i64 + 1, y: y..y + 1 };
                area = area.around(tiles.shifted(corner));
            }
        }
    }
    area
}
