//! Loads the maps of the Tiled editor that make one game.
//!
//! The game starts from the map that was opened, or the maps of a world, or the rule file's list
//! of floors. Then every map that a link names is added, until no link leads to a new one.

mod assets;
mod condense;
mod data;
mod outline;
mod parse;
mod project;
mod property;
mod raw;
mod room;
mod tileset;
mod world;
mod xml;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use assets::Assets;
use project::Classes;

use super::files::{MapFile, MapFiles, beside};
use super::geometry::{MapPoint, MapRect, cell_at};
use super::map::{Dialect, EditorMap, MAX_ROOMS, MapRoom, Placement};
use super::mapping::Mapping;
use crate::error::Error;
use crate::input::{FileSystem, Input};

const DIALECT: Dialect = Dialect { room_noun: "map", object_noun: "object", has_global_ids: false };

pub(super) fn load(input: &mut Input, mapping: &Mapping) -> Result<EditorMap, Error> {
    let (mut files, opened) = MapFiles::start(input)?;
    let mut ignored = Vec::new();
    let classes = match &mapping.project {
        Some(path) => Classes::named(path, &opened, &mut files)?,
        // Nobody asked for this project, so a fault in it does not stop the map from being read.
        None => Classes::nearest(&opened, &mut files).unwrap_or_else(|error| {
            ignored.push(format!("the defaults of classes are ignored: {}", error.message()));
            Classes::default()
        }),
    };
    let mut loader = GameLoader {
        opened: &opened,
        mapping,
        assets: Assets::new(&mut files, classes),
        rooms: Vec::new(),
        known: BTreeMap::new(),
        links: Vec::new(),
    };
    let outcome = loader.load_all();
    let mut rooms = loader.rooms;
    outcome.map_err(|error| files.explain(error))?;
    if rooms.len() > 1 {
        name_rooms(&mut rooms, &opened, &files.system);
    }
    let mut map = EditorMap::new(rooms, DIALECT);
    map.warnings.extend(files.version_warning());
    map.ignored = ignored;
    Ok(map)
}

struct GameLoader<'a> {
    opened: &'a MapFile,
    mapping: &'a Mapping,
    assets: Assets<'a>,
    rooms: Vec<MapRoom>,
    /// The index of the room of each file, by its canonical path, or why it cannot be read.
    known: BTreeMap<PathBuf, Result<usize, String>>,
    /// The links that are yet to be followed: a room, and the path that its link gives.
    links: Vec<(usize, String)>,
}

