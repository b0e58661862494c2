//! A grid written as a JSON array of strings, perhaps after `name =` and perhaps over several lines.
//! Plain rows are read in its place.

use super::TextReader;
use super::lines::{Line, is_blank};
use super::rows::{LONGEST_BARE_ROW, Rows};
use crate::error::Error;
use crate::ruleset::Line as Slot;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Due {
    Opening,
    Row,
    Comma,
    Nothing,
}

/// Whether a grid's array could open on `line`.
pub(super) fn opens_array(line: &Line) -> bool {
    line.text.split_once('[').is_some_and(|(before, after)| {
        let (before, after) = (before.trim_matches(is_blank), after.trim_start_matches(is_blank));
        (before.is_empty() || before.ends_with(['=', ':']))
            && !after.starts_with(char::is_alphabetic)
    })
}

impl TextReader {
    pub(super) fn read_json_rows(&mut self, rows: &mut Rows) -> Result<(), Error> {
        let mut due = Due::Opening;
        while due != Due::Nothing {
            let line = self
                .lines
                .next_filled(LONGEST_BARE_ROW)?
                .ok_or_else(|| self.ended_before("the `]` that closes the grid"))?;
            let error_at = |offset: usize, message: &str| {
                line.error_at(line.text[..offset].chars().count(), message)
            };
            if due == Due::Opening && !opens_array(&line) {
                let has_end =
                    rows.height.is_some() || self.rules.layout().lines.last() == Some(&Slot::Grid);
                if has_end && self.alphabet.could_be_row(&line, None) {
                    self.lines.hand_back(line);
                    return self.read_rows(rows);
                }
                return Err(line.error(
                    "expected the grid as a JSON array of strings, such as [\"@.a\",\"#.#\"]",
                ));
            }
            let mut offset = if due == Due::Opening { line.text.find('[').unwrap_or(0) } else { 0 };
            while let Some(next) = line.text[offset..].chars().next() {
                let mut length = next.len_utf8();
                due = match (due, next) {
                    _ if is_blank(next) => due,
                    (Due::Opening, '[') | (Due::Comma, ',') => Due::Row,
                    (Due::Row | Due::Comma, ']') if rows.count == 0 => {
                        return Err(error_at(offset, "the grid has no rows"));
                    }
                    (Due::Row | Due::Comma, ']') => Due::Nothing,
                    (Due::Nothing, ';' | ',') => due,
                    (Due::Row, '"' | '\'' | '“' | '‘') => {
                        let (text, taken) = quoted(&line.text[offset..]).ok_or_else(|| {
                            error_at(offset, "this string is malformed or never closed")
                        })?;
                        let row = Line { text, number: line.number, follows_gap: false };
                        self.push_row(&row, rows).map_err(|error| {
                            let column = line.text[..offset].chars().count()
                                + 1
                                + error.column().unwrap_or(1);
                            error.at_line(line.number, column, &line.text)
                        })?;
                        self.check_size(rows.count, rows.width.unwrap_or(0))?;
                        length = taken;
                        Due::Comma
                    }
                    (Due::Comma, _) => return Err(error_at(offset, "expected `,` or `]`")),
                    (Due::Nothing, _) => return Err(error_at(offset, "more text after the grid")),
                    _ => return Err(error_at(offset, "expected a row in quotes")),
                };
                offset += length;
            }
        }
        match rows.height.filter(|&height| height != rows.count) {
            Some(height) => Err(Error::new(format!(
                "the grid has {} rows, but its header says {height}",
                rows.count
            ))
            .at_line(self.lines.count, 1, "")),
            None => Ok(()),
        }
    }
}

/// The string at the front of `text`, in JSON's, Python's or a word processor's quotes, and its length there.
fn quoted(text: &str) -> Option<(String, usize)> {
    let open = text.chars().next()?;
    if open == '"' {
        let mut strings = serde_json::Deserializer::from_str(text).into_iter::<String>();
        return Some((strings.next()?.ok()?, strings.byte_offset()));
    }
    let close =
        [('“', '”'), ('‘', '’')].iter().find(|pair| pair.0 == open).map_or(open, |pair| pair.1);
    let (inside, _) = text[open.len_utf8()..].split_once(close)?;
    Some((inside.into(), open.len_utf8() + inside.len() + close.len_utf8()))
}
