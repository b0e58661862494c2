//! The parameters of `[reader]`: which tiles and objects become which cells.

mod entry;
mod pattern;
pub(super) mod placeholder;

use std::num::NonZeroU32;

pub(super) use entry::{Cover, MatchEntry};

use super::map::MapElement;
use crate::error::Error;
use crate::ruleset::Bindings;

/// Reads a map of Tiled or a project of LDtk. Each tile and object follows the first entry that it
/// matches.
#[derive(Default, serde::Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "mapping"))]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub(crate) struct Mapping {
    /// The entries, in the order in which they are tried.
    r#match: Vec<MatchEntry>,
    /// Entries tried after those of `match`. The bundled rule sets keep their convention here, so
    /// a file that extends one adds to it.
    fallback: Vec<MatchEntry>,
    /// The handlers of a cell to which no entry gives any. Default: floor.
    pub(super) empty: Option<Bindings>,
    /// Whether the maps or levels of a world that share an edge are one puzzle. Default: true.
    pub(super) join: Option<bool>,
    /// A cell's width in an LDtk project, in pixels. Default: that of the finest IntGrid layer.
    pub(super) cell_size: Option<NonZeroU32>,
    /// The floors of the game, lowest first: LDtk levels, or Tiled maps by their paths from the map
    /// that is opened.
    pub(super) floors: Vec<String>,
    /// The `.tiled-project` file, by its path from the map that is opened, or `""` for none.
    /// Default: the nearest in that map's folder or above it.
    pub(super) project: Option<String>,
}

impl Mapping {
    /// The entries in the order in which they are tried. An entry's index here is its *rank*.
    pub(super) fn entries(&self) -> impl Iterator<Item = &MatchEntry> {
        self.r#match.iter().chain(&self.fallback)
    }

    /// Puts an error in the entry of this `rank`.
    pub(super) fn blame(&self, rank: usize, error: Error) -> Error {
        match rank.checked_sub(self.r#match.len()) {
            None => error.in_field(rank.to_string()).in_field("match"),
            Some(index) => error.in_field(index.to_string()).in_field("fallback"),
        }
    }

    /// Finds the faults that show without a map.
    pub(super) fn check(&self) -> Result<(), Error> {
        for (rank, entry) in self.entries().enumerate() {
            entry.check().map_err(|error| self.blame(rank, error))?;
        }
        Ok(())
    }

    /// The first entry that `element` matches, with its rank.
    pub(super) fn find(&self, element: MapElement) -> Option<(usize, &MatchEntry)> {
        let names: Vec<&str> = element.thing.names().collect();
        self.entries().enumerate().find(|(_, entry)| entry.matches(element, &names))
    }

    /// The `map` of the link that `element` is, if it is one and names a map.
    pub(super) fn linked_map(&self, element: MapElement) -> Option<String> {
        // Few elements are links, so the entries that make links are tried first.
        let names: Vec<&str> = element.thing.names().collect();
        let mut links = self.entries().filter(|entry| entry.link.is_some());
        if !links.any(|entry| entry.matches(element, &names)) {
            return None;
        }
        let (_, entry) = self.find(element)?;
        placeholder::fill_link_field(entry.link.as_ref()?.map.as_deref(), element)
    }

    /// What each entry makes and what it looks for, in words.
    pub(super) fn legend(&self) -> Vec<(String, String)> {
        let empty = match &self.empty {
            Some(empty) => entry::handlers_in_words(empty).join(" + "),
            None => "floor".into(),
        };
        let entries = self.entries().map(|entry| (entry.product(), entry.conditions()));
        entries.chain([(empty, "a cell with none of these".into())]).collect()
    }
}
