//! Loads a project of the LDtk editor.

mod layer;
mod raw;

use std::num::NonZeroU32;

use serde::de::IgnoredAny;

use super::census::TileLists;
use super::files::{File, Files};
use super::map::{Map, Placement, Room};
use super::shape::{Area, cell_at};
use crate::error::Error;
use crate::input::Input;

/// The newest version of the format that is known.
const NEWEST: (u64, u64) = (1, 5);
const MAX_LEVELS: usize = 10_000;
const PROJECT: &str = "an LDtk project";
const TILE_LISTS: TileLists = TileLists {
    within: &["worlds", "levels", "layerInstances"],
    names: &["intGridCsv", "intGrid", "gridTiles", "autoLayerTiles"],
};

/// `cell_size` is in pixels. Without it, a cell is one of the finest IntGrid layer.
pub(super) fn load(input: &mut Input, cell_size: Option<NonZeroU32>) -> Result<Map, Error> {
    let (mut files, file) = Files::start(input)?;
    check_header(&file)?;
    files.census.add_json(&file.text, &TILE_LISTS)?;
    let mut project: raw::Project = file.json(PROJECT)?;
    let mut worlds = std::mem::take(&mut project.worlds);
    worlds.insert(0, raw::World { world_layout: project.world_layout, levels: project.levels });
    match worlds.iter().map(|world| world.levels.len()).sum() {
        0 => return Err(Error::new("the project has no levels")),
        1..=MAX_LEVELS => {}
        _ => {
            return Err(Error::new(format!(
                "the project has more levels than the limit of {MAX_LEVELS}"
            )));
        }
    }
    for level in worlds.iter_mut().flat_map(|world| &mut world.levels) {
        fetch_layers(level, &file, &mut files)?;
    }
    let cell = cell_size
        .or_else(|| finest_grid(&worlds))
        .or(project.default_grid_size.and_then(NonZeroU32::new));
    let cell = cell.ok_or_else(|| Error::new("the project has no layers and no grid size"))?.get();

    let mut loader = layer::Loader { definitions: &project.defs, files, cell: cell.into() };
    let mut rooms = Vec::new();
    for (index, world) in worlds.into_iter().enumerate() {
        let is_laid_out =
            matches!(world.world_layout.as_deref(), None | Some("Free" | "GridVania"));
        for level in world.levels {
            let area = Area::new(
                (0, 0),
                level.px_wid.div_ceil(cell).into(),
                level.px_hei.div_ceil(cell).into(),
            );
            loader.files.check_area(&area)?;
            let placement = is_laid_out.then(|| placement(&level, index, cell));
            let mut room =
                Room { name: Some(level.identifier.clone()), area, placement, ..Room::default() };
            // The file lists the topmost layer first.
            for layer in level.layer_instances.into_iter().flatten().rev() {
                let place = format!("level `{}`, layer `{}`", level.identifier, layer.identifier);
                loader
                    .add(layer, &mut room)
                    .map_err(|error| Error::new(format!("{place}: {}", error.message())))?;
            }
            rooms.push(room);
        }
    }
    Ok(Map::new(rooms, "entity"))
}

/// The version comes first: a newer file may hold things that would only confuse.
fn check_header(file: &File) -> Result<(), Error> {
    #[derive(serde::Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Header {
        json_version: Option<String>,
        layer_instances: Option<IgnoredAny>,
    }
    if !file.text.trim_start().starts_with('{') {
        return Err(Error::new(format!("this is not {PROJECT}: it does not start as JSON")));
    }
    match file.json(PROJECT)? {
        Header { json_version: Some(version), .. } => file.check_version("LDtk", &version, NEWEST),
        Header { layer_instances: Some(_), .. } => {
            Err(Error::new("this is one level of an LDtk project")
                .with_help("open the project's .ldtk file"))
        }
        Header { .. } => Err(Error::new(format!("this is not {PROJECT}: it has no `jsonVersion`"))),
    }
}

/// Reads the layers of a level that is saved in a file of its own.
fn fetch_layers(level: &mut raw::Level, project: &File, files: &mut Files) -> Result<(), Error> {
    if let (None, Some(path)) = (&level.layer_instances, &level.external_rel_path) {
        let file = files.open("level file", &project.beside(path))?;
        files
            .census
            .add_json(&file.text, &TILE_LISTS)
            .map_err(|error| error.in_file(&file.name))?;
        level.layer_instances = file.json::<raw::Level>("an LDtk level")?.layer_instances;
    }
    match level.layer_instances {
        Some(_) => Ok(()),
        None => Err(Error::new(format!("level `{}` has no `layerInstances`", level.identifier))),
    }
}

fn finest_grid(worlds: &[raw::World]) -> Option<NonZeroU32> {
    let layers = worlds
        .iter()
        .flat_map(|world| &world.levels)
        .flat_map(|level| level.layer_instances.iter().flatten());
    let rank =
        |layer: &raw::Layer| (layer.kind != "IntGrid", layer.kind != "Tiles", layer.grid_size);
    layers.min_by_key(|layer| rank(layer)).map(|layer| layer.grid_size)
}

fn placement(level: &raw::Level, world: usize, cell: u32) -> Placement {
    let nearest = |pixels: i32| cell_at(f64::from(pixels) / f64::from(cell) + 0.5);
    Placement {
        plane: (world, level.world_depth),
        pixels: Area::new(
            (level.world_x.into(), level.world_y.into()),
            level.px_wid.into(),
            level.px_hei.into(),
        ),
        corner: (nearest(level.world_x), nearest(level.world_y)),
    }
}
