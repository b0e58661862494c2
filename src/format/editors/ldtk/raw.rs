//! The parts of LDtk's JSON that bear on play.

use serde::Deserialize;
use serde_json::Value as Json;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct LdtkProject {
    pub(super) default_grid_size: Option<u32>,
    #[serde(default)]
    pub(super) defs: Definitions,
    pub(super) world_layout: Option<String>,
    #[serde(default)]
    pub(super) levels: Vec<LdtkLevel>,
    #[serde(default)]
    pub(super) worlds: Vec<LdtkWorld>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct LdtkWorld {
    pub(super) world_layout: Option<String>,
    pub(super) levels: Vec<LdtkLevel>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Definitions {
    pub(super) layers: Vec<LayerDefinition>,
    pub(super) tilesets: Vec<LdtkTileset>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct LayerDefinition {
    pub(super) uid: Option<i64>,
    pub(super) identifier: String,
    pub(super) int_grid_values: Vec<IntGridValue>,
    pub(super) int_grid_values_groups: Vec<IntGridGroup>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct IntGridValue {
    /// Old projects number the values by their order.
    pub(super) value: Option<u32>,
    pub(super) identifier: Option<String>,
    pub(super) group_uid: Option<i64>,
}

#[derive(Deserialize)]
pub(super) struct IntGridGroup {
    pub(super) uid: i64,
    pub(super) identifier: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct LdtkTileset {
    pub(super) uid: i64,
    pub(super) identifier: String,
    pub(super) enum_tags: Vec<EnumTag>,
    pub(super) custom_data: Vec<CustomData>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct EnumTag {
    pub(super) enum_value_id: String,
    pub(super) tile_ids: Vec<u32>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct CustomData {
    pub(super) tile_id: u32,
    pub(super) data: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct LdtkLevel {
    pub(super) identifier: String,
    pub(super) px_wid: u32,
    pub(super) px_hei: u32,
    #[serde(default)]
    pub(super) world_x: i32,
    #[serde(default)]
    pub(super) world_y: i32,
    #[serde(default)]
    pub(super) world_depth: i32,
    pub(super) external_rel_path: Option<String>,
    pub(super) layer_instances: Option<Vec<LdtkLayer>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct LdtkLayer {
    #[serde(rename = "__identifier")]
    pub(super) identifier: String,
    #[serde(rename = "__type")]
    pub(super) kind: String,
    #[serde(rename = "__cWid")]
    pub(super) width: u32,
    #[serde(rename = "__cHei")]
    pub(super) height: u32,
    #[serde(rename = "__gridSize")]
    pub(super) grid_size: std::num::NonZeroU32,
    #[serde(rename = "__pxTotalOffsetX", default)]
    pub(super) offset_x: f64,
    #[serde(rename = "__pxTotalOffsetY", default)]
    pub(super) offset_y: f64,
    #[serde(rename = "__tilesetDefUid")]
    pub(super) tileset_uid: Option<i64>,
    pub(super) layer_def_uid: Option<i64>,
    pub(super) visible: Option<bool>,
    #[serde(default)]
    pub(super) int_grid_csv: Vec<u32>,
    #[serde(default)]
    pub(super) grid_tiles: Vec<LdtkTile>,
    #[serde(default)]
    pub(super) entity_instances: Vec<LdtkEntity>,
}

#[derive(Deserialize)]
pub(super) struct LdtkTile {
    pub(super) px: (i64, i64),
    pub(super) t: u32,
    /// Bit 0 flips it across, and bit 1 upside down.
    #[serde(default)]
    pub(super) f: u8,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct LdtkEntity {
    #[serde(rename = "__identifier")]
    pub(super) identifier: String,
    #[serde(rename = "__grid")]
    pub(super) grid: Option<(f64, f64)>,
    #[serde(rename = "__pivot", default)]
    pub(super) pivot: (f64, f64),
    #[serde(rename = "__tags", default)]
    pub(super) tags: Vec<String>,
    #[serde(default)]
    pub(super) iid: String,
    pub(super) px: (f64, f64),
    #[serde(default)]
    pub(super) width: f64,
    #[serde(default)]
    pub(super) height: f64,
    #[serde(default)]
    pub(super) field_instances: Vec<LdtkField>,
}

#[derive(Deserialize)]
pub(super) struct LdtkField {
    #[serde(rename = "__identifier")]
    pub(super) identifier: String,
    #[serde(rename = "__value", default)]
    pub(super) value: Json,
}
