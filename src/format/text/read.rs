//! Reads one case by walking the layout's templates. `write` is the same walk in reverse.

use super::lines::{LONGEST_LINE, longest_line};
use super::opening::INPUT_HEADING;
use super::record::{Record, mismatch, too_long_a_list};
use super::rows::{LineNumbers, Rows};
use super::scanner::Scanner;
use super::source::TextSource;
use crate::error::Error;
use crate::model::{Grid, Item};
use crate::ruleset::{Case, Count, Element, Layout, List, ListLine};
use crate::words::counted;

/// A case, with what is needed to tell the user about its text.
pub(super) struct ReadCase {
    pub(super) case: Case,
    pub(super) line_numbers: LineNumbers,
    pub(super) warnings: Vec<String>,
}

/// A case being read.
pub(super) struct CaseDraft<'a> {
    layout: &'a Layout,
    header: Record,
    rows: Option<Rows>,
    keys: Vec<Item>,
    lists: Vec<Vec<ListLine>>,
    warnings: Vec<String>,
}

impl<'a> CaseDraft<'a> {
    /// `follows_case` says whether another case came before this one.
    pub(super) fn read(
        source: &mut TextSource,
        layout: &'a Layout,
        follows_case: bool,
    ) -> Result<ReadCase, Error> {
        let mut reader = Self {
            layout,
            header: Record {
                is_header: true,
                height: layout.size.map(|[height, _]| height as usize),
                width: layout.size.map(|[_, width]| width as usize),
                numbers: smallvec::smallvec![0; layout.numbers.len()],
                ..Record::default()
            },
            rows: None,
            keys: Vec::new(),
            lists: vec![Vec::new(); layout.lists.len()],
            warnings: Vec::new(),
        };
        reader.check_size(source)?;
        for (index, template) in layout.lines.iter().enumerate() {
            match template.elements[..] {
                [Element::Grid(_)] if !layout.style.is_array() => reader.read_rows(source, 0)?,
                [Element::List(list, count)] => reader.read_list(source, list, count)?,
                [Element::Keys] => {
                    let line = source.expect_line(LONGEST_LINE, || layout.in_words(template))?;
                    reader.keys = source.held_keys(&line)?;
                }
                _ => reader.read_line(source, index, follows_case)?,
            }
        }
        reader.finish(source)
    }

    /// Reads line `index` of the layout, which may be broken over several lines of input.
    fn read_line(
        &mut self,
        source: &mut TextSource,
        index: usize,
        follows_case: bool,
    ) -> Result<(), Error> {
        let layout = self.layout;
        let template = &layout.lines[index];
        let line = source.expect_line(longest_line(template), || layout.in_words(template))?;
        let may_be_row = follows_case && index == 0 && line.words().nth(1).is_none();
        let mut scanner = Scanner::new(line);
        if matches!(template.elements[0], Element::Label(_)) {
            scanner.eat(INPUT_HEADING);
        }
        let outcome = self.read_elements(source, index, &mut scanner);
        if outcome.is_err()
            && may_be_row
            && template.plain_numbers().is_some_and(|count| count > 1)
            && source.alphabet.is_all_glyphs(&scanner.line)
        {
            let help = "does the case above have more rows than its header says?";
            return outcome.map_err(|error| error.with_help(help));
        }
        outcome?;
        let line = &scanner.line;
        self.check_size(source).map_err(|error| error.at_line(line.number, 1, &line.text))
    }

