//! One entry of a mapping: its conditions, and what it makes of whatever meets them.

use std::collections::BTreeMap;

use super::pattern::Patterns;
use super::placeholder;
use crate::error::Error;
use crate::format::editors::map::MapElement;
use crate::ruleset::{Binding, Bindings};

/// What to look for in a map, and what it becomes. All conditions that are given must hold. An
/// entry with no `cell`, `start` or `link` ignores what it matches.
#[derive(Default, serde::Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "match"))]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub(crate) struct MatchEntry {
    /// Its class, type, name or tag, or the value of its property `class`, `type` or `name`.
    is: Option<Patterns>,
    /// The name of its LDtk level, or of its Tiled map's file.
    map: Option<Patterns>,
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
    /// Values of its properties or fields, by name. A name such as `"a|b"` means the first of those
    /// that is set.
    properties: BTreeMap<String, Patterns>,
    /// Matches an object that another refers to, by what that other object `is`.
    targeted_by: Option<Patterns>,
    /// Whether its tile has collision shapes. Default: either.
    collision: Option<bool>,
    /// Whether it and its layer are shown in the editor. Default: either.
    visible: Option<bool>,
    /// Its handlers, written as in `[cells]`. `{name}` in a parameter stands for a property's
    /// value.
    pub(crate) cell: Option<Bindings>,
    /// Whether the walker starts there. Default: false.
    pub(crate) start: bool,
    /// Where it sends a walker who steps onto it.
    pub(crate) link: Option<LinkSpec>,
    /// Which cells it covers. Default: `"most"` for an object, and one cell for a tile in a layer.
    pub(crate) cover: Option<Cover>,
    /// `[x, y]`: makes it cover `x` more cells to the left and right, and `y` more above and below.
    pub(crate) grow: [u8; 2],
    /// Whether it also acts on the four neighbours of its cells, like a button in a wall.
    /// Default: false.
    pub(crate) beside: bool,
    /// Whether it removes everything else from its cells, as a door drawn over a wall does. Other
    /// things with `replaces` stay. Default: false.
    pub(crate) replaces: bool,
}

/// Where stairs, a door or a warp lead. A field whose placeholder has no value counts as left out.
#[derive(Default, serde::Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "link"))]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub(crate) struct LinkSpec {
    /// The name of an LDtk level, or the path of a Tiled map from this one, with or without its
    /// extension. Default: this one.
    pub(crate) map: Option<String>,
    /// How many floors up it leads, or down if negative, unless `map` is given. Default: 0.
    pub(crate) floor: i32,
    /// `X,Y`, a reference, or the id, class or name of what the walker arrives on. Default: on
    /// another floor the same cell, and on another map its link back here, or else its start.
    pub(crate) place: Option<String>,
}

/// Which cells an object, or the picture of a tile, covers.
#[derive(Clone, Copy, PartialEq, Eq, serde::Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "cover"))]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Cover {
    /// Those whose middles it holds, and at least one.
    Most,
    /// All that it overlaps.
    Touched,
    /// The one at an object's middle, or the grid cell of an entity or a tile.
    One,
    /// As `"most"`, for each collision shape of its tile, if that has any.
    Collision,
}

impl MatchEntry {
    /// Whether it changes the cells that it covers.
    pub(crate) fn has_effect(&self) -> bool {
        self.cell.is_some() || self.link.is_some()
    }

    /// Finds the faults that show without a map.
    pub(super) fn check(&self) -> Result<(), Error> {
        if let Some(cell) = &self.cell {
            placeholder::check_bindings(cell).map_err(|error| error.in_field("cell"))?;
        }
        if let Some(link) = &self.link {
            for (field, text) in [("map", &link.map), ("place", &link.place)] {
                placeholder::check_text(text.as_deref().unwrap_or_default())
                    .map_err(|error| error.in_field(field).in_field("link"))?;
            }
        }
        Ok(())
    }

    /// `names` are those of the element's thing, which the caller works out once for all entries.
    pub(super) fn matches(&self, element: MapElement, names: &[&str]) -> bool {
        let MapElement { thing, object, .. } = element;
        let holds = |patterns: &Option<Patterns>, test: &dyn Fn(&Patterns) -> bool| {
            patterns.as_ref().is_none_or(test)
        };
        let is_hidden = thing.is_hidden || thing.layer.is_hidden;
        holds(&self.is, &|is| is.match_any(names))
            && holds(&self.map, &|map| map.match_any(element.map.rooms[element.room].names()))
            && holds(&self.layer, &|layer| layer.match_any(&thing.layer.names))
            && holds(&self.tileset, &|tileset| tileset.match_any([&thing.tileset]))
            && holds(&self.tile, &|tile| tile.match_any(thing.tile.map(|id| id.to_string())))
            && holds(&self.flip, &|flip| flip.match_any([thing.flip]))
            && holds(&self.object, &|id| id.match_any(object.map(|object| &object.id)))
            && holds(&self.targeted_by, &|by| by.match_any(element.referrers()))
            && self.collision.is_none_or(|wanted| wanted == thing.has_collision_shapes())
            && self.visible.is_none_or(|visible| visible != is_hidden)
            && self.properties.iter().all(|(names, wanted)| {
                let mut choices = names.split('|').map(|name| thing.property(name));
                let values = choices.find(|values| !values.is_empty()).unwrap_or_default();
                wanted.match_any(values.iter().map(|value| element.text(value)))
            })
    }

    /// What it makes, in words.
    pub(super) fn product(&self) -> String {
        let mut parts = self.cell.as_ref().map_or_else(Vec::new, handlers_in_words);
        if self.start {
            parts.push("start".into());
        }
        if let Some(link) = &self.link {
            parts.push(match link.floor {
                0 => "link".into(),
                floors => format!("link (floor = {floors})"),
            });
        }
        if parts.is_empty() { "ignored".into() } else { parts.join(" + ") }
    }

    /// What it looks for, in words.
    pub(super) fn conditions(&self) -> String {
        let fields = [
            ("is", &self.is),
            ("in map", &self.map),
            ("in layer", &self.layer),
            ("of tileset", &self.tileset),
            ("tile", &self.tile),
            ("flip", &self.flip),
            ("object", &self.object),
            ("targeted by", &self.targeted_by),
        ];
        let mut all = Vec::new();
        for (name, wanted) in fields {
            if let Some(wanted) = wanted {
                all.push(format!("{name} {wanted}"));
            }
        }
        for (name, wanted) in &self.properties {
            all.push(format!("`{name}` is {wanted}"));
        }
        if let Some(has_shapes) = self.collision {
            all.push(format!("{} collision shapes", if has_shapes { "has" } else { "has no" }));
        }
        if let Some(is_visible) = self.visible {
            all.push(if is_visible { "visible" } else { "hidden" }.into());
        }
        if all.is_empty() { "anything".into() } else { all.join("; ") }
    }
}

pub(super) fn handlers_in_words(bindings: &Bindings) -> Vec<String> {
    bindings.iter().map(Binding::in_words).collect()
}
