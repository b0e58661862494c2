//! Maps of Tiled and LDtk: each loads into one neutral [`Map`], and a [`Mapping`] makes levels of it.

// With one editor switched off, parts of the neutral map go unused.
#![cfg_attr(not(all(feature = "tiled", feature = "ldtk", feature = "cli")), allow(dead_code))]

mod draft;
mod files;
#[cfg(feature = "ldtk")]
mod ldtk;
mod level;
pub(crate) mod linked;
mod map;
pub(crate) mod mapping;
mod shape;
#[cfg(feature = "tiled")]
mod tiled;

use map::Map;
use mapping::Mapping;

use crate::error::Error;
use crate::input::Input;
use crate::ruleset::{Level, Reader, Registry, RuleSet};

/// A level editor whose files can be read.
struct Editor {
    /// The name of its reader, and of its bundled rule set.
    name: &'static str,
    rule_file: &'static str,
    extensions: &'static [&'static str],
    load: fn(&mut Input, &Mapping) -> Result<Map, Error>,
}

const EDITORS: &[Editor] = &[
    #[cfg(feature = "tiled")]
    Editor {
        name: "tiled",
        rule_file: include_str!("../../../rules/tiled.toml"),
        extensions: &["tmx", "tmj", "json"],
        load: |input, _| tiled::load(input),
    },
    #[cfg(feature = "ldtk")]
    Editor {
        name: "ldtk",
        rule_file: include_str!("../../../rules/ldtk.toml"),
        extensions: &["ldtk", "json"],
        load: |input, mapping| ldtk::load(input, mapping.cell_size),
    },
];

struct MapReader {
    editor: &'static Editor,
    mapping: Mapping,
}

impl Reader for MapReader {
    fn read(&self, input: &mut Input, rules: &RuleSet) -> Result<Vec<Level>, Error> {
        self.read_each(input, rules).into_iter().collect()
    }

    fn read_each(&self, input: &mut Input, rules: &RuleSet) -> Vec<Result<Level, Error>> {
        let map = (self.editor.load)(input, &self.mapping);
        map.and_then(|map| level::levels(&map, &self.mapping, input, rules)).unwrap_or_else(|error| vec![Err(error)])
    }

    fn extensions(&self) -> &[&str] {
        self.editor.extensions
    }
}

pub(super) fn register(registry: Registry) -> Registry {
    EDITORS.iter().fold(registry.with_cell("linked", linked::Linked::new), |registry, editor| {
        let reader = move |mapping: Mapping, _: &mut _| mapping.check().map(|()| MapReader { editor, mapping });
        registry.with_reader(editor.name, reader).with_rule_file(editor.name, editor.rule_file)
    })
}

/// A rule file called `name` for the map in `input`, if `editor` is one that can be read.
pub(super) fn draft(name: &str, editor: &str, input: &mut Input) -> Option<Result<String, Error>> {
    let editor = EDITORS.iter().find(|known| known.name == editor)?;
    Some((editor.load)(input, &Mapping::default()).map(|map| draft::rule_file(name, editor.name, &map)))
}
