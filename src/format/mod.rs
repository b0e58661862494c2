//! Bytes become levels: a judge's text here, and any other format through its [`Reader`](crate::Reader).

mod text;

use std::fmt;

use text::TextReader;
pub(crate) use text::as_ranges;

use crate::error::{Error, counted};
use crate::input::Input;
use crate::ruleset::{Level, RuleSet};

/// The levels of one input, read as they are asked for. It ends after the first error.
pub struct Levels(Inner);

enum Inner {
    Text(Box<TextReader>),
    Read(std::vec::IntoIter<Result<Level, Error>>),
}

impl RuleSet {
    /// The levels of `input`. Text is streamed, so an input of any length takes little memory.
    pub fn read(&self, mut input: Input) -> Levels {
        let Some(reader) = &self.0.reader else {
            return Levels(Inner::Text(Box::new(TextReader::new(self.clone(), input))));
        };
        let levels = match reader.read(&mut input, self) {
            Ok(levels) => levels.into_iter().map(Ok).collect(),
            Err(error) => vec![Err(error.in_file(input.name()))],
        };
        Levels(Inner::Read(levels.into_iter()))
    }

    /// The one level in `text`.
    ///
    /// # Errors
    /// If the text is faulty, or holds more or fewer levels than one.
    pub fn level(&self, text: &str) -> Result<Level, Error> {
        let levels: Vec<Level> = self.read(Input::text(text)).collect::<Result<_, _>>()?;
        let found = counted(levels.len(), "level");
        <[Level; 1]>::try_from(levels)
            .map(|[level]| level)
            .map_err(|_| Error::new(format!("the text holds {found}, not one")))
    }
}

impl Levels {
    /// Whether the next level would have to wait for input that has not come yet.
    pub(crate) fn is_starved(&self) -> bool {
        matches!(&self.0, Inner::Text(reader) if reader.is_starved())
    }
}

impl Iterator for Levels {
    type Item = Result<Level, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        match &mut self.0 {
            Inner::Text(reader) => reader.next_level().transpose(),
            Inner::Read(levels) => levels.next(),
        }
    }
}

impl fmt::Debug for Levels {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Levels").finish_non_exhaustive()
    }
}

/// Adds the editors' readers and rule sets.
pub(crate) fn register(registry: crate::Registry) -> crate::Registry {
    registry
}
