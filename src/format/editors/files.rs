//! The files of one map, and the limits that they share.

use std::num::{IntErrorKind, ParseIntError};
use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::census::{Census, MAX_TILES, too_many_tiles};
use super::shape::Area;
use crate::error::{Error, Setting};
use crate::input::Input;

/// The most text in a map and all the files that it names.
const MAX_BYTES: usize = 256 << 20;
/// The most objects and kinds of tile, a kind counting once for each layer that holds it.
const MAX_THINGS: usize = 1_000_000;
/// The most names and outlines that those and the layers hold. Each has a copy of what it inherits.
const MAX_COPIED_BYTES: usize = 128 << 20;
/// The deepest that `serde_json` goes.
const DEEPEST_JSON: usize = 127;

/// What a map may still use up.
pub(super) struct Files {
    bytes: usize,
    tiles: u64,
    things: usize,
    copied_bytes: usize,
    max_cells: u64,
    pub(super) census: Census,
}

/// The text of one file.
pub(super) struct File {
    pub(super) name: String,
    pub(super) text: String,
    folder: PathBuf,
}

impl Files {
    pub(super) fn start(input: &mut Input) -> Result<(Self, File), Error> {
        let mut files = Self {
            bytes: MAX_BYTES,
            tiles: MAX_TILES,
            things: MAX_THINGS,
            copied_bytes: MAX_COPIED_BYTES,
            max_cells: input.max_cells(),
            census: Census::default(),
        };
        let file = files.read(input)?;
        Ok((files, file))
    }

    /// Opens a file that another names. `what` it is goes into errors.
    pub(super) fn open(&mut self, what: &str, path: &Path) -> Result<File, Error> {
        let fault = |cause: &dyn std::fmt::Display| {
            Error::new(format!("cannot open the {what} `{}`: {cause}", path.display())).with_help(
                "its path counts from the file that names it, so keep the two in their folders",
            )
        };
        // A pipe or a device might never end.
        if !path.metadata().map_err(|cause| fault(&cause))?.is_file() {
            return Err(fault(&"it is not a file"));
        }
        self.read(&mut Input::file(path)?)
    }

    fn read(&mut self, input: &mut Input) -> Result<File, Error> {
        let name = input.name().to_owned();
        let length =
            input.path().and_then(|path| path.metadata().ok()).map_or(0, |metadata| metadata.len());
        if length > self.bytes as u64 {
            let limit = MAX_BYTES >> 20;
            return Err(Error::new(format!(
                "the map's files are longer than the limit of {limit} MiB"
            ))
            .in_file(&name));
        }
        let text = input.read_text(self.bytes)?;
        if text.trim().is_empty() {
            return Err(Error::new("the file is empty").in_file(&name));
        }
        self.bytes -= text.len();
        Ok(File {
            name,
            text,
            folder: input.path().and_then(Path::parent).unwrap_or(Path::new("")).into(),
        })
    }

    /// Counts a layer's tiles, before any memory is taken for them.
    pub(super) fn reserve_tiles(&mut self, count: u64) -> Result<usize, Error> {
        self.tiles = self.tiles.checked_sub(count).ok_or_else(too_many_tiles)?;
        Ok(count as usize)
    }

    /// Counts an object or a kind of tile, which holds so many `bytes` of its own.
    pub(super) fn count_thing(&mut self, bytes: usize) -> Result<(), Error> {
        let too_many = || {
            Error::new(format!(
                "the map has more objects and kinds of tile than the limit of {MAX_THINGS}"
            ))
        };
        self.things = self.things.checked_sub(1).ok_or_else(too_many)?;
        self.count_copy(bytes)
    }

    pub(super) fn count_copy(&mut self, bytes: usize) -> Result<(), Error> {
        let limit = MAX_COPIED_BYTES >> 20;
        let too_much = || {
            Error::new(format!(
                "the map's names and outlines take more than the limit of {limit} MiB"
            ))
        };
        self.copied_bytes = self.copied_bytes.checked_sub(bytes).ok_or_else(too_much)?;
        Ok(())
    }

    pub(super) fn check_area(&self, area: &Area) -> Result<(), Error> {
        check_area(area, self.max_cells)
    }
}

pub(super) fn check_area(area: &Area, max_cells: u64) -> Result<(), Error> {
    let size = format!("{} x {} cells", area.width(), area.height());
    match area.size() {
        0 => Err(Error::new(format!("the map is empty: it has {size}"))),
        cells if cells > max_cells => {
            Err(Error::new(format!("the map has {size}, more than the limit of {max_cells}"))
                .mended_by(Setting::MaxCells, "raise the limit, up to 2 billion"))
        }
        _ => Ok(()),
    }
}

impl File {
    /// The file that this one calls `path`, with either kind of slash.
    pub(super) fn beside(&self, path: &str) -> PathBuf {
        self.folder.join(path.replace('\\', "/"))
    }

    /// The text as JSON. `what` it should be goes into errors.
    pub(super) fn json<'a, T: Deserialize<'a>>(&'a self, what: &str) -> Result<T, Error> {
        serde_json::from_str(&self.text).map_err(|fault| {
            let text = fault.to_string();
            let cause = text.rsplit_once(" at line ").map_or(&*text, |(cause, _)| cause);
            let message = match fault.classify() {
                serde_json::error::Category::Eof => {
                    "the file is truncated: its JSON ends early".into()
                }
                serde_json::error::Category::Data => format!("this is not {what}: {cause}"),
                _ if cause.starts_with("recursion") => {
                    format!("the JSON is nested deeper than the limit of {DEEPEST_JSON}")
                }
                _ => format!("this is not valid JSON: {cause}"),
            };
            let line: usize = self
                .text
                .split_inclusive('\n')
                .take(fault.line().saturating_sub(1))
                .map(str::len)
                .sum();
            Error::new(message)
                .at_offset(&self.text, line + fault.column().saturating_sub(1))
                .in_file(&self.name)
        })
    }

    /// Refuses a `version` of the format of `editor` that came after the `newest` one known.
    pub(super) fn check_version(
        &self,
        editor: &str,
        version: &str,
        newest: (u64, u64),
    ) -> Result<(), Error> {
        let when_faulty = |fault: ParseIntError| {
            if *fault.kind() == IntErrorKind::PosOverflow { u64::MAX } else { 0 }
        };
        let mut numbers = version
            .trim()
            .split(['.', '-'])
            .map(|number| number.parse().unwrap_or_else(when_faulty));
        if (numbers.next().unwrap_or(0), numbers.next().unwrap_or(0)) <= newest {
            return Ok(());
        }
        let (major, minor) = newest;
        let message = format!(
            "the file has {editor} format version {version:.40}, newer than the {major}.{minor} that keygrid reads"
        );
        Err(Error::new(message)
            .with_help("use a newer keygrid, or save it in an older format")
            .in_file(&self.name))
    }
}
