//! Maps of Tiled and LDtk.
//!
//! Each editor's files load into one neutral [`EditorMap`]. A [`Mapping`], which is the `[reader]`
//! table of a rule file, says what its tiles and objects mean, and `level` makes levels of the two.

// With one editor switched off, parts of the neutral map go unused.
#![cfg_attr(not(all(feature = "tiled", feature = "ldtk")), allow(dead_code))]

mod draft;
mod files;
mod geometry;
#[cfg(feature = "ldtk")]
mod ldtk;
mod level;
pub(crate) mod linked;
mod map;
pub(crate) mod mapping;
mod precheck;
#[cfg(feature = "tiled")]
mod tiled;

use map::EditorMap;
use mapping::Mapping;

use crate::error::Error;
use crate::input::Input;
use crate::ruleset::{FileType, LevelStream, Reader, Registry, RuleSet};

/// A level editor whose files can be read.
struct Editor {
    /// The name of its reader, and of its bundled rule set.
    name: &'static str,
    rule_file: &'static str,
    /// The files that are taken from a folder.
    extensions: &'static [&'static str],
    /// Tilesets and the like are listed too, so that the reader can say what they are.
    file_types: &'static [FileType],
    load: fn(&mut Input, &Mapping) -> Result<EditorMap, Error>,
}

const EDITORS: &[Editor] = &[
    #[cfg(feature = "tiled")]
    Editor {
        name: "tiled",
        rule_file: include_str!("../../../rules/tiled.toml"),
        extensions: &["tmx", "tmj", "json"],
        file_types: &[
            FileType::Extension("tmx"),
            FileType::Extension("tmj"),
            FileType::Extension("xml"),
            FileType::Extension("world"),
            FileType::Extension("tsx"),
            FileType::Extension("tsj"),
            FileType::Extension("tx"),
            FileType::Extension("tj"),
            FileType::Extension("tiled-project"),
            FileType::JsonFields(&["compressionlevel"]),
            FileType::JsonFields(&["height", "infinite"]),
            FileType::JsonFields(&["layers", "orientation"]),
            FileType::JsonFields(&["layers", "tileheight"]),
            FileType::JsonFields(&["tilewidth", "tilesets"]),
        ],
        load: tiled::load,
    },
    #[cfg(feature = "ldtk")]
    Editor {
        name: "ldtk",
        rule_file: include_str!("../../../rules/ldtk.toml"),
        extensions: &["ldtk", "json"],
        file_types: &[
            FileType::Extension("ldtk"),
            FileType::Extension("ldtkl"),
            FileType::JsonFields(&["jsonVersion"]),
        ],
        load: ldtk::load,
    },
];

struct MapReader {
    editor: &'static Editor,
    mapping: Mapping,
}

impl Reader for MapReader {
    fn read(&self, mut input: Input, rules: &RuleSet) -> Result<LevelStream, Error> {
        let map = (self.editor.load)(&mut input, &self.mapping)?;
        Ok(Box::new(level::levels(&map, &self.mapping, &input, rules)?.into_iter()))
    }

    fn extensions(&self) -> &[&str] {
        self.editor.extensions
    }

    fn legend(&self) -> Vec<(String, String)> {
        self.mapping.legend()
    }
}

pub(super) fn register(registry: Registry) -> Registry {
    let mut registry = registry.with_cell("linked", linked::Linked::new);
    for editor in EDITORS {
        let reader = move |mapping: Mapping, _: &mut _| {
            mapping.check()?;
            Ok(MapReader { editor, mapping })
        };
        registry =
            registry.with_reader(editor.name, reader).with_rule_file(editor.name, editor.rule_file);
        for &file_type in editor.file_types {
            registry = registry.with_file_type(editor.name, file_type);
        }
    }
    registry
}

/// A rule file called `name` for the map in `input`, if `editor` is one that can be read.
pub(super) fn draft(name: &str, editor: &str, input: &mut Input) -> Option<Result<String, Error>> {
    let editor = EDITORS.iter().find(|known| known.name == editor)?;
    let map = (editor.load)(input, &Mapping::default());
    Some(map.map(|map| draft::rule_file(name, editor.name, &map)))
}
