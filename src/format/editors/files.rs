//! The files that are read for one input, and the limits that they share.

use std::num::IntErrorKind;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::geometry::MapRect;
use super::precheck::{MAX_TILES, SizePrecheck, too_many_tiles};
use crate::error::{Error, Setting};
use crate::input::{FileSystem, Input};

/// The most text in a map and all the files that it names.
const MAX_BYTES: usize = 256 << 20;
/// The most objects and kinds of tile, a kind counting once for each layer that holds it.
const MAX_THINGS: usize = 1_000_000;
/// The most bytes of names and outlines in those and in layers. Each copies what it inherits.
const MAX_COPIED_BYTES: usize = 128 << 20;
/// The deepest that `serde_json` goes.
const MAX_JSON_DEPTH: usize = 127;

/// Opens files, and keeps count of what may still be used up.
pub(super) struct MapFiles {
    pub(super) system: FileSystem,
    bytes: usize,
    tiles: u64,
    things: usize,
    copied_bytes: usize,
    max_cells: u64,
    pub(super) precheck: SizePrecheck,
    /// Set once a file is met whose format is newer than any that is known.
    newer_format: Option<String>,
}

/// The text of one file.
pub(super) struct MapFile {
    pub(super) name: String,
    pub(super) text: String,
    /// Text from a pipe has none.
    pub(super) path: Option<PathBuf>,
}

/// The major and the minor number of a format's version.
pub(super) type FormatVersion = (u64, u64);

impl MapFiles {
    /// Reads the first file.
    pub(super) fn start(input: &mut Input) -> Result<(Self, MapFile), Error> {
        let mut files = Self {
            system: input.file_system().clone(),
            bytes: MAX_BYTES,
            tiles: MAX_TILES,
            things: MAX_THINGS,
            copied_bytes: MAX_COPIED_BYTES,
            max_cells: input.max_cells(),
            precheck: SizePrecheck::default(),
            newer_format: None,
        };
        let file = files.read(input)?;
        Ok((files, file))
    }

    /// Opens a file that another names. `what` it is goes into errors.
    pub(super) fn open(&mut self, what: &str, path: &Path) -> Result<MapFile, Error> {
        let fault = |cause: &dyn std::fmt::Display| {
            Error::new(format!("cannot open the {what} `{}`: {cause}", path.display())).with_help(
                "its path counts from the file that names it, so keep the two in their folders",
            )
        };
        // A pipe or a device might never end.
        self.system.length(path).map_err(|cause| fault(&cause))?;
        self.read(&mut self.system.open(path)?)
    }

    fn read(&mut self, input: &mut Input) -> Result<MapFile, Error> {
        let name = input.name().to_owned();
        let length = input.path().and_then(|path| self.system.length(path).ok()).unwrap_or(0);
        if length > self.bytes as u64 {
            let limit = MAX_BYTES >> 20;
            let message = format!("the map's files are longer than the limit of {limit} MiB");
            return Err(Error::new(message).in_file(&name));
        }
        let text = input.read_text(self.bytes)?;
        if text.trim().is_empty() {
            return Err(Error::new("the file is empty").in_file(&name));
        }
        self.bytes -= text.len();
        Ok(MapFile { name, text, path: input.path().map(Path::to_owned) })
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

    pub(super) fn check_area(&self, area: &MapRect) -> Result<(), Error> {
        check_area(area, self.max_cells)
    }

    /// Refuses a major `version` of the format of `editor` that came after the `newest` one known.
    /// A newer minor version is only noted, since both editors add fields and keep the old ones.
    pub(super) fn check_version(
        &mut self,
        editor: &str,
        version: &str,
        newest: FormatVersion,
    ) -> Result<(), Error> {
        let found = parse_version(version);
        if found <= newest {
            return Ok(());
        }
        let (major, minor) = newest;
        let message = format!(
            "the file has {editor} format version {version:.40}, \
             newer than the {major}.{minor} that keygrid knows"
        );
        if found.0 > major {
            return Err(
                Error::new(message).with_help("use a newer keygrid, or save it in an older format")
            );
        }
        self.newer_format.get_or_insert(message);
        Ok(())
    }

    /// The warning that a newer format calls for.
    pub(super) fn version_warning(&self) -> Option<String> {
        self.newer_format.as_ref().map(|newer| format!("{newer}, so whatever is new is ignored"))
    }

    /// Adds to an error that a newer format may be its cause.
    pub(super) fn explain(&self, error: Error) -> Error {
        match &self.newer_format {
            Some(newer) => error.with_help(format!("{newer}, which may be the cause")),
            None => error,
        }
    }
}

/// A part that is missing or is no number counts as 0.
pub(super) fn parse_version(version: &str) -> FormatVersion {
    let mut numbers = version.trim().split(['.', '-']).map(|part| match part.parse::<u64>() {
        Ok(number) => number,
        Err(fault) if *fault.kind() == IntErrorKind::PosOverflow => u64::MAX,
        Err(_) => 0,
    });
    (numbers.next().unwrap_or(0), numbers.next().unwrap_or(0))
}

pub(super) fn check_area(area: &MapRect, max_cells: u64) -> Result<(), Error> {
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

/// The file that the file `from` calls `path`, with either kind of slash.
pub(super) fn beside(from: Option<&Path>, path: &str) -> PathBuf {
    from.and_then(Path::parent).unwrap_or(Path::new("")).join(path.replace('\\', "/"))
}

impl MapFile {
    /// The file that this one calls `path`.
    pub(super) fn beside(&self, path: &str) -> PathBuf {
        beside(self.path.as_deref(), path)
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
                    format!("the JSON is nested deeper than the limit of {MAX_JSON_DEPTH}")
                }
                _ => format!("this is not valid JSON: {cause}"),
            };
            let lines_above = self.text.split_inclusive('\n').take(fault.line().saturating_sub(1));
            let line_start: usize = lines_above.map(str::len).sum();
            Error::new(message)
                .at_offset(&self.text, line_start + fault.column().saturating_sub(1))
                .in_file(&self.name)
        })
    }
}
