//! The parameters of `[reader]`: which tiles and objects become which cells.

mod legend;
mod pattern;
mod placeholder;

use std::collections::BTreeMap;
use std::num::NonZeroU32;

use pattern::Patterns;

use super::map::{Map, Object, Thing};
use crate::error::Error;
use crate::ruleset::Bindings;

/// Reads a map of Tiled or a project of LDtk. Each tile and object follows the first entry that it
/// matches.
#[derive(Default, serde::Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "mapping"))]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub(crate) struct Mapping {
    /// The entries, in the order in which they are tried.
    r#match: Vec<Entry>,
    /// Entries tried after those of `match`. The bundled rule sets keep their convention here, so
    /// a file that extends one adds to it.
    fallback: Vec<Entry>,
    /// The handlers of a cell to which no entry gives any. Default: floor.
    pub(super) empty: Option<Bindings>,
    /// Whether LDtk levels that share an edge are one puzzle. Default: true.
    pub(super) join: Option<bool>,
    /// A cell's width in an LDtk project, in pixels. Default: that of the finest IntGrid layer.
    pub(super) cell_size: Option<NonZeroU32>,
}

/// What to look for in a map, and what it becomes. All conditions that are given must hold. An
/// entry with neither `cell` nor `start` passes over what it matches.
#[derive(Default, serde::Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "match"))]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub(super) struct Entry {
    /// Its class, type, name or tag, or the value of its property `class`, `type` or `name`.
    is: Option<Patterns>,
    /// The name or class of its layer, or of a group around that.
    layer: Option<Patterns>,
    /// The name of its tileset.
    tileset: Option<Patterns>,
    /// Its tile's id in the tileset, or its IntGrid value.
    tile: Option<Patterns>,
    /// How its tile is flipped: `""`, or those of the letters `"hvd"` that apply, in that order.
    flip: Option<Patterns>,
    /// Its object id, or its entity's iid.
    object: Option<Patterns>,
    /// Values of its properties or fields, by name.
    properties: BTreeMap<String, Patterns>,
    /// What an object that refers to it `is`.
    targeted_by: Option<Patterns>,
    /// Whether it and its layer are shown in the editor. Default: either.
    visible: Option<bool>,
    /// Its handlers, written as in `[cells]`. `{name}` in a parameter stands for a property's value.
    pub(super) cell: Option<Bindings>,
    /// Whether the walker starts there. Default: false.
    pub(super) start: bool,
    /// Which cells an object covers. Default: `"most"`.
    pub(super) cover: Cover,
    /// How many cells it reaches beyond those, as `[x, y]`: to the left and right, and up and down.
    pub(super) grow: [u8; 2],
    /// Whether it also acts on the four neighbours of its cells, like a button in a wall.
    /// Default: false.
    pub(super) beside: bool,
    /// Whether it removes from its cells all that has no `replaces`, like a door drawn over a
    /// wall. Default: false.
    pub(super) replaces: bool,
}

/// Which cells an object covers.
#[derive(Clone, Copy, Default, serde::Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "cover"))]
#[serde(rename_all = "kebab-case")]
pub(super) enum Cover {
    /// Those whose middles it holds, and at least one.
    #[default]
    Most,
    /// All that it overlaps.
    Touched,
    /// The one at its middle, or an entity's own grid cell.
    One,
}

/// A tile or an object, as an entry sees it.
#[derive(Clone, Copy)]
pub(super) struct Subject<'a> {
    pub(super) map: &'a Map,
    pub(super) thing: &'a Thing,
    pub(super) object: Option<&'a Object>,
}

impl Mapping {
    pub(super) fn entries(&self) -> impl Iterator<Item = &Entry> {
        self.r#match.iter().chain(&self.fallback)
    }

    /// Puts an error in the `cell` of the entry at `index`.
    pub(super) fn blame(&self, index: usize, error: Error) -> Error {
        let (list, index) = index
            .checked_sub(self.r#match.len())
            .map_or(("match", index), |index| ("fallback", index));
        error.in_field("cell").in_field(index.to_string()).in_field(list)
    }

    /// Finds the faults that show without a map.
    pub(super) fn check(&self) -> Result<(), Error> {
        for (index, entry) in self.entries().enumerate() {
            entry
                .cell
                .iter()
                .try_for_each(placeholder::check)
                .map_err(|error| self.blame(index, error))?;
        }
        Ok(())
    }

    /// The first entry that `subject` matches, with its index.
    pub(super) fn find(&self, subject: Subject) -> Option<(usize, &Entry)> {
        let names: Vec<&str> = subject.thing.names().collect();
        self.entries().enumerate().find(|(_, entry)| entry.matches(subject, &names))
    }
}

impl Entry {
    fn matches(&self, Subject { map, thing, object }: Subject, names: &[&str]) -> bool {
        let holds = |patterns: &Option<Patterns>, test: &dyn Fn(&Patterns) -> bool| {
            patterns.as_ref().is_none_or(test)
        };
        holds(&self.is, &|is| is.match_any(names))
            && holds(&self.layer, &|layer| layer.match_any(&thing.layer.names))
            && holds(&self.tileset, &|tileset| tileset.match_any([&thing.tileset]))
            && holds(&self.tile, &|tile| tile.match_any(thing.tile.map(|id| id.to_string())))
            && holds(&self.flip, &|flip| flip.match_any([thing.flip]))
            && holds(&self.object, &|id| id.match_any(object.map(|object| &object.id)))
            && holds(&self.targeted_by, &|by| {
                by.match_any(object.iter().flat_map(|object| map.referrers(object)))
            })
            && self
                .visible
                .is_none_or(|visible| visible != (thing.is_hidden || thing.layer.is_hidden))
            && self.properties.iter().all(|(name, wanted)| {
                wanted.match_any(thing.property(name).iter().map(|value| map.text(value)))
            })
    }
}
