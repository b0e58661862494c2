//! The numbers, cells, headings and keys in a line.

use smallvec::SmallVec;

use super::alphabet::as_ranges;
use super::lines::Line;
use super::scanner::Scanner;
use super::source::TextSource;
use crate::error::Error;
use crate::model::{Direction, Item, Position};
use crate::ruleset::{Axis, Count, Element, Field, Layout, List, Template};
use crate::words::{is_blank, listed};

/// What the header lines of a case have said so far, or what one line of a list has.
#[derive(Default)]
pub(super) struct Record {
    pub(super) is_header: bool,
    pub(super) height: Option<usize>,
    pub(super) width: Option<usize>,
    pub(super) numbers: SmallVec<[i64; 4]>,
    pub(super) cells: [Option<Coordinates>; 2],
    pub(super) headings: [Option<Direction>; 2],
}

/// A cell as the input has it, which may come before the size of the map does.
pub(super) struct Coordinates {
    /// By [`Axis`].
    numbers: [i64; 3],
    pub(super) place: Scanner,
}

impl Coordinates {
    /// The cell on a map of this many floors, rows on a floor, and columns.
    pub(super) fn on_map(
        &self,
        size: [usize; 3],
        what: &str,
        layout: &Layout,
    ) -> Result<Position, Error> {
        let first = layout.counts_from;
        let mut indices = [0; 3];
        for (axis, name) in ["floor", "row", "column"].into_iter().enumerate() {
            let number = self.numbers[axis];
            let last = first + size[axis] as i64 - 1;
            if !(first..=last).contains(&number) {
                let cause = format!("the {what} is off the map: there is no {name} {number}");
                let help = format!("the {name}s run from {first} to {last}");
                return Err(self.place.error(cause).with_help(help));
            }
            indices[axis] = (number - first) as u32;
        }
        let [floor, row, column] = indices;
        Ok(Position::new(floor * size[Axis::Row as usize] as u32 + row, column))
    }
}

/// The error for input that does not fit `template` at `scanner`.
pub(super) fn mismatch(scanner: &Scanner, template: &Template) -> Error {
    let cause = format!("expected {}", template.in_words());
    // With too few or too many numbers there is no telling which one is at fault.
    match template.plain_numbers() {
        Some(count) if count != scanner.line.words().count() => scanner.line.error(cause),
        _ => scanner.error(cause),
    }
}

impl TextSource {
    /// Reads one element of `template` that is neither a grid nor a list.
    pub(super) fn read_element(
        &self,
        element: &Element,
        template: &Template,
        scanner: &mut Scanner,
        record: &mut Record,
    ) -> Result<(), Error> {
        match element {
            Element::Space if scanner.is_inside_word() => return Err(mismatch(scanner, template)),
            Element::Literal(text) => {
                if !scanner.eat(text) {
                    return Err(mismatch(scanner, template));
                }
            }
            Element::Label(label) => {
                scanner.eat_label(label);
            }
            Element::Comma => {
                scanner.eat(",");
            }
            Element::Number(field, name) => {
                let place = scanner.clone();
                let number = scanner.number().ok_or_else(|| mismatch(scanner, template))?;
                if record.is_header {
                    self.check_header_number(*field, name, number)
                        .map_err(|cause| place.error(cause))?;
                } else if number == i64::MAX {
                    // All larger numbers come to this one, so they would name the same key.
                    return Err(place.error("this number is too large for 64 bits"));
                }
                self.store(*field, number, place, record);
            }
            Element::Cell(index) => self.read_cell(*index, template, scanner, record)?,
            Element::Heading(index) => record.headings[*index] = Some(self.read_heading(scanner)?),
            Element::Space | Element::Keys | Element::Grid(_) | Element::List(..) => {}
        }
        Ok(())
    }

