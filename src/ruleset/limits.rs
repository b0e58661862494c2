//! The `[limits]` table: what a problem promises about its input. Only generators keep to it; readers accept more.

use std::collections::BTreeMap;

use super::place::Anchor;
use super::{Band, Bounds, Cases, Layout, Span};
use crate::error::Error;
use crate::rule::{Setup, expand_glyphs};

/// What the problem promises about its input. `keygrid gen` and `keygrid stress` keep to it; reading
/// accepts more. A range is one number, `[min, max]`, or a table with `min` or `max`. Each field
/// replaces the inherited one whole.
#[derive(Clone, Default, serde::Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
#[cfg_attr(test, schemars(rename = "limits"))]
pub(crate) struct Limits {
    /// The range of a grid's rows. Default: any.
    pub(crate) height: Option<Span>,
    /// The range of a grid's columns. Default: any.
    pub(crate) width: Option<Span>,
    /// The range of the cases in one input. Default: any that the layout can hold.
    pub(crate) cases: Option<Span>,
    /// Whether a grid has as many rows as columns. Default: only if the layout has `{size}`.
    pub(crate) square: Option<bool>,
    /// The range of a map's floors. Default: that of the header number that counts them, or any.
    pub(crate) floors: Option<Span>,
    /// The range of each header number by name, and of each number of a list as `"list.name"`. The
    /// maximum may be `"height"`, `"width"`, `"area"` or an earlier header number, perhaps with `+`
    /// or `-` a constant. Default: 1 and up.
    #[cfg_attr(test, schemars(with = "Option<BTreeMap<String, Span>>"))]
    numbers: Option<BTreeMap<String, Bounds>>,
    /// The range of the cells that are numbers. Its upper end is written as in `numbers`. Default: 0 and up.
    #[cfg_attr(test, schemars(with = "Option<Span>"))]
    pub(crate) values: Option<Bounds>,
    /// What never repeats: the `"values"` of cells, the `"ends"` (the start is not the goal), or the
    /// cell of a list, given by its name.
    distinct: Option<Vec<String>>,
    /// The range of the cells that hold any of some glyphs, as in `{ "G" = 1, "A-E" = [0, 5] }`. Default: one
    /// start, or up to four if there can be several, and at least one exit if the goal is to reach one.
    pub(crate) count: Option<BTreeMap<String, Span>>,
    /// As `count`, but for each of the glyphs on its own: `{ "a-z" = [0, 1] }` repeats no letter.
    pub(crate) each: Option<BTreeMap<String, Span>>,
    /// Runs of glyphs of one length, such as `["a-f", "A-F"]`. For some k of 1 or more, the first k glyphs of
    /// every run occur once each, and the others never.
    pub(crate) series: Option<Vec<String>>,
    /// Runs of glyphs that all occur equally often, such as boxes and their targets.
    pub(crate) equal: Option<Vec<String>>,
    /// The glyph that always stands in a place: `border`, a corner such as `top-left`, or
    /// `"ROW,COLUMN"`, where each counts from 1 or back from -1, and `*` is any. Default: floor where
    /// the start or the goal is a fixed cell.
    fixed: Option<BTreeMap<String, char>>,
    /// The only glyphs that the cells of a `"ROW,COLUMN"` hold, beside fixed ones, as in
    /// `{ "*,2" = ".<>" }`. They must include the floor.
    only: Option<BTreeMap<String, String>>,
    /// Glyphs that make up the ground together, from low to high, such as `"a-z"`. They are drawn as
    /// noise, and as slopes from the start to the goal. Default: one glyph is the floor.
    pub(crate) terrain: Option<String>,
    /// Whether a door occurs only with a key to it, on the map or in the key line. Default: false.
    pub(crate) doors_have_keys: Option<bool>,
    /// Whether every case can be won. Default: false.
    pub(crate) solvable: Option<bool>,
    /// Where an empty line stands: `"never"`, `"between-cases"` or `"after-cases"`. Default: `"never"`.
    pub(crate) blank_line: Option<BlankLine>,
    /// The judge's time limit, in seconds. A slower run gets a warning.
    pub(crate) seconds: Option<f64>,
    /// The judge's memory limit, in megabytes. It is for the reader, and is not enforced.
    pub(crate) megabytes: Option<u32>,
    /// The table as the file itself has it, without what it inherits.
    #[serde(skip)]
    own: Option<Box<Limits>>,
}

