//! Writes cases by walking the layout's templates, in the form that the puzzle's judge uses.

use std::fmt::Write;
use std::ops::Range;

use crate::model::Position;
use crate::ruleset::{
    BlankLine, Case, Cases, Element, Field, GridStyle, Layout, ListLine, RuleSet, Template,
};

/// The whole input that holds `cases`.
pub(crate) fn write_input<'a>(
    rules: &RuleSet,
    cases: impl IntoIterator<Item = &'a Case, IntoIter: ExactSizeIterator>,
) -> String {
    let layout = rules.layout();
    let cases = cases.into_iter();
    let count = cases.len();
    let blank_line = rules.limits().blank_line.unwrap_or_default();
    // Only a blank line can end rows that nothing counts.
    let is_open = !layout.style.is_array() && !layout.knows_height();
    let mut text = String::new();
    if layout.cases == Cases::Counted {
        text = format!("{count}\n");
    }
    for (index, case) in cases.enumerate() {
        Writer { rules, layout, case, text: &mut text }.write_case();
        let has_more = index + 1 < count;
        let needs_gap = is_open && (has_more || layout.cases == Cases::ZeroTerminated);
        if needs_gap
            || blank_line == BlankLine::AfterCases
            || (blank_line == BlankLine::BetweenCases && has_more)
        {
            text.push('\n');
        }
    }
    if layout.cases == Cases::ZeroTerminated {
        text += &vec!["0"; layout.lines[0].plain_numbers().unwrap_or(1)].join(" ");
        text.push('\n');
    }
    text
}

struct Writer<'a> {
    rules: &'a RuleSet,
    layout: &'a Layout,
    case: &'a Case,
    text: &'a mut String,
}

/// The values for the placeholders of one line, and how they are set apart.
#[derive(Clone, Copy)]
struct Values<'a> {
    numbers: &'a [i64],
    cells: [Position; 2],
    /// What stands for a space of the template, and between the coordinates of a cell.
    space: &'a str,
}

impl<'a> Values<'a> {
    fn of_member(member: &'a ListLine, space: &'a str) -> Self {
        Self { numbers: &member.numbers, cells: member.cells, space }
    }
}

impl Writer<'_> {
    fn write_case(&mut self) {
        let Self { layout, case, .. } = *self;
        let cells = case.ends.map(Option::unwrap_or_default);
        for template in &layout.lines {
            if let [Element::List(list, _)] = template.elements[..] {
                for member in &case.lists[list] {
                    self.write_line(&layout.lists[list].line, Values::of_member(member, " "));
                    self.text.push('\n');
                }
            } else {
                self.write_line(template, Values { numbers: &case.numbers, cells, space: " " });
                self.text.push('\n');
            }
        }
    }

    fn write_line(&mut self, template: &Template, values: Values) {
        let Self { rules, layout, case, .. } = *self;
        let mut follows_label = false;
        for element in &template.elements {
            match element {
                Element::Space => self.text.push_str(values.space),
                Element::Comma => self.text.push(','),
                Element::Literal(text) | Element::Label(text) => self.text.push_str(text),
                Element::Number(field, _) => self.write_number(match *field {
                    Field::Height | Field::Size => case.floor_height().into(),
                    Field::Width => case.grid.width().into(),
                    Field::Named(index) => values.numbers[index],
                    Field::Coordinate(cell, axis) => {
                        case.coordinate(values.cells[cell], axis, layout)
                    }
                }),
                Element::Cell(cell) if follows_label => {
                    let numbers = case.coordinates(values.cells[*cell], ",", layout);
                    self.text.extend(["[", &numbers, "]"]);
                }
                Element::Cell(cell) => {
                    self.text.push_str(&case.coordinates(
                        values.cells[*cell],
                        values.space,
                        layout,
                    ));
                }
                Element::Heading(end) => {
                    let is_it = |(_, heading): &&_| Some(*heading) == case.headings[*end];
                    self.text.extend(layout.headings.iter().find(is_it).map(|(code, _)| &**code));
                }
                Element::Keys if case.keys.is_empty() => self.text.push_str(&layout.no_keys),
                Element::Keys => {
                    self.text.extend(case.keys.iter().map(|&key| &*rules.legend().item(key).name));
                }
                Element::Grid(_) => self.write_grid(),
                Element::List(list, _) => {
                    let members = &case.lists[*list];
                    self.write_each(0..members.len(), ARRAY, |writer, index| {
                        writer.text.push('[');
                        let values = Values::of_member(&members[index], ",");
                        writer.write_line(&layout.lists[*list].line, values);
                        writer.text.push(']');
                    });
                }
            }
            if *element != Element::Space {
                follows_label = matches!(element, Element::Label(_));
            }
        }
    }

    fn write_number(&mut self, number: i64) {
        // Writing to a string cannot fail.
        let _ = write!(self.text, "{number}");
    }

    fn write_each(
        &mut self,
        indices: Range<usize>,
        [open, between, close]: Punctuation,
        mut write: impl FnMut(&mut Self, usize),
    ) {
        self.text.push_str(open);
        for index in indices.clone() {
            if index > indices.start {
                self.text.push_str(between);
            }
            write(self, index);
        }
        self.text.push_str(close);
    }

    fn write_grid(&mut self) {
        let layout = self.layout;
        let [floors, rows, cells] = match layout.style {
            GridStyle::Spaced if !layout.space_is_glyph => [PARAGRAPHS, LINES, ["", " ", ""]],
            GridStyle::Plain | GridStyle::Spaced => [PARAGRAPHS, LINES, NONE],
            GridStyle::Json => [ARRAY, ARRAY, ["\"", "", "\""]],
            GridStyle::Nested => [ARRAY, ARRAY, ARRAY],
        };
        let floors = if layout.has_floors() { floors } else { NONE };
        let mut glyphs = self.rules.legend().bound().filter_map(|(_, info)| info.glyph());
        let is_quoted =
            layout.style == GridStyle::Nested && glyphs.any(|glyph| !glyph.is_ascii_digit());
        let height = self.case.floor_height() as usize;
        let width = self.case.grid.width() as usize;
        self.write_each(0..self.case.floors as usize, floors, |writer, floor| {
            writer.write_each(floor * height..(floor + 1) * height, rows, |writer, row| {
                writer.write_each(row * width..(row + 1) * width, cells, |writer, index| {
                    writer.write_cell(index, is_quoted);
                });
            });
        });
    }

    fn write_cell(&mut self, index: usize, is_quoted: bool) {
        let tile = self.case.grid.tile(index);
        if self.layout.number_cells.as_ref().is_some_and(|stencil| stencil.sample == tile) {
            return self.write_number(self.case.values[index]);
        }
        let glyph = self.rules.legend().tile(tile).name.as_str();
        let quote = if is_quoted { "\"" } else { "" };
        let needs_escape = self.layout.style.is_array() && matches!(glyph, "\"" | "\\");
        self.text.extend([quote, if needs_escape { "\\" } else { "" }, glyph, quote]);
    }
}

/// What comes before a sequence, between its members, and after it.
type Punctuation = [&'static str; 3];

const NONE: Punctuation = ["", "", ""];
const LINES: Punctuation = ["", "\n", ""];
const PARAGRAPHS: Punctuation = ["", "\n\n", ""];
const ARRAY: Punctuation = ["[", ",", "]"];
