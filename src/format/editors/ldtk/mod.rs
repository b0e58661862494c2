//! Loads a project of the LDtk editor.

mod layer;
mod raw;

use std::num::NonZeroU32;

use layer::LayerLoader;
use raw::{LdtkLayer, LdtkLevel, LdtkProject, LdtkWorld};
use serde::de::IgnoredAny;

use super::files::{FormatVersion, MapFile, MapFiles, parse_version};
use super::geometry::{MapRect, cell_at};
use super::map::{Dialect, EditorMap, MAX_ROOMS, MapRoom, Placement};
use super::mapping::Mapping;
use super::precheck::TileLists;
use crate::error::Error;
use crate::input::Input;

/// The first version that saves IntGrid layers as `intGridCsv`.
const OLDEST: FormatVersion = (0, 8);
/// The newest version of the format that is known.
const NEWEST: FormatVersion = (1, 5);
const PROJECT: &str = "an LDtk project";
const DIALECT: Dialect =
    Dialect { room_noun: "level", object_noun: "entity", has_global_ids: true };
const TILE_LISTS: TileLists = TileLists {
    within: &["worlds", "levels", "layerInstances"],
    names: &["intGridCsv", "intGrid", "gridTiles", "autoLayerTiles"],
};

pub(super) fn load(input: &mut Input, mapping: &Mapping) -> Result<EditorMap, Error> {
    let (mut files, file) = MapFiles::start(input)?;
    let version = version_of(&file)?;
    files.check_version("LDtk", &version, NEWEST)?;
    let mut rooms = match read_rooms(&file, &mut files, mapping.cell_size) {
        Ok(rooms) => rooms,
        // An older project is read if it uses nothing that has changed since.
        Err(_) if parse_version(&version) < OLDEST => {
            let message = format!("this project of LDtk {version:.40} is too old to be read");
            return Err(Error::new(message).with_help("save it with LDtk 0.8 or later"));
        }
        Err(error) => return Err(files.explain(error)),
    };
    stack_floors(&mut rooms, &mapping.floors)?;
    let mut map = EditorMap::new(rooms, DIALECT);
    map.warnings.extend(files.version_warning());
    Ok(map)
}

/// The version is read first, since a file of another age may hold things that would only confuse.
fn version_of(file: &MapFile) -> Result<String, Error> {
    #[derive(serde::Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct LdtkHeader {
        json_version: Option<String>,
        layer_instances: Option<IgnoredAny>,
    }
    if !file.text.trim_start().starts_with('{') {
        return Err(Error::new(format!("this is not {PROJECT}: it does not start as JSON")));
    }
    match file.json(PROJECT)? {
        LdtkHeader { json_version: Some(version), .. } => Ok(version),
        LdtkHeader { layer_instances: Some(_), .. } => {
            Err(Error::new("this is one level of an LDtk project")
                .with_help("open the project's .ldtk file"))
        }
        _ => Err(Error::new(format!("this is not {PROJECT}: it has no `jsonVersion`"))),
    }
}

/// `cell_size` is in pixels. Without it, a cell is one of the finest IntGrid layer.
fn read_rooms(
    file: &MapFile,
    files: &mut MapFiles,
    cell_size: Option<NonZeroU32>,
) -> Result<Vec<MapRoom>, Error> {
    files.precheck.add_json(&file.text, &TILE_LISTS)?;
    let project: LdtkProject = file.json(PROJECT)?;
    let mut worlds = project.worlds;
    worlds.insert(0, LdtkWorld { world_layout: project.world_layout, levels: project.levels });
    match worlds.iter().map(|world| world.levels.len()).sum() {
        0 => return Err(Error::new("the project has no levels")),
        1..=MAX_ROOMS => {}
        _ => {
            let message = format!("the project has more levels than the limit of {MAX_ROOMS}");
            return Err(Error::new(message));
        }
    }
    for level in worlds.iter_mut().flat_map(|world| &mut world.levels) {
        fetch_layers(level, file, files)?;
    }
    let cell = cell_size
        .or_else(|| finest_grid(&worlds))
        .or(project.default_grid_size.and_then(NonZeroU32::new));
    let cell = cell.ok_or_else(|| Error::new("the project has no layers and no grid size"))?.get();

    let mut loader = LayerLoader { definitions: &project.defs, files, cell: cell.into() };
    let mut rooms = Vec::new();
    for (index, world) in worlds.into_iter().enumerate() {
        let is_laid_out =
            matches!(world.world_layout.as_deref(), None | Some("Free" | "GridVania"));
        for level in world.levels {
            let cells = |pixels: u32| i64::from(pixels.div_ceil(cell));
            let mut room = MapRoom {
                name: Some(level.identifier.clone()),
                area: MapRect::new((0, 0), cells(level.px_wid), cells(level.px_hei)),
                placement: is_laid_out.then(|| placement(&level, index, cell)),
                ..MapRoom::default()
            };
            loader.files.check_area(&room.area)?;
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
    Ok(rooms)
}

/// Reads the layers of a level that is saved in a file of its own.
fn fetch_layers(
    level: &mut LdtkLevel,
    project: &MapFile,
    files: &mut MapFiles,
) -> Result<(), Error> {
    if let (None, Some(path)) = (&level.layer_instances, &level.external_rel_path) {
        let file = files.open("level file", &project.beside(path))?;
        let counted = files.precheck.add_json(&file.text, &TILE_LISTS);
        counted.map_err(|error| error.in_file(&file.name))?;
        level.layer_instances = file.json::<LdtkLevel>("an LDtk level")?.layer_instances;
    }
    match level.layer_instances {
        Some(_) => Ok(()),
        None => Err(Error::new(format!("level `{}` has no `layerInstances`", level.identifier))),
    }
}

fn finest_grid(worlds: &[LdtkWorld]) -> Option<NonZeroU32> {
    let levels = worlds.iter().flat_map(|world| &world.levels);
    let layers = levels.flat_map(|level| level.layer_instances.iter().flatten());
    let rank =
        |layer: &LdtkLayer| (layer.kind != "IntGrid", layer.kind != "Tiles", layer.grid_size);
    layers.min_by_key(|layer| rank(layer)).map(|layer| layer.grid_size)
}

fn placement(level: &LdtkLevel, world: usize, cell: u32) -> Placement {
    let nearest = |pixels: i32| cell_at(f64::from(pixels) / f64::from(cell) + 0.5);
    Placement {
        world,
        floor: level.world_depth.into(),
        pixels: MapRect::new(
            (level.world_x.into(), level.world_y.into()),
            level.px_wid.into(),
            level.px_hei.into(),
        ),
        corner: (nearest(level.world_x), nearest(level.world_y)),
    }
}

/// Puts the levels that the rule file lists as floors one above the other.
fn stack_floors(rooms: &mut [MapRoom], floors: &[String]) -> Result<(), Error> {
    for (index, floor) in floors.iter().enumerate() {
        let is_named = |room: &MapRoom| room.names().any(|name| name.eq_ignore_ascii_case(floor));
        let Some(room) = rooms.iter().position(is_named) else {
            return Err(Error::unknown("floor", floor, rooms.iter().flat_map(MapRoom::names)));
        };
        rooms[room].placement = Some(Placement::of_floor(index));
    }
    Ok(())
}