    fn read_elements(
        &mut self,
        source: &mut TextSource,
        index: usize,
        scanner: &mut Scanner,
    ) -> Result<(), Error> {
        let template = &self.layout.lines[index];
        let mut may_break = false;
        for (order, element) in template.elements.iter().enumerate() {
            let rest = &template.elements[order..];
            // A line may be broken around a label or a comma, and after an array.
            let is_joint = matches!(element, Element::Label(_) | Element::Comma);
            if (may_break || is_joint) && !rest.iter().all(Element::is_optional) {
                source.go_on(scanner, || format!("the rest of {}", template.in_words()))?;
            }
            match *element {
                Element::Grid(_) => {
                    let has_more = !rest[1..].iter().all(Element::is_optional);
                    let lines_below = self.layout.lines.len() - index - 1;
                    self.read_grid(source, scanner, lines_below + usize::from(has_more))?;
                }
                Element::List(list, count) => self.read_list_array(source, scanner, list, count)?,
                _ => source.read_element(element, template, scanner, &mut self.header)?,
            }
            may_break = is_joint || element.is_repeated();
        }
        if !template.elements.last().is_some_and(Element::is_repeated) {
            return if scanner.is_at_end() { Ok(()) } else { Err(mismatch(scanner, template)) };
        }
        // An array is often copied out of a program.
        while scanner.eat(";") || scanner.eat(",") {}
        if scanner.is_at_end() { Ok(()) } else { Err(scanner.error("more text after the array")) }
    }

    /// The floors, the rows of a floor and the columns, with 1 for whatever is not known yet.
    fn size(&self) -> [usize; 3] {
        match &self.rows {
            Some(rows) => [rows.floors, rows.height.unwrap_or(1), rows.width.unwrap_or(1)],
            None => [
                self.layout.floors.given(&self.header.numbers).unwrap_or(1).max(1),
                self.header.height.unwrap_or(1),
                self.header.width.unwrap_or(1),
            ],
        }
    }

    fn check_size(&self, source: &TextSource) -> Result<(), Error> {
        let [floors, height, width] = self.size();
        source.check_size(floors.saturating_mul(height), width)
    }

    fn new_rows(&self, source: &mut TextSource) -> Result<Rows, Error> {
        self.check_size(source)?;
        if !self.layout.starts_with_grid() {
            source.check_titles_above_header(self.header.width)?;
        }
        let floors = self.layout.floors.given(&self.header.numbers);
        Rows::new(floors, self.header.height, self.header.width)
    }

    fn read_rows(&mut self, source: &mut TextSource, spared: usize) -> Result<(), Error> {
        let mut rows = self.new_rows(source)?;
        let elsewhere = source.lines.spaces_are_rows;
        source.lines.spaces_are_rows = self.layout.space_is_glyph;
        source.read_rows(&mut rows, spared)?;
        source.lines.spaces_are_rows = elsewhere;
        self.warnings = source.doubtful_titles(rows.width.unwrap_or(0));
        self.rows = Some(rows);
        Ok(())
    }

    /// Reads the grid as an array, or as plain rows that leave `spared` lines for what follows.
    fn read_grid(
        &mut self,
        source: &mut TextSource,
        scanner: &mut Scanner,
        spared: usize,
    ) -> Result<(), Error> {
        if let Some(start) = source.array_start(scanner.rest()) {
            scanner.skip(start);
            let mut rows = self.new_rows(source)?;
            source.titles.clear();
            source.read_grid_array(scanner, &mut rows)?;
            self.rows = Some(rows);
            return Ok(());
        }
        // With a list to come, there is no telling how many lines to spare.
        let has_end = self.header.height.is_some() || self.layout.lists.is_empty();
        if !has_end || !scanner.is_at_start() || source.alphabet.is_title(&scanner.line) {
            return Err(scanner.error(format!("expected {}", self.layout.grid_in_words())));
        }
        source.lines.hand_back(scanner.line.clone());
        let length = scanner.rest().len();
        scanner.skip(length);
        self.read_rows(source, spared)
    }

    /// Reads a list that has a line for each member.
    fn read_list(
        &mut self,
        source: &mut TextSource,
        index: usize,
        count: Count,
    ) -> Result<(), Error> {
        let list = &self.layout.lists[index];
        let due = count.given(&self.header.numbers);
        while Some(self.lists[index].len()) != due {
            let number = self.lists[index].len() + 1;
            let awaited = |due| format!("line {number} of the {due} in the list `{}`", list.name);
            let mut scanner = match (source.lines.next_filled(LONGEST_LINE)?, due) {
                (Some(line), _) => Scanner::new(line),
                (None, Some(due)) => return Err(source.ended_before(&awaited(due))),
                (None, None) => break,
            };
            let mut record = read_member(source, &mut scanner, list, false);
            if record.is_ok() && !scanner.is_at_end() {
                record = Err(mismatch(&scanner, &list.line));
            }
            let record = record.map_err(|error| match due {
                Some(due) => error.with_help(format!("this should be {}", awaited(due))),
                None => error,
            })?;
            self.add_member(index, &record, &scanner)?;
        }
        Ok(())
    }