    fn check_header_number(&self, field: Field, name: &str, number: i64) -> Result<(), String> {
        let layout = self.rules.layout();
        let counts_list = |count: Count| {
            layout
                .elements()
                .any(|element| matches!(element, Element::List(_, own) if *own == count))
        };
        let least = match field {
            Field::Coordinate(..) => return Ok(()),
            Field::Named(index) if number > List::MAX_LINES as i64 => {
                if counts_list(Count::Header(index)) {
                    return Err(too_long_a_list());
                }
                0
            }
            Field::Named(index) => i64::from(layout.floors == Count::Header(index)),
            Field::Height | Field::Width | Field::Size => 1,
        };
        if number < least { Err(format!("`{name}` cannot be less than {least}")) } else { Ok(()) }
    }

    fn store(&self, field: Field, number: i64, place: Scanner, record: &mut Record) {
        let length = Some(usize::try_from(number).unwrap_or(usize::MAX));
        match field {
            Field::Height => record.height = length,
            Field::Width => record.width = length,
            Field::Size => (record.height, record.width) = (length, length),
            Field::Named(index) => record.numbers[index] = number,
            Field::Coordinate(index, axis) => {
                let numbers = [self.rules.layout().counts_from; 3];
                let cell = record.cells[index].get_or_insert(Coordinates { numbers, place });
                cell.numbers[axis as usize] = number;
            }
        }
    }

    /// Reads `3 4`, `3,4`, `[3,4]` or `(3, 4)`.
    fn read_cell(
        &self,
        index: usize,
        template: &Template,
        scanner: &mut Scanner,
        record: &mut Record,
    ) -> Result<(), Error> {
        let place = scanner.clone();
        let close = scanner.eat_opening();
        for (order, &axis) in self.rules.layout().axes().iter().enumerate() {
            if order > 0 && scanner.is_inside_word() {
                return Err(mismatch(scanner, template));
            }
            if order > 0 {
                scanner.eat(",");
            }
            let number = scanner.number().ok_or_else(|| mismatch(scanner, template))?;
            self.store(Field::Coordinate(index, axis), number, place.clone(), record);
        }
        match close {
            Some(close) if !scanner.eat(close) => Err(scanner.error(format!("expected `{close}`"))),
            _ => Ok(()),
        }
    }

    pub(super) fn read_heading(&self, scanner: &mut Scanner) -> Result<Direction, Error> {
        let headings = &self.rules.layout().headings;
        let place = scanner.clone();
        let code = scanner.quoted()?.unwrap_or_else(|| scanner.word().to_owned());
        let found = headings.iter().find(|(known, _)| *known == code);
        found.map(|&(_, direction)| direction).ok_or_else(|| {
            let codes = listed(headings.iter().map(|(code, _)| format!("`{code}`")), "or");
            place.error(format!("expected a heading: {codes}"))
        })
    }

    pub(super) fn held_keys(&self, line: &Line) -> Result<Vec<Item>, Error> {
        let no_keys = &self.rules.layout().no_keys;
        let mut held = Vec::new();
        if line.trimmed() == no_keys {
            return Ok(held);
        }
        let keys = self.rules.legend().items().filter(|info| info.is_key);
        for (index, letter) in line.text.chars().enumerate().filter(|&(_, c)| !is_blank(c)) {
            if let Some(info) = keys.clone().find(|info| info.name.chars().eq([letter])) {
                held.push(info.item);
                continue;
            }
            let cause = match line.words().count() > 1 && line.is_numbers() {
                true => "the key line is missing".into(),
                false => format!("`{letter}` in the key line is no key"),
            };
            let letters = as_ranges(keys.filter_map(|info| info.name.parse().ok()));
            return Err(line.error_at(index, cause).with_help(format!(
                "after the grid comes a line of the keys held ({letters}), or `{no_keys}` for none"
            )));
        }
        Ok(held)
    }
}

pub(super) fn too_long_a_list() -> String {
    format!("the list is longer than the limit of {} lines", List::MAX_LINES)
}