/// Where an input has empty lines.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub(crate) enum BlankLine {
    #[default]
    Never,
    BetweenCases,
    AfterCases,
}

impl Limits {
    const BORDER: &str = "border";
    /// The words of `distinct` that name no list.
    pub(crate) const VALUES: &str = "values";
    pub(crate) const ENDS: &str = "ends";

    pub(super) fn inherit(self, parent: Self) -> Self {
        Self {
            own: Some(Box::new(self.clone())),
            height: self.height.or(parent.height),
            width: self.width.or(parent.width),
            cases: self.cases.or(parent.cases),
            square: self.square.or(parent.square),
            floors: self.floors.or(parent.floors),
            numbers: self.numbers.or(parent.numbers),
            values: self.values.or(parent.values),
            distinct: self.distinct.or(parent.distinct),
            count: self.count.or(parent.count),
            each: self.each.or(parent.each),
            series: self.series.or(parent.series),
            equal: self.equal.or(parent.equal),
            fixed: self.fixed.or(parent.fixed),
            only: self.only.or(parent.only),
            terrain: self.terrain.or(parent.terrain),
            doors_have_keys: self.doors_have_keys.or(parent.doors_have_keys),
            solvable: self.solvable.or(parent.solvable),
            blank_line: self.blank_line.or(parent.blank_line),
            seconds: self.seconds.or(parent.seconds),
            megabytes: self.megabytes.or(parent.megabytes),
        }
    }

    /// Checks the file's own table. An inherited promise may name a glyph or a number that the file
    /// has dropped, and is then void.
    pub(super) fn check(&self, setup: &Setup, layout: &Layout) -> Result<(), Error> {
        let own = self.own.as_deref().unwrap_or(self);
        own.check_amounts(layout)?;
        own.check_names(layout)?;
        own.check_glyphs(&|glyph| match setup.tiles.contains_key(&glyph.to_string()) {
            true => Ok(()),
            false => Err(Error::new(format!("`{glyph}` is no glyph of this rule set"))),
        })
    }

    fn check_amounts(&self, layout: &Layout) -> Result<(), Error> {
        let fault = |field, message| Err(Error::new(message).in_field(field));
        let sizes = [("height", self.height), ("width", self.width), ("floors", self.floors)];
        for (field, span) in sizes.into_iter().chain([("cases", self.cases)]) {
            if span.is_some_and(|span| span.max == Some(0)) {
                return fault(field, "the range must reach 1 or more");
            }
        }
        if layout.cases == Cases::Single && self.cases.is_some_and(|span| span.max != Some(1)) {
            fault("cases", "an input holds one case, unless `cases` of [input] says otherwise")
        } else if self.seconds.is_some_and(|seconds| !(seconds > 0.0 && seconds < 1e9)) {
            fault("seconds", "expected a positive number of seconds")
        } else if self.megabytes == Some(0) {
            fault("megabytes", "expected a positive number of megabytes")
        } else {
            Ok(())
        }
    }

    fn check_names(&self, layout: &Layout) -> Result<(), Error> {
        let mut numbers = layout.numbers.clone();
        for list in &layout.lists {
            numbers.extend(list.numbers.iter().map(|name| format!("{}.{name}", list.name)));
        }
        for (name, bounds) in self.numbers.iter().flatten() {
            let blame = |error: Error| error.in_field(name).in_field("numbers");
            let Some(index) = numbers.iter().position(|known| known == name) else {
                let known = numbers.iter().map(String::as_str);
                return Err(blame(Error::unknown("header number", name, known)).blaming_name());
            };
            bounds.check(&layout.numbers[..index.min(layout.numbers.len())]).map_err(blame)?;
        }
        if let Some(bounds) = &self.values {
            bounds.check(&layout.numbers).map_err(|error| error.in_field("values"))?;
        }
        let lists = layout.lists.iter().map(|list| list.name.as_str());
        let known = lists.chain([Self::VALUES, Self::ENDS]);
        for name in self.distinct.iter().flatten() {
            if !known.clone().any(|known| known == name) {
                return Err(Error::unknown("name", name, known).in_field("distinct"));
            }
        }
        Ok(())
    }

