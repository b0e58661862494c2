//! One layer of a level: IntGrid values, tiles or entities. What auto-layers draw is only a look.

use std::sync::Arc;

use serde_json::Value as Json;

use super::raw;
use crate::error::Error;
use crate::format::editors::files::MapFiles;
use crate::format::editors::geometry::{MapPoint, ObjectOutline, cell_at};
use crate::format::editors::map::{
    LayerInfo, MapObject, MapRoom, MapThing, PropertyValue, TileChunk, TileLayer,
};

const FLIPS: [&str; 4] = ["", "h", "v", "hv"];

pub(super) struct LayerLoader<'a> {
    pub(super) definitions: &'a raw::Definitions,
    pub(super) files: &'a mut MapFiles,
    /// A cell's size in pixels.
    pub(super) cell: f64,
}

impl LayerLoader<'_> {
    pub(super) fn add(&mut self, mut raw: raw::LdtkLayer, room: &mut MapRoom) -> Result<(), Error> {
        let layer = Arc::new(LayerInfo {
            name: raw.identifier.clone(),
            names: vec![raw.identifier.clone()],
            is_hidden: raw.visible == Some(false),
            properties: Vec::new(),
        });
        match &*raw.kind {
            "IntGrid" => room.tile_layers.push(self.int_grid(&mut raw, &layer)?),
            "Tiles" => room.tile_layers.push(self.tiles(&raw, &layer)?),
            _ => {}
        }
        for entity in std::mem::take(&mut raw.entity_instances) {
            let object =
                self.entity(entity, &raw, &layer, room.name.as_deref().unwrap_or_default());
            self.files.count_thing(object.own_bytes())?;
            room.objects.push(object);
        }
        Ok(())
    }

    fn in_cells(&self, raw: &raw::LdtkLayer, (x, y): MapPoint) -> MapPoint {
        ((x + raw.offset_x) / self.cell, (y + raw.offset_y) / self.cell)
    }

    fn chunk(&self, raw: &raw::LdtkLayer, tiles: Vec<u32>) -> TileChunk {
        let scale = f64::from(raw.grid_size.get()) / self.cell;
        TileChunk {
            corner: self.in_cells(raw, (0.0, 0.0)),
            scale,
            width: raw.width as usize,
            tiles,
        }
    }

    fn int_grid(
        &mut self,
        raw: &mut raw::LdtkLayer,
        layer: &Arc<LayerInfo>,
    ) -> Result<TileLayer, Error> {
        let count = self.files.reserve_tiles(u64::from(raw.width) * u64::from(raw.height))?;
        let values = std::mem::take(&mut raw.int_grid_csv);
        if values.len() != count {
            return Err(Error::new(format!(
                "`intGridCsv` holds {} values, and its size calls for {count}",
                values.len()
            )));
        }
        let definition = self.definitions.layers.iter().find(|definition| {
            match definition.uid.zip(raw.layer_def_uid) {
                Some((uid, wanted)) => uid == wanted,
                None => definition.identifier == raw.identifier,
            }
        });
        TileLayer::new(vec![self.chunk(raw, values)], |number| {
            let mut values =
                (1..).zip(definition.iter().flat_map(|definition| &definition.int_grid_values));
            let value = values
                .find(|(order, value)| value.value.unwrap_or(*order) == number)
                .map(|(_, value)| value);
            let groups =
                definition.iter().flat_map(|definition| &definition.int_grid_values_groups);
            let groups =
                groups.filter(|group| Some(group.uid) == value.and_then(|value| value.group_uid));
            let thing = MapThing {
                layer: layer.clone(),
                name: value.and_then(|value| value.identifier.clone()).unwrap_or_default(),
                tags: groups.filter_map(|group| group.identifier.clone()).collect(),
                tile: Some(number),
                is_int_grid: true,
                ..MapThing::default()
            };
            self.files.count_thing(thing.own_bytes()).map(|()| thing)
        })
    }

    fn tiles(&mut self, raw: &raw::LdtkLayer, layer: &Arc<LayerInfo>) -> Result<TileLayer, Error> {
        let width = i64::from(raw.width);
        let height = i64::from(raw.height);
        let size = i64::from(raw.grid_size.get());
        // Tiles can be stacked in one cell, and each goes to the lowest chunk with room for it.
        let mut chunks: Vec<TileChunk> = Vec::new();
        for tile in &raw.grid_tiles {
            let x = tile.px.0.div_euclid(size);
            let y = tile.px.1.div_euclid(size);
            if !(0..width).contains(&x) || !(0..height).contains(&y) {
                continue;
            }
            let index = (y as u64 * width as u64 + x as u64) as usize;
            let free = chunks.partition_point(|chunk| chunk.tiles[index] != 0);
            if free == chunks.len() {
                let count = self.files.reserve_tiles(width as u64 * height as u64)?;
                chunks.push(self.chunk(raw, vec![0; count]));
            }
            // The id goes above the two bits of the flip, plus 1 because 0 is no tile.
            let code = tile.t.checked_add(1).and_then(|id| id.checked_mul(4));
            chunks[free].tiles[index] =
                code.ok_or_else(|| Error::new("a tile's id is too large"))? + u32::from(tile.f & 3);
        }
        let tileset =
            self.definitions.tilesets.iter().find(|tileset| Some(tileset.uid) == raw.tileset_uid);
        TileLayer::new(chunks, |code| {
            let id = code / 4 - 1;
            let tags = tileset
                .iter()
                .flat_map(|tileset| &tileset.enum_tags)
                .filter(|tag| tag.tile_ids.contains(&id));
            let data = tileset
                .iter()
                .flat_map(|tileset| &tileset.custom_data)
                .filter(|data| data.tile_id == id);
            let data_bytes: usize =
                data.clone().map(|data| size_of::<PropertyValue>() + data.data.len()).sum();
            let data =
                data.map(|data| ("data".into(), vec![PropertyValue::Text(data.data.clone())]));
            let thing = MapThing {
                layer: layer.clone(),
                tags: tags.map(|tag| tag.enum_value_id.clone()).collect(),
                tileset: tileset.map(|tileset| tileset.identifier.clone()).unwrap_or_default(),
                tile: Some(id),
                flip: FLIPS[code as usize % 4],
                properties: vec![Arc::new(data.collect())],
                ..MapThing::default()
            };
            self.files.count_thing(thing.own_bytes() + data_bytes).map(|()| thing)
        })
    }

    fn entity(
        &self,
        entity: raw::LdtkEntity,
        raw: &raw::LdtkLayer,
        layer: &Arc<LayerInfo>,
        level: &str,
    ) -> MapObject {
        let raw::LdtkEntity { px, pivot, width, height, .. } = entity;
        let left = px.0 - pivot.0 * width;
        let top = px.1 - pivot.1 * height;
        let outline = ObjectOutline::Box(
            self.in_cells(raw, (left, top)),
            self.in_cells(raw, (left + width, top + height)),
        );
        let size = f64::from(raw.grid_size.get());
        let own =
            entity.grid.map(|(x, y)| self.in_cells(raw, ((x + 0.5) * size, (y + 0.5) * size)));
        let own = own.map(|(x, y)| (cell_at(x), cell_at(y)));
        // On a grid other than the cells', `__grid` can name a cell that the entity does not touch.
        let anchor =
            own.filter(|&cell| outline.bounds().contains(cell)).unwrap_or_else(|| outline.middle());
        let fields = entity.field_instances.into_iter().map(|field| match &field.value {
            Json::Array(list) => (field.identifier, list.iter().filter_map(value).collect()),
            single => (field.identifier, value(single).into_iter().collect()),
        });
        let label = format!("{} at {level}:{},{}", entity.identifier, anchor.0, anchor.1);
        let properties = vec![Arc::new(fields.collect())];
        let thing = MapThing {
            layer: layer.clone(),
            class: entity.identifier,
            tags: entity.tags,
            properties,
            ..MapThing::default()
        };
        MapObject { id: entity.iid, label, thing, outline, anchor }
    }
}

/// A reference to an entity, a point as `X,Y`, or a plain value.
fn value(json: &Json) -> Option<PropertyValue> {
    match (json["entityIid"].as_str(), json["cx"].as_i64().zip(json["cy"].as_i64())) {
        (Some(iid), _) => Some(PropertyValue::Reference(iid.into())),
        (_, Some((x, y))) => Some(PropertyValue::Text(format!("{x},{y}"))),
        _ => PropertyValue::from_json(json),
    }
}
