//! The front door: a level, and how to show it.

use super::color::Theme;
use super::look::Looks;
use super::picture::Picture;
use super::story::Story;
use super::svg::Svg;
use crate::budget::Budget;
use crate::error::Error;
use crate::ruleset::Level;
use crate::words::printable;

/// What a picture draws on the map.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Show {
    /// The rounds if the goal is a count, else the findings if the level is faulty, else the route.
    #[default]
    Auto,
    /// A best route.
    Route,
    /// The area that each round of keys reaches.
    Rounds,
    /// What the check finds, with the way into the first soft-lock.
    Findings,
    /// Nothing, so that no search runs.
    Map,
}

/// The largest level and the longest route that one kind of output takes.
pub(super) struct Limit {
    pub(super) output: &'static str,
    pub(super) cells: usize,
    pub(super) side: u32,
    pub(super) advice: &'static str,
}

const STILL: Limit = Limit {
    output: "an SVG or PNG",
    cells: 1_000_000,
    side: 2000,
    advice: "draw a page (.html), which can be zoomed",
};
const TEXT: Limit = Limit {
    output: "an explanation",
    cells: 16_000_000,
    side: u32::MAX,
    advice: "`keygrid solve` takes larger levels",
};

/// A level to be shown. Each output runs the searches that it needs; one that runs out of budget
/// leaves its part marked unknown, and stops nothing.
#[derive(Clone, Debug)]
pub struct Scene<'a> {
    pub(super) level: &'a Level,
    pub(super) title: String,
    pub(super) show: Show,
    pub(super) budget: Budget,
    theme: Theme,
    colored: bool,
}

impl<'a> Scene<'a> {
    /// A scene that is titled by the level's name, or else by its rule set's.
    pub fn new(level: &'a Level) -> Self {
        let title = printable(level.name().unwrap_or(level.rules().name())).into();
        Self {
            level,
            title,
            show: Show::Auto,
            budget: Budget::default(),
            theme: Theme::default(),
            colored: false,
        }
    }

    /// Sets the title.
    #[must_use]
    pub fn with_title(self, title: impl AsRef<str>) -> Self {
        Self { title: printable(title.as_ref()).into(), ..self }
    }

    /// Sets the budget of each output.
    #[must_use]
    pub fn with_budget(self, budget: Budget) -> Self {
        Self { budget, ..self }
    }

    /// Sets the colours of a picture. A page follows the browser instead.
    #[must_use]
    pub fn with_theme(self, theme: Theme) -> Self {
        Self { theme, ..self }
    }

    /// Sets what a picture draws, and what a page opens with.
    #[must_use]
    pub fn with_show(self, show: Show) -> Self {
        Self { show, ..self }
    }

    /// Sets whether an explanation has ANSI colours. By default it has none.
    #[must_use]
    pub fn with_color(self, colored: bool) -> Self {
        Self { colored, ..self }
    }

    /// The solution in words and maps.
    ///
    /// # Errors
    /// If the level has more than 16 million cells.
    pub fn explain(&self) -> Result<String, Error> {
        TEXT.admit(self.level)?;
        Ok(super::explain::text(
            &Looks::new(self.level),
            &Story::new(self.level, &self.budget, Show::Auto),
            self.colored,
        ))
    }

    /// The picture as SVG.
    ///
    /// # Errors
    /// If the level has more than a million cells, or a side over 2,000.
    pub fn svg(&self) -> Result<String, Error> {
        STILL.admit(self.level)?;
        Ok(Svg(&Picture::new(self, &Looks::new(self.level))?.still(), self.theme).to_string())
    }

    /// The picture as PNG.
    ///
    /// # Errors
    /// As [`svg`](Self::svg).
    #[cfg(feature = "images")]
    pub fn png(&self) -> Result<Vec<u8>, Error> {
        STILL.admit(self.level)?;
        super::raster::png(&Picture::new(self, &Looks::new(self.level))?.still(), self.theme)
    }

    /// The walk or the flood, as an animated GIF.
    ///
    /// # Errors
    /// If the level has a side over 128 cells.
    #[cfg(feature = "images")]
    pub fn gif(&self) -> Result<Vec<u8>, Error> {
        let advice = "draw a page (.html), which replays larger levels";
        Limit { output: "a GIF", cells: 128 * 128, side: 128, advice }.admit(self.level)?;
        super::raster::gif(&Picture::new(self, &Looks::new(self.level))?, self.theme)
    }
}

impl Limit {
    pub(super) fn admit(&self, level: &Level) -> Result<(), Error> {
        let (height, width) = (level.grid().height(), level.grid().width());
        let most = match level.grid().area() {
            area if area > self.cells => format!("{} cells", self.cells),
            _ if height.max(width) > self.side => format!("{} cells a side", self.side),
            _ => return Ok(()),
        };
        let message = format!(
            "a level of {height} x {width} is too large for {}, which takes {most}",
            self.output
        );
        Err(Error::new(message).with_help(self.advice))
    }
}
