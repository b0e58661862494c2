//! The pieces of which an explanation is made: paragraphs, headings, labelled lines and maps.

use std::collections::BTreeMap;

use crate::model::{Inventory, Position, Tile};
use crate::view::floor_plan::{SquareRect, ruler_interval, widest};
use crate::view::look::Looks;
use crate::view::terminal::TerminalCell;
use crate::view::wrap::wrapped;
use crate::words::{printable, some_of};

/// Later rounds and legs are told without a map.
pub(super) const MAX_MAPS: usize = 60;
/// The most rows and columns of a map, so that it fits a terminal of 80 x 24.
const MAP_SIZE: (u32, u32) = (20, 37);
const MAX_FLOORS_PER_MAP: usize = 4;
const MAX_PLACES_NAMED: usize = 5;
const MAX_KINDS_NAMED: usize = 30;

pub(super) struct ExplanationWriter<'a> {
    pub(super) looks: &'a Looks<'a>,
    is_colored: bool,
    pub(super) text: String,
}

impl<'a> ExplanationWriter<'a> {
    pub(super) fn new(looks: &'a Looks, is_colored: bool) -> Self {
        Self { looks, is_colored, text: String::new() }
    }

    pub(super) fn line(&mut self, line: &str) {
        self.text += line.trim_end();
        self.text.push('\n');
    }

    pub(super) fn paragraph(&mut self, words: &str) {
        for line in wrapped(words, 80) {
            self.line(&line);
        }
    }

    pub(super) fn heading(&mut self, words: &str) {
        if self.is_colored {
            self.line(&format!("\n\x1b[1m{words}\x1b[0m"));
        } else {
            self.line(&format!("\n{words}"));
        }
    }

    /// A labelled line, unless there is nothing to say.
    pub(super) fn fact(&mut self, label: &str, words: &str) {
        if words.is_empty() {
            return;
        }
        for (index, line) in wrapped(words, 68).into_iter().enumerate() {
            self.line(&format!("  {:9} {line}", if index == 0 { label } else { "" }));
        }
    }

    pub(super) fn inventory(&mut self, label: &str, inventory: &Inventory) {
        let held: Vec<String> =
            self.looks.held(inventory).into_iter().map(|held| held.text).collect();
        self.fact(label, &if held.is_empty() { "nothing".into() } else { held.join(", ") });
    }

    /// A labelled list of what the level has at `cells`, kind by kind. It gives places too, unless
    /// there are many kinds.
    pub(super) fn things(&mut self, label: &str, cells: &[Position]) {
        let level = self.looks.level;
        let mut kinds: BTreeMap<Tile, (Position, usize)> = BTreeMap::new();
        for &cell in cells {
            let tile = level.grid().tile(level.grid().index(cell));
            let (_, count) = kinds.entry(tile).or_insert((cell, 0));
            *count += 1;
        }
        let name = |(&tile, &(first, count)): (&Tile, &(Position, usize))| {
            let name = if kinds.len() <= MAX_PLACES_NAMED {
                self.looks.name(tile, first)
            } else {
                printable(&level.legend().tile(tile).title()).into()
            };
            if count > 1 { format!("{name} (and {} more)", count - 1) } else { name }
        };
        let list = some_of(kinds.iter().map(name), MAX_KINDS_NAMED);
        self.fact(label, &list);
    }

    /// The map round `focus`, whose first cell matters most, on each floor that `focus` touches.
    pub(super) fn map_around(
        &mut self,
        focus: &[Position],
        draw: impl Fn(Position) -> TerminalCell,
    ) {
        let plan = &self.looks.plan;
        let mut floors: BTreeMap<u32, Vec<Position>> = BTreeMap::new();
        for &cell in focus {
            if floors.len() < MAX_FLOORS_PER_MAP || floors.contains_key(&plan.floor_of(cell)) {
                floors.entry(plan.floor_of(cell)).or_default().push(cell);
            }
        }
        if floors.is_empty() {
            floors.insert(0, Vec::new());
        }
        for (floor, cells) in floors {
            let area = plan.around(MAP_SIZE, &cells);
            self.map(area, false, &draw);
            if area != plan.floor(floor) {
                let whole = plan.floor(floor);
                let span = |first: i32, length: i32| format!("{}-{}", first + 1, first + length);
                let rows = span(area.top - whole.top, area.height);
                let columns = span(area.left - whole.left, area.width);
                self.line(&format!("  (rows {rows}, columns {columns})"));
            }
        }
    }

    /// A part of one floor, under that floor's name.
    pub(super) fn map(
        &mut self,
        area: SquareRect,
        wants_rulers: bool,
        draw: impl Fn(Position) -> TerminalCell,
    ) {
        let plan = &self.looks.plan;
        let cell_at = |square| plan.cell(square).expect("a part of one floor");
        if let Some(name) = plan.floor_name(plan.floor_of(cell_at((area.left, area.top)))) {
            self.line(&format!("  {name}"));
        }
        let rulers = plan.rulers(area).filter(|_| wants_rulers);
        let gutter = rulers.as_ref().map_or(0, |rulers| widest(&rulers.rows).len() + 1);
        if let Some(rulers) = &rulers {
            let interval = ruler_interval((widest(&rulers.columns).len() + 1) as f32 / 2.0);
            let mut line = String::new();
            for (index, column) in rulers.columns.iter().enumerate() {
                let indent = 2 + gutter + 2 * index;
                if column % interval == 0 && line.len() < indent {
                    line = format!("{line:indent$}{column}");
                }
            }
            self.line(&line);
        }
        for index in 0..area.height {
            let row = rulers.as_ref().map(|rulers| format!("{} ", rulers.rows[index as usize]));
            let mut line = format!("  {:>gutter$}", row.unwrap_or_default());
            for x in area.left..area.left + area.width {
                draw(cell_at((x, area.top + index))).write(&mut line, self.is_colored);
            }
            self.line(&line);
        }
    }
}
