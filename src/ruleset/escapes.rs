//! The `[escapes]` table of a rule file.

use crate::error::Error;
use crate::model::Tile;
use crate::rule::{Legend, Names};

/// What gets a player out of a trap. A state that these can rescue is no soft-lock. They change no
/// move, so only `keygrid check` reads them.
#[derive(Clone, Default, serde::Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
#[cfg_attr(test, schemars(rename = "escapes"))]
pub(crate) struct EscapeFields {
    /// Whether the player can go back to the start, or to the last checkpoint entered, and keep
    /// what is held. Default: false.
    pub(crate) respawn: bool,
    /// The checkpoints, by glyph or by the `name` of their `look`. Default: none.
    checkpoints: Names,
    /// Whether a room's blocks go back to their places when the player leaves it. Default: false.
    pub(crate) reset: bool,
    /// Floor cells that separate two rooms, by glyph or by the `name` of their `look`. Doors,
    /// ledges and other cells that are not floor always separate rooms. Default: none.
    doorways: Names,
}

impl EscapeFields {
    pub(crate) fn checkpoint_tiles(&self, legend: &Legend) -> Vec<Tile> {
        self.checkpoints.iter().flat_map(|name| tiles_called(name, legend)).collect()
    }

    pub(crate) fn doorway_tiles(&self, legend: &Legend) -> Vec<Tile> {
        self.doorways.iter().flat_map(|name| tiles_called(name, legend)).collect()
    }

    /// Refuses fields that could have no effect. A reader may still define further tiles.
    pub(super) fn check(&self, legend: &Legend, has_reader: bool) -> Result<(), Error> {
        for (field, names, flag, is_set) in [
            ("checkpoints", &self.checkpoints, "respawn", self.respawn),
            ("doorways", &self.doorways, "reset", self.reset),
        ] {
            for name in names.iter() {
                if !is_set {
                    let error = Error::new(format!("`{field}` needs `{flag} = true`"));
                    return Err(error.in_field(field));
                }
                if !has_reader && tiles_called(name, legend).is_empty() {
                    let known = legend.bound().flat_map(|(_, info)| [&*info.name, info.noun()]);
                    return Err(Error::unknown("cell", name, known).in_field(field));
                }
            }
        }
        Ok(())
    }
}

fn tiles_called(name: &str, legend: &Legend) -> Vec<Tile> {
    let tiles = legend.bound().filter(|(_, info)| info.name == name || info.noun() == name);
    tiles.map(|(tile, _)| tile).collect()
}
