//! Bytes become levels: a judge's text here, and any other format through its [`Reader`](crate::Reader).

mod chooser;
mod detect;
#[cfg(any(feature = "tiled", feature = "ldtk"))]
pub(crate) mod editors;
mod folder;
mod marks;
mod text;

use std::path::Path;
use std::{fmt, iter};

pub use chooser::RuleChooser;
use marks::Marks;
pub use text::Sketch;
use text::TextReader;
pub(crate) use text::{as_ranges, read_case, write_input};

use crate::error::Error;
use crate::input::Input;
use crate::ruleset::{Level, LevelStream, Registry, RuleSet};
use crate::words::counted;

/// The levels of one input, read as they are asked for. Text ends after the first error.
pub struct Levels {
    inner: Inner,
    /// The start and the goal that are yet to be put on each level.
    marks: Marks,
    name: String,
}

enum Inner {
    Text(Box<TextReader>),
    Read(LevelStream),
}

impl RuleSet {
    /// The levels of `input`. Text is streamed, so an input of any length takes little memory.
    #[must_use]
    pub fn read(&self, input: Input) -> Levels {
        let name = input.name().to_owned();
        let marks = Marks::of(&input);
        let inner = match self.reader() {
            None => Inner::Text(Box::new(TextReader::new(self.clone(), input))),
            Some(reader) => Inner::Read(
                reader.read(input, self).unwrap_or_else(|error| Box::new(iter::once(Err(error)))),
            ),
        };
        Levels { inner, marks, name }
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
    /// Whether the next level might have to wait for input that has not come yet. A program that
    /// buffers its answers should write them out before it asks for that level.
    pub fn may_block(&self) -> bool {
        match &self.inner {
            Inner::Text(reader) => reader.is_starved(),
            Inner::Read(levels) => levels.size_hint().0 == 0,
        }
    }
}

impl Iterator for Levels {
    type Item = Result<Level, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        let level = match &mut self.inner {
            Inner::Text(reader) => reader.next_level().transpose(),
            Inner::Read(levels) => levels.next(),
        }?;
        Some(
            level
                .and_then(|level| self.marks.put_on(level))
                .map_err(|error| error.in_file(&self.name)),
        )
    }
}

impl fmt::Debug for Levels {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Levels").finish_non_exhaustive()
    }
}

/// Adds the editors' readers and rule sets.
pub(crate) fn register(registry: Registry) -> Registry {
    #[cfg(any(feature = "tiled", feature = "ldtk"))]
    let registry = editors::register(registry);
    registry
}

impl Registry {
    /// The text of a rule file called `name` that maps what the Tiled or LDtk file `map` holds.
    ///
    /// # Errors
    /// If the file is no such map, or is faulty.
    #[cfg_attr(not(any(feature = "tiled", feature = "ldtk")), expect(unused_variables, unused_mut))]
    pub fn draft_rule_file(&self, name: &str, map: impl AsRef<Path>) -> Result<String, Error> {
        let mut input = self.file_system.open(&map)?;
        let editor = self.detect(map.as_ref())?;
        #[cfg(any(feature = "tiled", feature = "ldtk"))]
        if let Some(draft) = editor.and_then(|editor| editors::draft(name, editor, &mut input)) {
            return draft.map_err(|error| error.in_file(input.name()));
        }
        let error = Error::new("rules can be drafted only from a Tiled map or an LDtk project");
        Err(error.with_help("name a .tmx, .tmj, .ldtk or .json file").in_file(input.name()))
    }
}
