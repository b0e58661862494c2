//! The template of one line of input, which serves both to read that line and to write it.

use crate::error::Error;
use crate::ruleset::placeholder::{Segment, segments};

/// One line of a case or of a list. A grid or a list that is alone in it takes many lines.
#[derive(Clone, Debug)]
pub(crate) struct Template {
    pub(crate) elements: Vec<Element>,
    /// As the rule file has it.
    text: String,
}

/// A case can name two cells, its start and its goal, and a line of a list can name two as well.
/// An element refers to one of the two by its index, 0 or 1.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Element {
    Space,
    /// A word or a sign that the input must have.
    Literal(String),
    /// A name with its `=`. The input may leave it out.
    Label(String),
    /// The input may leave it out, or break the line there.
    Comma,
    /// A number, with its name for messages.
    Number(Field, String),
    /// All the coordinates of a cell.
    Cell(usize),
    Heading(usize),
    Keys,
    /// The grid, and how many floors it has.
    Grid(Count),
    /// An index of [`Layout::lists`](super::Layout::lists), and how many lines that list has.
    List(usize, Count),
}

/// What a number in the input means.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Field {
    Height,
    Width,
    Size,
    /// An index of the header numbers, or in a list, of that list's numbers.
    Named(usize),
    Coordinate(usize, Axis),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Axis {
    Floor,
    Row,
    Column,
}

/// How many times something comes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Count {
    Fixed(usize),
    /// As often as the header number with this index says.
    Header(usize),
    /// As often as the input has it.
    Any,
}

impl Count {
    /// Its value in a case with these header numbers, unless it is left open.
    pub(crate) fn given(self, numbers: &[i64]) -> Option<usize> {
        match self {
            Self::Fixed(count) => Some(count),
            Self::Header(index) => Some(usize::try_from(numbers[index]).unwrap_or(usize::MAX)),
            Self::Any => None,
        }
    }
}

impl Element {
    /// Whether the input may have nothing for it.
    pub(crate) fn is_optional(&self) -> bool {
        matches!(self, Self::Space | Self::Label(_) | Self::Comma)
    }

    pub(crate) fn is_repeated(&self) -> bool {
        matches!(self, Self::Grid(_) | Self::List(..))
    }
}

impl Template {
    pub(super) fn parse(text: &str, scope: &mut Scope) -> Result<Self, Error> {
        let mut elements = Vec::new();
        for segment in segments(text.trim())? {
            match segment {
                Segment::Text(literal) => push_literal(literal, &mut elements),
                Segment::Placeholder(name) => elements.push(scope.element(name.trim())?),
            }
        }
        let template = Self { elements, text: text.trim().into() };
        let is_word = |element: &Element| match element {
            Element::Literal(text) => text.starts_with(|c: char| c.is_ascii_digit()),
            _ => matches!(element, Element::Number(..) | Element::Cell(_) | Element::Heading(_)),
        };
        if template.first_required().is_none() {
            Err(Error::new("a line of the layout needs a placeholder, such as {grid} or {height}"))
        } else if template.elements.len() > 1 && template.elements.contains(&Element::Keys) {
            Err(Error::new("`{keys}` needs a line to itself"))
        } else if template.elements.windows(2).any(|pair| pair.iter().all(is_word)) {
            Err(Error::new("two numbers need a space or a sign between them"))
        } else {
            Ok(template)
        }
    }

    pub(crate) fn first_required(&self) -> Option<&Element> {
        self.elements.iter().find(|element| !element.is_optional())
    }

    /// How many numbers it has, if it has nothing else.
    pub(crate) fn plain_numbers(&self) -> Option<usize> {
        let mut count = 0;
        for element in &self.elements {
            match element {
                Element::Number(..) => count += 1,
                Element::Space => {}
                _ => return None,
            }
        }
        Some(count)
    }

    pub(crate) fn gives_size(&self) -> bool {
        let is_size = |field| matches!(field, Field::Height | Field::Width | Field::Size);
        self.elements
            .iter()
            .any(|element| matches!(*element, Element::Number(field, _) if is_size(field)))
    }

    /// "the line `height width`". The braces stay where literal text stands beside them.
    pub(crate) fn in_words(&self) -> String {
        let has_text =
            |element: &Element| matches!(element, Element::Literal(_) | Element::Label(_));
        if self.elements.iter().any(has_text) {
            return format!("the line `{}`", self.text);
        }
        let words: Vec<&str> = self.text.split_whitespace().collect();
        format!("the line `{}`", words.join(" ").replace(['{', '}'], ""))
    }
}

