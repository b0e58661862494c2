//! Where walkers start, and the named cells of a map that starts and goals share.

use toml::Value;

use crate::error::Error;
use crate::model::{Grid, Position, Tile};
use crate::rule::Setup;

const CORNERS: [&str; 4] = ["top-left", "top-right", "bottom-left", "bottom-right"];

/// A cell that a rule file names without a glyph, for grids of every size.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Anchor {
    /// An index of `CORNERS`.
    Corner(usize),
    Cell(Position),
}

impl Anchor {
    /// Reads a corner's name or `[row, column]`. `others` are the words that the caller takes itself.
    pub(super) fn new(value: &Value, others: &[&str]) -> Result<Self, Error> {
        if let Some(name) = value.as_str() {
            let corner = CORNERS.iter().position(|&corner| corner == name).map(Self::Corner);
            return corner.ok_or_else(|| {
                Error::unknown("place", name, others.iter().copied().chain(CORNERS))
            });
        }
        let index = |value: &Value| u32::try_from(value.as_integer()?).ok()?.checked_sub(1);
        let cell = match value.as_array().map(Vec::as_slice) {
            Some([row, column]) => index(row).zip(index(column)),
            _ => None,
        };
        let cell = cell.ok_or_else(|| {
            Error::new("expected a corner's name, or [row, column] counted from 1")
        })?;
        Ok(Self::Cell(Position::new(cell.0, cell.1)))
    }

    pub(crate) fn on(self, grid: &Grid) -> Position {
        match self {
            Self::Corner(corner) => Position::new(
                corner as u32 / 2 * (grid.height() - 1),
                corner as u32 % 2 * (grid.width() - 1),
            ),
            Self::Cell(cell) => cell,
        }
    }

    pub(super) fn in_words(self) -> String {
        match self {
            Self::Corner(corner) => format!("the {} cell", CORNERS[corner]),
            Self::Cell(cell) => cell.to_string(),
        }
    }
}

/// Where walkers start. Give `at` or `glyph`.
#[derive(Clone, Default, serde::Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
#[cfg_attr(test, schemars(rename = "start"))]
pub(super) struct StartFields {
    /// `"outside"`, a corner such as `"top-left"`, or `[row, column]` counted from 1.
    #[cfg_attr(test, schemars(with = "Option<super::reference::AnchorField>"))]
    at: Option<Value>,
    /// The glyph that marks the start. It is floor unless `[cells]` binds it.
    pub(super) glyph: Option<char>,
    /// Whether the glyph may occur several times, each a walker. Default: false.
    several: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Start {
    Outside,
    At(Anchor),
    Glyph {
        tile: Tile,
        several: bool,
    },
    /// The reader places the walkers.
    Placed,
}

impl Start {
    pub(super) fn new(fields: Option<&StartFields>, setup: &mut Setup) -> Result<Self, Error> {
        let help = "write start = { glyph = \"@\" }, start = \"top-left\" or start = \"outside\"";
        match fields {
            None if setup.has_reader => Ok(Self::Placed),
            Some(StartFields { at: Some(at), glyph: None, several: false }) => match at.as_str() {
                Some("outside") => Ok(Self::Outside),
                _ => Anchor::new(at, &["outside"])
                    .map(Self::At)
                    .map_err(|error| error.with_help(help).in_field("at")),
            },
            Some(&StartFields { at: None, glyph: Some(glyph), several }) => {
                if glyph.is_control() || glyph.is_whitespace() {
                    return Err(Error::new("the start's glyph must be visible").in_field("glyph"));
                }
                Ok(Self::Glyph { tile: setup.tile(&glyph.to_string())?, several })
            }
            Some(_) => {
                Err(Error::new("`start` takes either `at`, or `glyph` and `several`")
                    .with_help(help))
            }
            None => Err(Error::new("`start` is missing").with_help(help)),
        }
    }

    pub(crate) fn in_words(self, legend: &crate::rule::Legend) -> String {
        match self {
            Self::Outside => {
                "outside the map, which can be entered and left along its whole edge".into()
            }
            Self::At(anchor) => anchor.in_words(),
            Self::Glyph { tile, several: false } => format!("on `{}`", legend.tile(tile).name),
            Self::Glyph { tile, several: true } => {
                format!("a walker on each `{}`", legend.tile(tile).name)
            }
            Self::Placed => "where the map says".into(),
        }
    }

    pub(crate) fn glyph(self) -> Option<Tile> {
        if let Self::Glyph { tile, .. } = self { Some(tile) } else { None }
    }
}
