//! The `[output]` table: the line that a judge expects for each case.

use std::fmt::{Display, Write};

use super::placeholder::{Segment, segments};
use crate::error::Error;

/// The form of an answer. A template may hold `{answer}` and `{case}`, which counts from 1;
/// `{{` and `}}` are braces.
#[derive(Clone, Default, serde::Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
#[cfg_attr(test, schemars(rename = "output"))]
pub(super) struct OutputFields {
    /// The line for a solved case. Default: `"{answer}"`, or `"yes"` for a yes-or-no goal.
    solved: Option<String>,
    /// The line for an unsolvable case. Default: `"-1"`, or `"no"` for a yes-or-no goal.
    unsolvable: Option<String>,
}

impl OutputFields {
    pub(super) fn inherit(self, parent: Self) -> Self {
        Self {
            solved: self.solved.or(parent.solved),
            unsolvable: self.unsolvable.or(parent.unsolvable),
        }
    }
}

#[derive(Clone)]
enum Piece {
    Text(String),
    Answer,
    Case,
}

#[derive(Clone)]
pub(crate) struct Output {
    solved: Vec<Piece>,
    unsolvable: Vec<Piece>,
}

impl Output {
    pub(super) fn new(fields: &OutputFields, yes_no: bool) -> Result<Self, Error> {
        let (solved, unsolvable) = if yes_no { ("yes", "no") } else { ("{answer}", "-1") };
        let solved = fields.solved.as_deref().unwrap_or(solved);
        let unsolvable = fields.unsolvable.as_deref().unwrap_or(unsolvable);
        Ok(Self {
            solved: pieces(solved, !yes_no).map_err(|error| error.in_field("solved"))?,
            unsolvable: pieces(unsolvable, false).map_err(|error| error.in_field("unsolvable"))?,
        })
    }

    /// Appends the judge's text for a case whose answer is `number`, or that has none.
    pub(crate) fn write(&self, text: &mut String, case: usize, number: Option<&dyn Display>) {
        for piece in if number.is_some() { &self.solved } else { &self.unsolvable } {
            // Writing to a string cannot fail.
            let _ = match piece {
                Piece::Text(words) => text.write_str(words),
                Piece::Answer => write!(text, "{}", number.unwrap_or(&0)),
                Piece::Case => write!(text, "{case}"),
            };
        }
    }
}

fn pieces(template: &str, has_number: bool) -> Result<Vec<Piece>, Error> {
    if template.contains(|c: char| c.is_control() && c != '\n' && c != '\t') {
        return Err(Error::new("a template cannot hold control characters"));
    }
    let piece = |segment| match segment {
        Segment::Text(text) => Ok(Piece::Text(text.into())),
        Segment::Placeholder("answer") if has_number => Ok(Piece::Answer),
        Segment::Placeholder("answer") => Err(Error::new("there is no number for `{answer}` here")),
        Segment::Placeholder("case") => Ok(Piece::Case),
        Segment::Placeholder(other) => {
            Err(Error::unknown("placeholder", &format!("{{{other}}}"), ["{answer}", "{case}"]))
        }
    };
    segments(template)?.into_iter().map(piece).collect()
}