    /// Reads a list that is an array, with an array for each member.
    fn read_list_array(
        &mut self,
        source: &mut TextSource,
        scanner: &mut Scanner,
        index: usize,
        count: Count,
    ) -> Result<(), Error> {
        let list = &self.layout.lists[index];
        let what = format!("the list `{}`", list.name);
        let start = scanner.clone();
        let found = source.read_array(scanner, &what, |source, scanner| {
            let close = scanner.eat_opening().ok_or_else(|| scanner.error("expected `[`"))?;
            let record = read_member(source, scanner, list, true)?;
            if !scanner.eat(close) {
                return Err(scanner.error(format!("expected `{close}`")));
            }
            self.add_member(index, &record, scanner)
        })?;
        match count.given(&self.header.numbers) {
            Some(due) if due != found => {
                let found = counted(found, "member");
                Err(start.error(format!("{what} has {found}, but there should be {due}")))
            }
            _ => Ok(()),
        }
    }

    fn add_member(&mut self, index: usize, record: &Record, end: &Scanner) -> Result<(), Error> {
        let [Some(cell), other] = &record.cells else {
            return Err(end.error("this line names no cell"));
        };
        let other = other.as_ref().unwrap_or(cell);
        let size = self.size();
        let line = ListLine {
            cells: [
                cell.on_map(size, "cell", self.layout)?,
                other.on_map(size, "cell", self.layout)?,
            ],
            numbers: record.numbers.iter().copied().collect(),
        };
        if self.layout.lists[index].is_between && !line.is_side_by_side(size[1] as u32) {
            return Err(other.place.error("the two cells do not share a side"));
        }
        if self.lists[index].len() == List::MAX_LINES {
            return Err(cell.place.error(too_long_a_list()));
        }
        self.lists[index].push(line);
        Ok(())
    }

    fn finish(self, source: &mut TextSource) -> Result<ReadCase, Error> {
        let size = self.size();
        let [floors, height, width] = size;
        let mut ends = [None; 2];
        for (index, what) in ["start", "goal"].into_iter().enumerate() {
            if let Some(cell) = &self.header.cells[index] {
                ends[index] = Some(cell.on_map(size, what, self.layout)?);
            }
        }
        let (grid, values, line_numbers) = match self.rows {
            Some(rows) => (Grid::new(width as u32, rows.cells), rows.values, rows.line_numbers),
            None => {
                Grid::check_memory::<u16>(height * width)?;
                let grid = Grid::filled(height as u32, width as u32, source.rules.filler());
                (grid, Vec::new(), LineNumbers::default())
            }
        };
        let case = Case {
            grid,
            floors: floors as u32,
            values,
            numbers: self.header.numbers,
            keys: self.keys,
            ends,
            headings: self.header.headings,
            lists: self.lists,
        };
        Ok(ReadCase { case, line_numbers, warnings: self.warnings })
    }
}

/// Reads the numbers of one member of `list`. In an array, commas stand in place of its spaces.
fn read_member(
    source: &TextSource,
    scanner: &mut Scanner,
    list: &List,
    is_in_array: bool,
) -> Result<Record, Error> {
    let template = &list.line;
    let numbers = smallvec::smallvec![0; list.numbers.len()];
    let mut record = Record { numbers, ..Record::default() };
    for element in &template.elements {
        source.read_element(element, template, scanner, &mut record)?;
        if is_in_array && *element == Element::Space {
            scanner.eat(",");
        }
    }
    Ok(record)
}
