//! Bytes from a file, a pipe or memory, turned into UTF-8 however they were saved.

mod decode;
mod file_system;

use std::fmt;
use std::io::{self, Cursor, Read};
use std::path::{Path, PathBuf};

pub use file_system::FileSystem;

use crate::error::Error;
use crate::model::Grid;

/// Where levels are read from, with the name that errors give it.
///
/// UTF-8 and UTF-16 are told apart by the first bytes, and a byte-order mark is dropped. As a
/// [`Read`], it gives the text in UTF-8.
pub struct Input {
    name: String,
    path: Option<PathBuf>,
    file_system: FileSystem,
    max_cells: u64,
    bytes: Box<dyn Read + Send>,
    is_decoded: bool,
    /// The start and the goal that were given beside the file, as they were typed.
    pub(crate) start: Option<String>,
    pub(crate) goal: Option<String>,
}

impl Input {
    /// The most cells that a level may have unless [`with_max_cells`](Self::with_max_cells) says otherwise.
    pub(crate) const DEFAULT_MAX_CELLS: u64 = 100_000_000;

    /// Any stream of bytes.
    pub fn new(name: impl Into<String>, bytes: impl Read + Send + 'static) -> Self {
        Self {
            name: name.into(),
            path: None,
            file_system: FileSystem::disk(),
            max_cells: Self::DEFAULT_MAX_CELLS,
            bytes: Box::new(bytes),
            is_decoded: false,
            start: None,
            goal: None,
        }
    }

    /// A file on the disk.
    ///
    /// # Errors
    /// If it cannot be opened.
    pub fn file(path: impl AsRef<Path>) -> Result<Self, Error> {
        FileSystem::disk().open(path)
    }

    /// Standard input.
    pub fn stdin() -> Self {
        Self::new("<stdin>", io::stdin())
    }

    /// Text in memory.
    pub fn text(text: impl Into<String>) -> Self {
        Self::new("<text>", Cursor::new(text.into()))
    }

    /// Refuses levels of more than `cells` cells, instead of 100 million. No setting allows more than 2 billion.
    #[must_use]
    pub fn with_max_cells(self, cells: u64) -> Self {
        Self { max_cells: cells.min(Grid::MAX_CELLS), ..self }
    }

    /// Starts every level at `place`, which is written in the file's own terms.
    ///
    /// For text that is `ROW,COLUMN` or `FLOOR:ROW,COLUMN`, counted from 1,
    /// and for other files `X,Y`, counted from 0.
    /// The maps of editors also take `LEVEL:X,Y`, or the id or name of an object.
    #[must_use]
    pub fn with_start(mut self, place: &str) -> Self {
        self.start = Some(place.into());
        self
    }

    /// Makes `place`, written as for [`with_start`](Self::with_start), the place to reach.
    #[must_use]
    pub fn with_goal(mut self, place: &str) -> Self {
        self.goal = Some(place.into());
        self
    }

    /// The name that errors give it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The file, if it is one: the place from which to find the files that it names.
    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    /// Where the files that it names are found.
    pub fn file_system(&self) -> &FileSystem {
        &self.file_system
    }

    /// The most cells that a level may have.
    pub fn max_cells(&self) -> u64 {
        self.max_cells
    }

    /// All that is left, as text.
    ///
    /// # Errors
    /// If it cannot be read, is longer than `max_bytes`, or is not text.
    pub fn read_text(&mut self, max_bytes: usize) -> Result<String, Error> {
        let mut bytes = Vec::new();
        let mut chunk = [0; 1 << 13];
        loop {
            let count = self.fill(&mut chunk)?;
            if count == 0 {
                break;
            }
            if memchr::memchr(0, &chunk[..count]).is_some() {
                return Err(Error::binary_data().in_file(&self.name));
            }
            if bytes.len() + count > max_bytes {
                return Err(Error::new(format!(
                    "the file is longer than the limit of {max_bytes} bytes"
                ))
                .in_file(&self.name));
            }
            bytes.extend_from_slice(&chunk[..count]);
        }
        String::from_utf8(bytes).map_err(|fault| {
            let text = String::from_utf8_lossy(fault.as_bytes());
            let error = Error::not_utf8();
            error.at_offset(&text, fault.utf8_error().valid_up_to()).in_file(&self.name)
        })
    }

    /// Reads some UTF-8 into `buffer`; 0 means the end.
    pub(crate) fn fill(&mut self, buffer: &mut [u8]) -> Result<usize, Error> {
        self.read_decoded(buffer)
            .map_err(|cause| Error::new(format!("cannot read `{}`: {cause}", self.name)))
    }

    /// The decoder is made at the first read, so that opening a pipe does not wait for its bytes.
    fn read_decoded(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if !self.is_decoded {
            self.is_decoded = true;
            let bytes = std::mem::replace(&mut self.bytes, Box::new(io::empty()));
            self.bytes = decode::as_utf8(bytes)?;
        }
        loop {
            match self.bytes.read(buffer) {
                Err(cause) if cause.kind() == io::ErrorKind::Interrupted => {}
                outcome => return outcome,
            }
        }
    }
}

impl Read for Input {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        // A stream that has failed ends, or a reader that goes on after a faulty level never would.
        self.fill(buffer)
            .map_err(io::Error::other)
            .inspect_err(|_| self.bytes = Box::new(io::empty()))
    }
}

impl fmt::Debug for Input {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Input").field("name", &self.name).finish_non_exhaustive()
    }
}