impl GameLoader<'_> {
    fn load_all(&mut self) -> Result<(), Error> {
        if !self.mapping.floors.is_empty() {
            self.load_floors()?;
        } else if world::is_world(self.opened) {
            self.load_world()?;
        } else {
            let (room, _) = room::read(self.opened, &mut self.assets)?;
            self.add(room)?;
        }
        while let Some((from, path)) = self.links.pop() {
            self.follow(from, path)?;
        }
        Ok(())
    }

    /// Loads the map that the room `from` calls `written`, unless it is loaded. A link to a map
    /// that is not there or cannot be read becomes a finding later.
    fn follow(&mut self, from: usize, written: String) -> Result<(), Error> {
        let own = self.rooms[from].file.as_deref();
        let mut path = beside(own, &written);
        // Games often name a map without its extension.
        if let (None, Some(extension)) = (path.extension(), own.and_then(Path::extension)) {
            path.set_extension(extension);
        }
        let path = self.canonical(&path);
        if !self.known.contains_key(&path) && self.assets.files.system.is_file(&path) {
            match self.read_map(&path) {
                Ok((room, _)) => self.add(MapRoom { is_only_linked: true, ..room })?,
                Err(error) => {
                    let cause = format!("`{written}` cannot be read: {}", error.message());
                    self.known.insert(path.clone(), Err(cause));
                }
            }
        }
        if let Some(to) = self.known.get(&path) {
            self.rooms[from].linked_files.insert(written, to.clone());
        }
        Ok(())
    }

    fn canonical(&self, path: &Path) -> PathBuf {
        self.assets.files.system.canonical(path)
    }

    fn load_floors(&mut self) -> Result<(), Error> {
        let paths: Vec<PathBuf> =
            self.mapping.floors.iter().map(|floor| self.opened.beside(floor)).collect();
        let opened = self.opened.path.as_deref().map(|path| self.canonical(path));
        let Some(opened) = paths.iter().position(|path| Some(self.canonical(path)) == opened)
        else {
            return Err(Error::new("this file is none of the `floors` that the rule file lists")
                .with_help("open one of those; their paths count from the file that is opened"));
        };
        for (index, path) in paths.iter().enumerate() {
            let (mut room, _) = match index == opened {
                true => room::read(self.opened, &mut self.assets)?,
                false => self.read_map(path)?,
            };
            room.placement = Some(Placement::of_floor(index));
            self.add(room)?;
        }
        Ok(())
    }

    fn load_world(&mut self) -> Result<(), Error> {
        let mut first_cell = None;
        for member in world::members(self.opened, self.assets.files)? {
            // As in Tiled, the first place that a map is given counts.
            if self.known.contains_key(&self.canonical(&member.path)) {
                continue;
            }
            let (mut room, cell) = self.read_map(&member.path)?;
            let usual = *first_cell.get_or_insert(cell);
            if cell != usual && self.mapping.join != Some(false) {
                let error = Error::new(format!(
                    "`{}` has cells of {} x {} pixels, and the world's first map of {} x {}",
                    member.path.display(),
                    cell.0,
                    cell.1,
                    usual.0,
                    usual.1
                ));
                return Err(error.with_help("keep the maps apart with `join = false` in [reader]"));
            }
            room.placement = Some(placement(&room.area, member.origin, cell));
            self.add(room)?;
        }
        Ok(())
    }

    fn read_map(&mut self, path: &Path) -> Result<(MapRoom, MapPoint), Error> {
        let file = self.assets.files.open("map", path)?;
        room::read(&file, &mut self.assets).map_err(|error| error.in_file(&file.name))
    }

    /// Adds a room, and notes the files that its links name.
    fn add(&mut self, mut room: MapRoom) -> Result<(), Error> {
        if self.rooms.len() == MAX_ROOMS {
            return Err(Error::new(format!(
                "the game has more maps than the limit of {MAX_ROOMS}"
            )));
        }
        if let Some(file) = &room.file
            && self.known.insert(self.canonical(file), Ok(self.rooms.len())).is_some()
        {
            return Err(Error::new(format!("`{}` is listed twice", file.display())));
        }
        if self.mapping.entries().any(|entry| entry.link.is_some()) {
            // References stay within a map, so a mapping can judge each map alone.
            let mut alone = EditorMap::new(vec![room], DIALECT);
            for element in alone.elements() {
                if let Some(path) = self.mapping.linked_map(element) {
                    self.links.push((self.rooms.len(), path));
                }
            }
            room = alone.rooms.remove(0);
        }
        self.rooms.push(room);
        Ok(())
    }
}

/// The place of a map whose `origin` lies at a pixel of the world, and whose cells have this size.
fn placement(area: &MapRect, origin: (i64, i64), cell: MapPoint) -> Placement {
    let pixels = |cells: &std::ops::Range<i64>, from: i64, size: f64| {
        let at = |cells: i64| from + cell_at(cells as f64 * size);
        at(cells.start)..at(cells.end)
    };
    let nearest = |pixel: i64, size: f64| cell_at(pixel as f64 / size + 0.5);
    Placement {
        world: 0,
        floor: 0,
        pixels: MapRect {
            x: pixels(&area.x, origin.0, cell.0),
            y: pixels(&area.y, origin.1, cell.1),
        },
        corner: (nearest(origin.0, cell.0), nearest(origin.1, cell.1)),
    }
}

/// Names each map by its path from the file that was `opened`, and each object by its map too.
fn name_rooms(rooms: &mut [MapRoom], opened: &MapFile, system: &FileSystem) {
    let folder = system.canonical(&opened.beside("."));
    for room in rooms {
        let name = room
            .file
            .as_ref()
            .map_or(opened.name.clone(), |file| relative(&system.canonical(file), &folder));
        for object in &mut room.objects {
            object.label = format!("{} of {name}", object.label);
        }
        room.name = Some(name);
    }
}

/// The path of `file` from `folder`, with forward slashes.
fn relative(file: &Path, folder: &Path) -> String {
    let shared = file.iter().zip(folder).take_while(|(a, b)| a == b).count();
    let up = folder.iter().skip(shared).map(|_| "..".into());
    let down = file.iter().skip(shared).map(|part| part.to_string_lossy());
    up.chain(down).collect::<Vec<_>>().join("/")
}