fn is_name_part(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// Cuts literal text into spaces, labels, commas, words and single signs.
fn push_literal(mut text: &str, elements: &mut Vec<Element>) {
    while let Some(first) = text.chars().next() {
        let after_word = text.trim_start_matches(is_name_part);
        let up_to = |rest: &str| text[..text.len() - rest.len()].to_owned();
        let (element, rest) = if first.is_whitespace() {
            (Element::Space, text.trim_start())
        } else if first == ',' {
            (Element::Comma, &text[1..])
        } else if !is_name_part(first) {
            (Element::Literal(first.into()), &text[first.len_utf8()..])
        } else if let Some(rest) = after_word.trim_start().strip_prefix('=') {
            (Element::Label(up_to(rest)), rest)
        } else {
            (Element::Literal(up_to(after_word)), after_word)
        };
        elements.push(element);
        text = rest;
    }
}

/// What the placeholders mean in the lines of a case, or in the line of one list.
pub(super) struct Scope {
    /// The names of the two cells.
    cells: [&'static str; 2],
    /// Whether the bare name of each is that cell. If not, it is a number like any other.
    is_cell: [bool; 2],
    /// The lists that a line may name; `None` within a list.
    lists: Option<Vec<String>>,
    /// The numbers named so far.
    pub(super) numbers: Vec<String>,
}

impl Scope {
    pub(super) fn of_case(is_cell: [bool; 2], lists: Vec<String>) -> Self {
        Self { cells: ["start", "goal"], is_cell, lists: Some(lists), numbers: Vec::new() }
    }

    pub(super) fn of_list() -> Self {
        Self { cells: ["cell", "other"], is_cell: [true; 2], lists: None, numbers: Vec::new() }
    }

    pub(super) fn cell_names(&self) -> [&'static str; 2] {
        self.cells
    }

    fn element(&mut self, name: &str) -> Result<Element, Error> {
        let is_case = self.lists.is_some();
        let number = |field| Ok(Element::Number(field, name.into()));
        if let Some((count, repeated)) = name.split_once('*') {
            return self.repetition(count.trim(), repeated.trim());
        }
        for (index, cell) in self.cells.into_iter().enumerate() {
            match name.strip_prefix(cell) {
                Some("") if self.is_cell[index] => return Ok(Element::Cell(index)),
                Some(".floor") => return number(Field::Coordinate(index, Axis::Floor)),
                Some(".row") => return number(Field::Coordinate(index, Axis::Row)),
                Some(".column") => return number(Field::Coordinate(index, Axis::Column)),
                Some(".heading") if is_case => return Ok(Element::Heading(index)),
                _ => {}
            }
        }
        let is_name = name.starts_with(char::is_alphabetic) && name.chars().all(is_name_part);
        match name {
            "height" if is_case => number(Field::Height),
            "width" if is_case => number(Field::Width),
            "size" if is_case => number(Field::Size),
            "grid" if is_case => Ok(Element::Grid(Count::Fixed(1))),
            "keys" if is_case => Ok(Element::Keys),
            _ if !is_name || ["all", "any"].contains(&name) => {
                let cell = self.cells[0];
                Err(Error::new(format!("`{{{name}}}` cannot stand in a line of input")).with_help(
                    format!("write a number's name, or a part of a cell such as {{{cell}.row}}"),
                ))
            }
            _ if self.numbers.iter().any(|known| known == name) => {
                Err(Error::new(format!("`{{{name}}}` is given twice")))
            }
            _ => {
                self.numbers.push(name.into());
                number(Field::Named(self.numbers.len() - 1))
            }
        }
    }

    /// `{count * repeated}`.
    fn repetition(&self, count: &str, repeated: &str) -> Result<Element, Error> {
        let Some(lists) = &self.lists else {
            return Err(Error::new("a list cannot hold another list or a grid"));
        };
        let count = match (count.parse(), self.numbers.iter().position(|known| known == count)) {
            (_, Some(index)) => Count::Header(index),
            (Ok(fixed @ 1..=super::List::MAX_LINES), _) => Count::Fixed(fixed),
            _ if count == "any" => Count::Any,
            _ => {
                let known = self.numbers.iter().map(String::as_str);
                return Err(Error::unknown("count", count, known).with_help(
                    "a count is an earlier header number, a number from 1 to 1000000, or `any`",
                ));
            }
        };
        match lists.iter().position(|list| list == repeated) {
            _ if repeated == "grid" => Ok(Element::Grid(count)),
            Some(index) => Ok(Element::List(index, count)),
            None => {
                let known = lists.iter().map(String::as_str).chain(["grid"]);
                Err(Error::unknown("list", repeated, known))
            }
        }
    }
}
