//! A rule file becomes a checked rule set, and a grid under it becomes a level.

mod assembly;
mod behavior;
mod binding;
mod builder;
mod cells;
mod compile;
mod decode;
mod document;
mod escapes;
mod expansion;
mod file;
mod file_type;
mod goal;
mod layout;
mod level;
mod level_builder;
mod limits;
mod mechanics;
mod moves;
mod output;
mod place;
mod placeholder;
mod reader;
#[cfg(test)]
mod reference;
mod registry;
mod source;
mod span;
mod start;
mod tile;
mod win;

use std::fmt;
use std::sync::Arc;

pub(crate) use assembly::{AssembleError, Parts};
pub use binding::{Binding, Bindings};
pub use builder::RuleSetBuilder;
pub(crate) use file::Example;
pub use file_type::FileType;
pub(crate) use goal::GoalSpec;
pub(crate) use layout::{
    Axis, Case, Cases, Count, Element, Field, GridStyle, Layout, List, ListLine, Template,
};
pub use level::Level;
pub use level_builder::LevelBuilder;
pub(crate) use limits::{BlankLine, Limits};
pub(crate) use mechanics::Mechanics;
pub(crate) use place::Anchor;
pub use reader::{LevelStream, PositionNames, Reader};
pub use registry::Registry;
pub(crate) use span::{Band, Bounds, Span};
pub(crate) use start::Start;
pub(crate) use win::{LevelGoal, Measure, WinPlace};

use crate::error::Error;
use crate::model::{Direction, Item, Route, Tile};
use crate::rule::{Legend, Movement, Number};

/// One puzzle's rules: its cells, movement, start, goal, and the form of its input and output.
///
/// Get one from [`RuleSet::load`] or a [`Registry`]. Clones are cheap and share everything.
#[derive(Clone)]
pub struct RuleSet(Arc<Rules>);

#[derive(Clone)]
struct Rules {
    source: Arc<source::Source>,
    /// The tiles that a reader added to those of the file.
    defined: Vec<(String, Bindings)>,
    legend: Arc<Legend>,
    movement: Arc<dyn Movement>,
    reader: Option<Arc<dyn Reader>>,
    start: Start,
    /// The tiles that mark a start.
    start_tiles: Vec<Tile>,
    heading: Option<Direction>,
    enters_start: bool,
    goal: GoalSpec,
    limit: Option<Number>,
    starting_items: Vec<(Item, Number)>,
    layout: Layout,
    output: output::Output,
    #[cfg_attr(not(any(feature = "tiled", feature = "ldtk")), allow(dead_code))]
    takes_unfinished: bool,
}

impl RuleSet {
    /// Its name.
    pub fn name(&self) -> &str {
        &self.0.source.name
    }

    /// What the puzzle is, in a sentence; empty if the file does not say.
    pub fn about(&self) -> &str {
        self.0.source.file.about.as_deref().unwrap_or_default()
    }

    /// The tile that a glyph stands for.
    pub fn tile(&self, glyph: &str) -> Option<Tile> {
        self.0.legend.tile_named(glyph)
    }

    /// The key, counter or slot of this name.
    ///
    /// A level with [defined](LevelBuilder::define) tiles has a rule set of its own, whose items may
    /// differ from these: fetch its items from [`Level::rules`].
    pub fn item(&self, name: &str) -> Option<Item> {
        self.0.legend.item_named(name)
    }

    /// The glyph of a tile, or the name under which a reader defined it.
    pub fn tile_name(&self, tile: Tile) -> Option<&str> {
        Some(&self.0.legend.tiles.get(tile.index())?.as_ref()?.name)
    }

    /// Every key, counter and slot, with its name.
    pub fn items(&self) -> impl Iterator<Item = (Item, &str)> {
        self.0.legend.items().map(|info| (info.item, info.name.as_str()))
    }

    /// The names of the numbers that its input gives with each level, such as `k`.
    pub fn header_numbers(&self) -> impl Iterator<Item = &str> {
        self.layout().numbers.iter().map(String::as_str)
    }

