//! The `[input]` table: the form of a puzzle's text, and how a case in that form becomes a level.
//!
//! A [`Layout`] is a list of [`Template`]s. `format::text` walks them to read a [`Case`] and to
//! write one, so the two cannot disagree about the form.

mod assemble;
mod build;
mod case;
mod fields;
mod rewrite;
mod stencil;
mod template;
mod tiles;

pub(crate) use case::{Case, ListLine};
pub(super) use fields::InputFields;
pub(crate) use fields::{Cases, GridStyle};
pub(crate) use rewrite::Rewrite;
pub(super) use stencil::Sample;
pub(crate) use stencil::Stencil;
pub(crate) use template::{Axis, Count, Element, Field, Template};

use crate::model::Direction;

#[derive(Clone, Debug)]
pub(crate) struct Layout {
    pub(crate) cases: Cases,
    /// Never empty.
    pub(crate) lines: Vec<Template>,
    pub(crate) style: GridStyle,
    pub(crate) no_keys: String,
    /// The names of the header numbers.
    pub(crate) numbers: Vec<String>,
    /// Whether a space is a cell, so that no blank in a row can be skipped.
    pub(crate) space_is_glyph: bool,
    /// The height and the width of every floor, if the rule file fixes them.
    pub(crate) size: Option<[u32; 2]>,
    pub(crate) floors: Count,
    /// The number that the input gives to the first row, column and floor.
    pub(crate) counts_from: i64,
    /// Each heading with its code in the input.
    pub(crate) headings: Vec<(String, Direction)>,
    /// What starts a line that counts as blank.
    pub(crate) comments: Vec<String>,
    /// The handlers of a cell that is a number.
    pub(crate) number_cells: Option<Stencil>,
    /// The handlers of every cell of a map that has no grid in the input.
    pub(crate) fill: Option<Stencil>,
    pub(crate) lists: Vec<List>,
    pub(crate) rewrites: Vec<Rewrite>,
}

/// Lines of input that each add handlers to the map.
#[derive(Clone, Debug)]
pub(crate) struct List {
    pub(crate) name: String,
    pub(crate) line: Template,
    /// The names of the numbers in a line.
    pub(crate) numbers: Vec<String>,
    /// Whether a line names a second cell.
    pub(crate) has_other: bool,
    /// Whether the handlers stand between the two cells, and not on the first.
    pub(crate) is_between: bool,
    pub(crate) handlers: Stencil,
}

impl List {
    pub(crate) const MAX_LINES: usize = 1_000_000;
}

impl Layout {
    /// The elements of all its lines, in order.
    pub(crate) fn elements(&self) -> impl Iterator<Item = &Element> + Clone {
        self.lines.iter().flat_map(|line| &line.elements)
    }

    pub(crate) fn has_field(&self, wanted: Field) -> bool {
        self.elements()
            .any(|element| matches!(element, Element::Number(field, _) if *field == wanted))
    }

    pub(crate) fn has_element(&self, wanted: &Element) -> bool {
        self.elements().any(|element| element == wanted)
    }

    pub(crate) fn has_grid(&self) -> bool {
        self.elements().any(|element| matches!(element, Element::Grid(_)))
    }

    pub(crate) fn has_floors(&self) -> bool {
        self.floors != Count::Fixed(1)
    }

    /// Whether the rows of a floor are counted before they come.
    pub(crate) fn knows_height(&self) -> bool {
        self.size.is_some() || self.has_field(Field::Height) || self.has_field(Field::Size)
    }

    /// Whether the input gives the start (`end` is 0) or the goal (1).
    pub(crate) fn gives_cell(&self, end: usize) -> bool {
        self.has_element(&Element::Cell(end)) || self.has_field(Field::Coordinate(end, Axis::Row))
    }

    /// The coordinates of a cell, in the order in which they are written.
    pub(crate) fn axes(&self) -> &'static [Axis] {
        let all = &[Axis::Floor, Axis::Row, Axis::Column];
        if self.has_floors() { all } else { &all[1..] }
    }

    pub(crate) fn starts_with_grid(&self) -> bool {
        matches!(self.lines[0].first_required(), Some(Element::Grid(_)))
    }

    /// The whole input in a sentence.
    pub(crate) fn summary(&self) -> String {
        let lines: Vec<String> = self.lines.iter().map(|line| self.in_words(line)).collect();
        let case = lines.join(", then ");
        match self.cases {
            Cases::Single => case,
            Cases::Counted => format!("the number of cases, and for each {case}"),
            Cases::ZeroTerminated => {
                format!("for each case {case}; after the last, a line of zeros")
            }
            Cases::UntilEnd => format!("for each case {case}"),
        }
    }

    /// What one of its lines should hold, for messages.
    pub(crate) fn in_words(&self, line: &Template) -> String {
        match line.elements[..] {
            [Element::Grid(_)] => self.grid_in_words().into(),
            [Element::Keys] => "the key line".into(),
            [Element::List(index, _)] => {
                let list = &self.lists[index];
                format!("{} for each of `{}`", list.line.in_words(), list.name)
            }
            _ => line.in_words(),
        }
    }

    pub(crate) fn grid_in_words(&self) -> &'static str {
        match (self.style, self.has_floors()) {
            (GridStyle::Json | GridStyle::Nested, true) => "the grid as an array of floors",
            (GridStyle::Json, false) => "the grid as a JSON array of strings",
            (GridStyle::Nested, false) => "the grid as an array of rows",
            (_, true) => "the rows of each floor",
            (_, false) => "the rows of a grid",
        }
    }
}
