//! Where walkers start.

use toml::Value;

use super::place::{self, Anchor, Locator};
use crate::error::Error;
use crate::model::{Direction, Tile};
use crate::rule::Setup;

/// Where walkers start. Give `at` or `glyph`.
#[derive(Clone, Default, serde::Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
#[cfg_attr(test, schemars(rename = "start"))]
pub(super) struct StartFields {
    /// `"outside"`, a corner such as `"top-left"`, or another place.
    #[cfg_attr(test, schemars(with = "Option<super::reference::AnchorField>"))]
    at: Option<Value>,
    /// The glyph that marks the start, or several that do. It is floor unless `[cells]` binds it.
    glyph: Option<String>,
    /// Whether the glyph may occur several times, each a walker. Default: false.
    several: bool,
    /// The way that the walker faces. Default: whichever way it first goes.
    #[cfg_attr(test, schemars(with = "Option<crate::Directions>"))]
    heading: Option<Value>,
    /// Whether the walker enters its first cell before the first move, and so takes what lies there
    /// and pays its `cost`. Default: false.
    pub(super) enters: bool,
}

impl StartFields {
    pub(super) fn has_place(&self) -> bool {
        self.at.is_some() || self.glyph.is_some()
    }

    /// The glyphs that mark a start.
    pub(super) fn glyphs(&self) -> impl Iterator<Item = char> {
        self.glyph.iter().flat_map(|glyphs| glyphs.chars()).filter(|&glyph| glyph != '\u{fe0f}')
    }

    pub(super) fn heading(&self) -> Result<Option<Direction>, Error> {
        self.heading.as_ref().map(place::heading).transpose().map_err(|it| it.in_field("heading"))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Start {
    Outside,
    At(Anchor),
    Found(Locator),
    /// `tile` is the first of the glyphs.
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
        let is_placed = setup.has_reader || setup.input_gives_start;
        let Some(fields) = fields.filter(|it| it.has_place()) else {
            let missing = || Error::new("`start` is missing").with_help(help);
            return is_placed.then_some(Self::Placed).ok_or_else(missing);
        };
        match (&fields.at, fields.glyphs().next(), fields.several) {
            (Some(at), None, false) if at.as_str() == Some("outside") => Ok(Self::Outside),
            (Some(at), None, false) => match Locator::new(at, setup) {
                Ok(Some(locator)) => Ok(Self::Found(locator)),
                Ok(None) => {
                    Anchor::new(at, &["outside"]).map(Self::At).map_err(|it| it.with_help(help))
                }
                Err(error) => Err(error),
            }
            .map_err(|error| error.in_field("at")),
            (None, Some(first), several) => {
                if fields.glyphs().any(|glyph| glyph.is_control() || glyph.is_whitespace()) {
                    return Err(Error::new("the start's glyph must be visible").in_field("glyph"));
                }
                Ok(Self::Glyph { tile: setup.tile(&first.to_string())?, several })
            }
            _ => {
                Err(Error::new("`start` takes either `at`, or `glyph` and `several`")
                    .with_help(help))
            }
        }
    }

    pub(crate) fn in_words(self, legend: &crate::rule::Legend) -> String {
        match self {
            Self::Outside => {
                "outside the map, which can be entered and left along its whole edge".into()
            }
            Self::At(anchor) => anchor.in_words(),
            Self::Found(locator) => locator.in_words(legend),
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