    fn check_glyphs(&self, known: &dyn Fn(char) -> Result<(), Error>) -> Result<(), Error> {
        let length = |text: &str| match expand_glyphs(text).map_err(Error::new)? {
            glyphs if glyphs.is_empty() => Err(Error::new("no glyph is given")),
            glyphs => glyphs.iter().try_for_each(|&glyph| known(glyph)).map(|()| glyphs.len()),
        };
        for (field, table) in [("count", &self.count), ("each", &self.each)] {
            for glyphs in table.iter().flat_map(BTreeMap::keys) {
                length(glyphs)
                    .map_err(|error| error.in_field(glyphs).in_field(field).blaming_name())?;
            }
        }
        let mut first = None;
        for (index, run) in self.series.iter().flatten().enumerate() {
            let blame = |error: Error| error.in_field(index.to_string()).in_field("series");
            let length = length(run).map_err(blame)?;
            if *first.get_or_insert(length) != length {
                return Err(blame(Error::new("the runs of a series must be of one length")));
            }
        }
        for (place, &glyph) in self.fixed.iter().flatten() {
            let blame = |error: Error| error.in_field(place).in_field("fixed");
            if place != Self::BORDER && Band::parse(place).is_none() {
                Anchor::new(&place.as_str().into(), &[Self::BORDER])
                    .map_err(|error| blame(error).blaming_name())?;
            }
            known(glyph).map_err(blame)?;
        }
        for (place, glyphs) in self.only.iter().flatten() {
            let blame = |error: Error| error.in_field(place).in_field("only");
            if Band::parse(place).is_none() {
                let error =
                    Error::new("expected \"ROW,COLUMN\", each a number other than 0, or `*`");
                return Err(blame(error).blaming_name());
            }
            length(glyphs).map_err(blame)?;
        }
        for (index, glyphs) in self.equal.iter().flatten().enumerate() {
            length(glyphs).map_err(|error| error.in_field(index.to_string()).in_field("equal"))?;
        }
        if let Some(glyphs) = &self.terrain {
            length(glyphs).map_err(|error| error.in_field("terrain"))?;
        }
        Ok(())
    }

    /// The range of a header number, or of a number of a list.
    pub(crate) fn number(&self, name: &str) -> Bounds {
        let stated = self.numbers.as_ref().and_then(|numbers| numbers.get(name));
        stated.cloned().unwrap_or_else(|| Span::at_least(1).into())
    }

    pub(crate) fn is_distinct(&self, name: &str) -> bool {
        self.distinct.iter().flatten().any(|distinct| distinct == name)
    }

    /// The glyph of every cell of the border.
    pub(crate) fn border(&self) -> Option<char> {
        self.fixed.as_ref()?.get(Self::BORDER).copied()
    }

    /// The cells, other than corners and the border, whose glyph is fixed.
    pub(crate) fn cells(&self) -> impl Iterator<Item = (Band, char)> {
        self.fixed.iter().flatten().filter_map(|(place, &glyph)| Some((Band::parse(place)?, glyph)))
    }

    /// The cells that hold only some glyphs, with those glyphs.
    pub(crate) fn bands(&self) -> impl Iterator<Item = (Band, &str)> {
        self.only
            .iter()
            .flatten()
            .filter_map(|(place, glyphs)| Some((Band::parse(place)?, &**glyphs)))
    }

    /// The only glyphs of a whole map, beside fixed ones.
    pub(crate) fn only_anywhere(&self) -> Option<&str> {
        self.bands().find(|&(band, _)| band == Band::EVERYWHERE).map(|(_, glyphs)| glyphs)
    }

    /// The corners whose glyph is fixed.
    pub(crate) fn corners(&self) -> impl Iterator<Item = (Anchor, char)> {
        let corner = |name: &str| Anchor::new(&name.into(), &[]).ok();
        let places = self.fixed.iter().flatten().filter(|(place, _)| *place != Self::BORDER);
        places.filter_map(move |(place, &glyph)| Some((corner(place)?, glyph)))
    }
}
