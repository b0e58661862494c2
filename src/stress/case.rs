//! One case as it is generated and shrunk, and its text in a rule set's layout.

use crate::model::{Cells, Grid, Item, Position, Tile};
use crate::ruleset::{BlankLine, Cases, Field, GridStyle, Level, Line, Parts, RuleSet};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Case {
    pub(super) grid: Grid,
    /// The header numbers, in the layout's order.
    pub(super) numbers: Vec<u32>,
    /// The keys of the key line.
    pub(super) keys: Vec<Item>,
}

/// A grid with `tile` of each cell, asked in reading order.
pub(super) fn grid_of(height: u32, width: u32, mut tile: impl FnMut(Position) -> Tile) -> Grid {
    let mut cells = Cells::Narrow(Vec::with_capacity(height as usize * width as usize));
    (0..height)
        .for_each(|row| (0..width).for_each(|column| cells.push(tile(Position::new(row, column)))));
    Grid::new(width, cells)
}

pub(super) fn is_on_border(grid: &Grid, cell: Position) -> bool {
    cell.row == 0
        || cell.column == 0
        || cell.row + 1 == grid.height()
        || cell.column + 1 == grid.width()
}

impl Case {
    /// How far a search of it may go before another case is the better use of the time.
    pub(super) fn states_allowed(&self) -> u64 {
        let area = self.grid.area() as u64;
        (400 * area).clamp(10_000, 300_000) + 12 * area
    }

    pub(super) fn level(&self, rules: &RuleSet) -> Option<Level> {
        let numbers = self.numbers.iter().map(|&number| number.into()).collect();
        let held = self.keys.iter().map(|&key| (key, 1)).collect();
        Level::assemble(rules, self.grid.clone(), Parts { numbers, held, ..Parts::default() }).ok()
    }

    /// Whether its text means this case. Blanks as cells, or a bare grid's first row, could be read otherwise.
    pub(super) fn reads_back(&self, rules: &RuleSet) -> bool {
        let layout = rules.layout();
        let is_plain = !layout.space_is_glyph && matches!(layout.lines[0], Line::Numbers(_));
        let ends_input = layout.cases == Cases::ZeroTerminated
            && matches!(&layout.lines[0], Line::Numbers(fields) if fields.iter().all(|&field| self.number(field) == 0));
        !ends_input
            && (is_plain
                || rules.level(&input(rules, [self])).is_ok_and(|level| *level.grid() == self.grid))
    }

    fn number(&self, field: Field) -> u32 {
        match field {
            Field::Height | Field::Size => self.grid.height(),
            Field::Width => self.grid.width(),
            Field::Named(index) => self.numbers[index],
        }
    }

    fn write(&self, rules: &RuleSet, text: &mut String) {
        let (layout, legend) = (rules.layout(), rules.legend());
        for line in &layout.lines {
            match line {
                Line::Numbers(fields) => {
                    let numbers: Vec<String> =
                        fields.iter().map(|&field| self.number(field).to_string()).collect();
                    text.push_str(&numbers.join(" "));
                }
                Line::Keys if self.keys.is_empty() => text.push_str(&layout.no_keys),
                Line::Keys => {
                    text.extend(self.keys.iter().map(|&key| legend.item(key).name.as_str()))
                }
                Line::Grid => self.write_grid(rules, text),
            }
            text.push('\n');
        }
    }

    fn write_grid(&self, rules: &RuleSet, text: &mut String) {
        let style = rules.layout().style;
        let (opening, between_cells, between_rows, closing) = match style {
            GridStyle::Spaced if !rules.layout().space_is_glyph => ("", " ", "\n", ""),
            GridStyle::Plain | GridStyle::Spaced => ("", "", "\n", ""),
            GridStyle::Json => ("[\"", "", "\",\"", "\"]"),
        };
        for (cell, tile) in self.grid.iter() {
            text.push_str(match (cell.row, cell.column) {
                (0, 0) => opening,
                (_, 0) => between_rows,
                _ => between_cells,
            });
            let glyph = &rules.legend().tile(tile).name;
            if style == GridStyle::Json && matches!(glyph.as_str(), "\"" | "\\") {
                text.push('\\');
            }
            text.push_str(glyph);
        }
        text.push_str(closing);
    }
}

pub(super) fn has_field(rules: &RuleSet, wanted: Field) -> bool {
    rules
        .layout()
        .lines
        .iter()
        .any(|line| matches!(line, Line::Numbers(fields) if fields.contains(&wanted)))
}

/// The whole input that holds `cases`.
pub(super) fn input<'a>(
    rules: &RuleSet,
    cases: impl IntoIterator<Item = &'a Case, IntoIter: ExactSizeIterator>,
) -> String {
    let (layout, cases) = (rules.layout(), cases.into_iter());
    let count = cases.len();
    let blank = rules.limits().blank_line.unwrap_or_default();
    // Only an empty line can end rows that nothing counts.
    let is_open = layout.style != GridStyle::Json
        && !has_field(rules, Field::Height)
        && !has_field(rules, Field::Size);
    let mut text =
        if layout.cases == Cases::Counted { format!("{count}\n") } else { String::new() };
    for (index, case) in cases.enumerate() {
        case.write(rules, &mut text);
        let has_more = index + 1 < count;
        let must_end = is_open && (has_more || layout.cases == Cases::ZeroTerminated);
        if must_end
            || blank == BlankLine::AfterCases
            || (blank == BlankLine::BetweenCases && has_more)
        {
            text.push('\n');
        }
    }
    if let (Cases::ZeroTerminated, Line::Numbers(fields)) = (layout.cases, &layout.lines[0]) {
        text.push_str(&vec!["0"; fields.len()].join(" "));
        text.push('\n');
    }
    text
}
