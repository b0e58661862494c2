//! The `[input]` table as it is written.

use std::collections::BTreeMap;

use crate::rule::{Directions, Names};
use crate::ruleset::Bindings;

/// How the cases of one input follow each other.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Cases {
    #[default]
    Single,
    Counted,
    ZeroTerminated,
    UntilEnd,
}

/// How a grid's rows are written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub(crate) enum GridStyle {
    #[default]
    Plain,
    Spaced,
    Json,
    Nested,
}

impl GridStyle {
    pub(crate) fn is_array(self) -> bool {
        matches!(self, Self::Json | Self::Nested)
    }
}

/// The form of text input.
#[derive(Clone, Default, serde::Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
#[cfg_attr(test, schemars(rename = "input"))]
pub(in crate::ruleset) struct InputFields {
    /// `"single"`, `"counted"` (a count comes first), `"zero-terminated"` (a line of zeros ends them)
    /// or `"until-end"`. Default: `"single"`.
    pub(super) cases: Option<Cases>,
    /// The lines of a case, as literal text and placeholders: `{grid}`, `{keys}`, `{height}`,
    /// `{width}`, `{size}`, `{start}`, `{goal}`, and `{COUNT * LIST}` or `{COUNT * grid}` for a list
    /// or floors. Other names are header numbers. Default: `["{grid}"]`, a bare grid.
    pub(super) layout: Option<Vec<String>>,
    /// `"plain"` rows, `"spaced"` cells, a `"json"` array of strings, or `"nested"` arrays of cells.
    /// Plain and spaced rows are read under all four. Default: `"plain"`, or `"nested"` for a grid
    /// that shares its line.
    pub(super) grid: Option<GridStyle>,
    /// The `{keys}` line that stands for no keys. Default: `"0"`.
    pub(super) no_keys: Option<String>,
    /// The `[height, width]` of every grid. Default: as the input says.
    pub(super) size: Option<[u32; 2]>,
    /// Reads each cell as a number of any length. A number that `[cells]` does not bind gets these
    /// handlers, and is the cell's `value`.
    pub(super) values: Option<Bindings>,
    /// The handlers of every cell where the layout has no `{grid}`. Default: plain floor.
    pub(super) fill: Option<Bindings>,
    /// The lists that the layout names.
    pub(super) lists: Option<BTreeMap<String, ListFields>>,
    /// The number of the first row, column and floor in the input: 0 or 1. Default: 1.
    pub(super) counts_from: Option<u8>,
    /// The direction that each code of `{start.heading}` and `{goal.heading}` stands for.
    /// Default: `U`, `D`, `L` and `R`.
    pub(super) headings: Option<BTreeMap<String, Directions>>,
    /// What starts a line that is skipped as a blank one is, such as `";"`, or a list of those.
    pub(super) comment: Option<Names>,
    /// Patterns of glyphs that are replaced, in this order, once the grid is read.
    pub(super) rewrite: Option<Vec<RewriteFields>>,
}

/// Lines of input that each add handlers to the map. Give `put` or `between`.
#[derive(Clone, serde::Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "list"))]
#[serde(deny_unknown_fields)]
pub(super) struct ListFields {
    /// One line: `{cell}`, perhaps `{other}`, and numbers. Each is a placeholder in the handlers.
    pub(super) line: String,
    /// The handlers that are added to `{cell}`.
    pub(super) put: Option<Bindings>,
    /// The handlers that are met on a step between `{cell}` and `{other}`, either way.
    pub(super) between: Option<Bindings>,
}

/// A rectangle of glyphs, and what replaces it wherever it occurs.
#[derive(Clone, serde::Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "rewrite"))]
#[serde(deny_unknown_fields)]
pub(super) struct RewriteFields {
    /// The rows to look for.
    pub(super) from: Vec<String>,
    /// The rows to put in their place.
    pub(super) to: Vec<String>,
}

impl InputFields {
    pub(in crate::ruleset) fn inherit(self, parent: Self) -> Self {
        Self {
            cases: self.cases.or(parent.cases),
            layout: self.layout.or(parent.layout),
            grid: self.grid.or(parent.grid),
            no_keys: self.no_keys.or(parent.no_keys),
            size: self.size.or(parent.size),
            values: self.values.or(parent.values),
            fill: self.fill.or(parent.fill),
            lists: self.lists.or(parent.lists),
            counts_from: self.counts_from.or(parent.counts_from),
            headings: self.headings.or(parent.headings),
            comment: self.comment.or(parent.comment),
            rewrite: self.rewrite.or(parent.rewrite),
        }
    }
}
