//! The public face of this module: a level, and how to show it.

use super::analysis::{SceneContent, Show};
use super::color::Theme;
use super::picture::Picture;
use super::size_limit::SizeLimit;
use super::svg::Svg;
use super::{board_data, explain};
use crate::budget::Budget;
use crate::check::Report;
use crate::error::Error;
use crate::model::Route;
use crate::ruleset::Level;
use crate::search::Solution;
use crate::words::printable;

/// A level to be shown. Each output runs the searches that it needs; one that runs out of budget
/// leaves its part marked unknown, and stops nothing.
#[derive(Clone, Debug)]
pub struct Scene<'a> {
    pub(super) content: SceneContent<'a>,
    theme: Theme,
    is_colored: bool,
}

impl<'a> Scene<'a> {
    /// A scene that is titled by the level's name, or else by its rule set's.
    pub fn new(level: &'a Level) -> Self {
        let content = SceneContent {
            level,
            title: printable(level.name().unwrap_or(level.rules().name())).into(),
            show: Show::Auto,
            budget: Budget::default(),
            solution: None,
            report: None,
            played: None,
        };
        Self { content, theme: Theme::default(), is_colored: false }
    }

    /// Sets the title.
    #[must_use]
    pub fn with_title(mut self, title: impl AsRef<str>) -> Self {
        self.content.title = printable(title.as_ref()).into();
        self
    }

    /// Sets the budget of each output. Its searches share the time, and replaying their routes
    /// gets as much time again.
    #[must_use]
    pub fn with_budget(mut self, budget: Budget) -> Self {
        self.content.budget = budget;
        self
    }

    /// Sets the colours of a picture. A page follows the browser instead.
    #[must_use]
    pub fn with_theme(self, theme: Theme) -> Self {
        Self { theme, ..self }
    }

    /// Sets what a picture draws, and what a page opens with.
    #[must_use]
    pub fn with_show(mut self, show: Show) -> Self {
        self.content.show = show;
        self
    }

    /// Sets whether an explanation has ANSI colours. By default it has none.
    #[must_use]
    pub fn with_color(self, colored: bool) -> Self {
        Self { is_colored: colored, ..self }
    }

    /// Takes the answer and the route from `solution`, which must be of this level.
    ///
    /// A scene that is given a solution or a report runs no search, and shows only those.
    #[must_use]
    pub fn with_solution(mut self, solution: &'a Solution) -> Self {
        self.content.solution = Some(solution);
        self
    }

    /// Takes the rounds and the findings from `report`, which must be of this level.
    ///
    /// A scene that is given a solution or a report runs no search, and shows only those.
    #[must_use]
    pub fn with_report(mut self, report: &'a Report) -> Self {
        self.content.report = Some(report);
        self
    }

    /// Shows the `moves` of a game in progress. Pictures and explanations show them in place of a
    /// route, and a page opens with them. With [`Show::Map`], no search runs.
    #[must_use]
    pub fn with_moves(mut self, moves: &'a Route) -> Self {
        self.content.played = Some(moves);
        self
    }

    /// The solution in words and maps.
    ///
    /// # Errors
    /// If the level has more than 16 million cells.
    pub fn explain(&self) -> Result<String, Error> {
        SizeLimit::EXPLANATION.admit(self.content.level)?;
        Ok(explain::explanation(&self.content, self.is_colored))
    }

    /// The picture as SVG.
    ///
    /// # Errors
    /// If the level has more than a million cells, or a side over 2,000.
    pub fn svg(&self) -> Result<String, Error> {
        SizeLimit::STILL.admit(self.content.level)?;
        let drawing = Picture::new(&self.content)?.into_still();
        Ok(Svg { drawing: &drawing, theme: self.theme }.to_string())
    }

    /// The picture as PNG.
    ///
    /// # Errors
    /// As [`svg`](Self::svg).
    #[cfg(feature = "images")]
    pub fn png(&self) -> Result<Vec<u8>, Error> {
        SizeLimit::STILL.admit(self.content.level)?;
        super::raster::png(&Picture::new(&self.content)?.into_still(), self.theme)
    }

    /// The walk or the rounds, as an animated GIF.
    ///
    /// # Errors
    /// If the level has a side over 128 cells.
    #[cfg(feature = "images")]
    pub fn gif(&self) -> Result<Vec<u8>, Error> {
        SizeLimit::GIF.admit(self.content.level)?;
        super::raster::gif(&Picture::new(&self.content)?, self.theme)
    }

    /// The JSON from which the page's board draws this scene, for a web page of your own. It also
    /// has the look of every glyph of the rule set, for a palette.
    ///
    /// The board is the JavaScript module `src/view/page/board.js` of this crate. The JSON is meant
    /// for the module of the same version, and its fields may change between versions.
    ///
    /// # Errors
    /// If the level has more than 4 million cells, or a side over 10,000.
    pub fn board_json(&self) -> Result<String, Error> {
        SizeLimit::PAGE.admit(self.content.level)?;
        Ok(board_data::json([&self.content], board_data::TileSelection::Palette))
    }
}
