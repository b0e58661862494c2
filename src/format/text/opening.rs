//! What stands above a case: titles, comments, and perhaps the count of cases.

use super::lines::{LONGEST_ROW, Line, longest_line};
use super::scanner::Scanner;
use super::source::TextSource;
use crate::error::{Error, Setting};
use crate::ruleset::{Cases, Element};

pub(super) const MAX_TITLE_LINES: usize = 199;

/// What stands before the input in an example of LeetCode's.
pub(super) const INPUT_HEADING: &str = "Input:";

impl TextSource {
    /// Whether a case starts with a plain row.
    pub(super) fn is_bare(&self) -> bool {
        self.rules.layout().starts_with_grid() && !self.rules.layout().style.is_array()
    }

    /// Reads up to the first case. Returns the count of cases, if the input gives one.
    pub(super) fn open(&mut self) -> Result<Option<u64>, Error> {
        self.skip_titles(self.is_bare(), self.rules.layout().cases == Cases::Counted)
    }

    /// Reads up to the first line of a case, which is a plain row if `is_bare`, or up to a count.
    pub(super) fn skip_titles(
        &mut self,
        is_bare: bool,
        takes_count: bool,
    ) -> Result<Option<u64>, Error> {
        let longest = longest_line(&self.rules.layout().lines[0]);
        let mut titles = Vec::new();
        while titles.len() <= MAX_TITLE_LINES {
            let Some(line) = self.lines.next_filled(longest)? else { break };
            if takes_count && line.is_numbers() && line.words().count() == 1 {
                let count = line.trimmed().parse();
                return count
                    .map(Some)
                    .map_err(|_| line.error("this cannot be the number of cases"));
            }
            let is_first =
                if is_bare { self.is_first_row(&line)? } else { self.starts_case(&line) };
            if is_first {
                self.lines.hand_back(line);
                self.titles = titles;
                return Ok(None);
            }
            titles.push(line);
        }
        // Plain rows stand in for an array only once there is none, or a title could be taken for a row.
        if !is_bare && self.rules.layout().starts_with_grid() {
            self.lines.hand_back_all(titles);
            return self.skip_titles(true, takes_count);
        }
        Err(self.no_case(&titles))
    }

    /// Whether `line` starts as the layout's first line does, which is no plain row.
    fn starts_case(&self, line: &Line) -> bool {
        let layout = self.rules.layout();
        let mut template = &layout.lines[0];
        if let [Element::List(list, _)] = template.elements[..] {
            template = &layout.lists[list].line;
        }
        if let Some(count) = template.plain_numbers() {
            // One word of digits may be a row that has lost its header, which is reported later.
            let words = line.words().count();
            return line.is_numbers()
                && (words > 1 || words == count || !self.alphabet.is_all_glyphs(line));
        }
        let mut scanner = Scanner::new(line.clone());
        if let Element::Label(label) = &template.elements[0] {
            scanner.eat(INPUT_HEADING);
            if scanner.eat_label(label) {
                return true;
            }
        }
        match template.first_required() {
            Some(Element::Keys) => self.held_keys(line).is_ok(),
            Some(Element::Literal(text)) => scanner.eat(text),
            Some(Element::Grid(_) | Element::List(..)) => self.array_start(&line.text).is_some(),
            Some(Element::Heading(_)) => self.read_heading(&mut scanner).is_ok(),
            _ => {
                scanner.eat_opening();
                scanner.number().is_some()
            }
        }
    }

    /// Above a bare grid, only a line of words is a title, and only if the width of the line below
    /// does not make it a row.
    fn is_first_row(&mut self, line: &Line) -> Result<bool, Error> {
        if !self.alphabet.is_words(line) {
            return Ok(true);
        }
        let below = self.lines.next_filled(LONGEST_ROW)?;
        let (width, _) = self.alphabet.count_cells(below.as_ref().unwrap_or(line));
        let is_row_below =
            below.as_ref().is_none_or(|below| self.alphabet.could_be_row(below, None));
        if let Some(below) = below {
            self.lines.hand_back(below);
        }
        Ok(self.alphabet.could_be_row(line, is_row_below.then_some(width)))
    }

    /// Refuses titles that look like the rows of a case that lost its header.
    pub(super) fn check_titles_above_header(&mut self, width: Option<usize>) -> Result<(), Error> {
        for line in std::mem::take(&mut self.titles) {
            let is_row =
                self.alphabet.is_all_glyphs(&line) && self.alphabet.could_be_row(&line, width);
            let is_word = line.trimmed().chars().all(char::is_alphabetic)
                && Some(self.alphabet.count_cells(&line).0) != width;
            if is_row && !is_word {
                let first = self.first_line();
                let cause = format!("this could be a row of a grid, but {first} should come first");
                return Err(line.error(cause));
            }
        }
        Ok(())
    }

    /// A warning for each title above a bare grid that might have been one of its rows.
    pub(super) fn doubtful_titles(&mut self, width: usize) -> Vec<String> {
        let mut warnings = Vec::new();
        for line in std::mem::take(&mut self.titles) {
            let doubt = if line.is_garbled() {
                "it is not UTF-8 text"
            } else if self.alphabet.count_cells(&line).0 == width
                || line.trimmed().chars().count() == width
            {
                "it is as wide as the grid"
            } else {
                continue;
            };
            warnings.push(format!("line {} was skipped as a title, though {doubt}", line.number));
        }
        warnings
    }

    fn no_case(&self, titles: &[Line]) -> Error {
        let mut expected = format!("expected {}", self.first_line());
        let Some(first) = titles.first() else {
            return Error::new("the input is empty").with_help(expected);
        };
        let starts_with_digit =
            |line: &&Line| line.trimmed().starts_with(|c: char| c.is_ascii_digit());
        let could_be_row = |line: &&Line| self.alphabet.could_be_row(line, None);
        let suspect = titles.iter().find(starts_with_digit).or(titles.iter().find(could_be_row));
        if titles.len() > MAX_TITLE_LINES {
            expected += &format!(" within the limit of {MAX_TITLE_LINES} title lines");
        }
        let name = self.rules.name();
        let help = format!("the input is read under the rule set `{name}`; it may need another");
        suspect.unwrap_or(first).error(expected).mended_by(Setting::Rules, help)
    }

    fn first_line(&self) -> String {
        let layout = self.rules.layout();
        let first = layout.in_words(&layout.lines[0]);
        match layout.cases {
            Cases::Counted => format!("the number of cases or {first}"),
            _ => first,
        }
    }
}