    /// Reads a saved route.
    ///
    /// # Errors
    /// If `text` breaks the route grammar, names an action that this movement lacks, or has
    /// more than 16,777,216 moves.
    pub fn parse_route(&self, text: &str) -> Result<Route, Error> {
        let kinds = self.0.legend.moves.kinds.iter().skip(1).map(|kind| kind.name);
        let names: Vec<_> = self.0.movement.actions().iter().copied().chain(kinds).collect();
        Route::parse(text, &names)
    }

    #[inline]
    pub(crate) fn legend(&self) -> &Legend {
        &self.0.legend
    }

    #[inline]
    pub(crate) fn movement(&self) -> &dyn Movement {
        &*self.0.movement
    }

    /// The plugin that reads its levels; `None` if they are text.
    pub(crate) fn reader(&self) -> Option<&Arc<dyn Reader>> {
        self.0.reader.as_ref()
    }

    pub(crate) fn start(&self) -> Start {
        self.0.start
    }

    /// The tiles that mark a start.
    pub(crate) fn start_tiles(&self) -> &[Tile] {
        &self.0.start_tiles
    }

    pub(crate) fn goal(&self) -> &GoalSpec {
        &self.0.goal
    }

    /// The most that a route may cost.
    pub(crate) fn limit(&self) -> Option<Number> {
        self.0.limit
    }

    #[cfg(any(feature = "tiled", feature = "ldtk"))]
    pub(crate) fn starting_items(&self) -> &[(Item, Number)] {
        &self.0.starting_items
    }

    pub(crate) fn layout(&self) -> &Layout {
        &self.0.layout
    }

    pub(crate) fn output(&self) -> &output::Output {
        &self.0.output
    }

    /// Whether an editor's map that lacks its start or its exit is read all the same, to be drawn.
    #[cfg(any(feature = "tiled", feature = "ldtk"))]
    pub(crate) fn takes_unfinished(&self) -> bool {
        self.0.takes_unfinished
    }

    /// What its author should know about how the handlers of its cells combine, a line each.
    pub(crate) fn remarks(&self) -> Vec<String> {
        let mut lines = Vec::new();
        for (_, info) in self.legend().bound() {
            lines.extend(info.remarks.iter().map(|remark| format!("`{}`: {remark}", info.name)));
        }
        lines
    }

    pub(crate) fn escapes(&self) -> Option<&escapes::EscapeFields> {
        self.0.source.file.escapes.as_ref()
    }

    pub(crate) fn limits(&self) -> &Limits {
        &self.0.source.file.limits
    }

    /// The start and the goal, where they are fixed cells.
    pub(crate) fn anchors(&self) -> [Option<Anchor>; 2] {
        [
            if let Start::At(anchor) = self.0.start { Some(anchor) } else { None },
            self.0.goal.anchor(),
        ]
    }

    /// Gives an error that blames a field its line in the rule file.
    pub(crate) fn locate(&self, error: Error) -> Error {
        self.0.source.locate(error)
    }
}

impl RuleSet {
    /// These rules, but an editor's map that lacks its start or its exit is no error under them. It
    /// becomes a level that [is unfinished](Level::is_unfinished), and can be drawn.
    #[must_use]
    pub fn with_unfinished_levels(&self) -> Self {
        Self(Arc::new(Rules { takes_unfinished: true, ..Rules::clone(&self.0) }))
    }

    /// Where the puzzle comes from.
    pub(crate) fn origin(&self) -> Option<&str> {
        self.0.source.file.source.as_deref()
    }

    /// The text of its own rule file, without those that it extends.
    pub fn text(&self) -> &str {
        &self.0.source.documents[0].text
    }

    pub(crate) fn examples(&self) -> &[Example] {
        &self.0.source.file.example
    }

    /// Whether it is, or extends, the registry's rule set of this name.
    pub(crate) fn descends_from(&self, name: &str) -> bool {
        self.0
            .source
            .documents
            .iter()
            .any(|document| document.path.is_none() && document.label == name)
    }
}

impl fmt::Debug for RuleSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("RuleSet").field(&self.name()).finish()
    }
}
