//! Tells from a file's name, and if need be from its first fields, which rule set reads it.

use std::fmt;
use std::io::{self, BufReader, Read};
use std::path::Path;

use serde::de::{Deserializer, IgnoredAny, MapAccess, Visitor};

use crate::error::Error;
use crate::input::Input;
use crate::ruleset::RuleSet;

/// How far into a JSON file its kind is looked for.
const MOST_BYTES: u64 = 256 << 20;

/// A kind of file that has a bundled rule set.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum FileKind {
    Tiled,
    Ldtk,
    Minigrid,
}

fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

impl FileKind {
    /// The name of its rule set.
    pub(crate) fn rules(self) -> &'static str {
        match self {
            Self::Tiled => "tiled",
            Self::Ldtk => "ldtk",
            Self::Minigrid => "minigrid",
        }
    }

    /// The kind that the extension alone gives. An editor's other files count, for its reader to explain.
    pub(crate) fn by_name(path: &Path) -> Option<Self> {
        match &*extension(path) {
            "tmx" | "tmj" | "tsx" | "tsj" | "tx" | "tj" => Some(Self::Tiled),
            "ldtk" | "ldtkl" => Some(Self::Ldtk),
            _ => None,
        }
    }

    /// The kind of a file, or none for text. JSON of no known kind is an error.
    pub(crate) fn of(path: &Path) -> Result<Option<Self>, Error> {
        // A pipe could not be read a second time.
        if extension(path) != "json" || !path.is_file() {
            return Ok(Self::by_name(path));
        }
        let (input, mut fields) = (Input::file(path)?, Fields::default());
        let name = input.name().to_owned();
        let outcome = serde_json::Deserializer::from_reader(BufReader::new(Utf8(input).take(MOST_BYTES)))
            .deserialize_map(&mut fields);
        let cause = match (fields.kind(), outcome) {
            (Some(kind), _) => return Ok(Some(kind)),
            (None, Err(fault)) if fault.is_eof() => "the file is truncated: its JSON ends early".into(),
            (None, Err(fault)) if !fault.is_data() => format!("this is not valid JSON: {fault}"),
            (None, _) => "this JSON is not a Tiled map, an LDtk project or a Minigrid environment".into(),
        };
        Err(Error::new(cause).with_help("if another rule set reads it, name that with --rules").in_file(&name))
    }
}

/// Whether a file in a folder is a level for `rules`, or without them for a bundled rule set.
pub(crate) fn is_level_file(path: &Path, rules: Option<&RuleSet>) -> bool {
    let (extension, kind) = (extension(path), || FileKind::of(path).ok().flatten());
    match rules.map(|rules| (rules.name(), rules.0.reader.as_ref().map(|reader| reader.extensions()))) {
        None => {
            matches!(&*extension, "txt" | "in" | "tmx" | "tmj" | "ldtk") || (extension == "json" && kind().is_some())
        }
        Some((_, None)) => matches!(&*extension, "txt" | "in"),
        Some((_, Some(known))) if !known.iter().any(|known| known.eq_ignore_ascii_case(&extension)) => false,
        Some(_) if extension != "json" => true,
        Some((_, Some(known))) if known.contains(&"tmx") => kind() == Some(FileKind::Tiled),
        Some((_, Some(known))) if known.contains(&"ldtk") => kind() == Some(FileKind::Ldtk),
        Some((name, _)) => name != FileKind::Minigrid.rules() || kind() == Some(FileKind::Minigrid),
    }
}

/// The telling names among the outermost fields of a JSON file.
#[derive(Default)]
struct Fields(Vec<&'static str>);

/// Fields that only a file of this kind has together. Tilesets and LDtk's level files have none.
const SIGNS: [(FileKind, &[&str]); 10] = [
    (FileKind::Ldtk, &["jsonVersion"]),
    (FileKind::Tiled, &["compressionlevel"]),
    (FileKind::Tiled, &["height", "infinite"]),
    (FileKind::Tiled, &["layers", "orientation"]),
    (FileKind::Tiled, &["layers", "tileheight"]),
    (FileKind::Tiled, &["tilewidth", "tilesets"]),
    (FileKind::Minigrid, &["grid", "env"]),
    (FileKind::Minigrid, &["grid", "agent"]),
    (FileKind::Minigrid, &["grid", "agent_pos"]),
    (FileKind::Minigrid, &["grid", "mission"]),
];

impl Fields {
    fn kind(&self) -> Option<FileKind> {
        SIGNS.iter().find(|(_, names)| names.iter().all(|name| self.0.contains(name))).map(|&(kind, _)| kind)
    }
}

impl<'de> Visitor<'de> for &mut Fields {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<(), A::Error> {
        while let Some(name) = fields.next_key::<String>()? {
            let sign =
                SIGNS.iter().flat_map(|(_, names)| *names).find(|&&sign| sign == name && !self.0.contains(&sign));
            self.0.extend(sign);
            if self.kind().is_some() {
                break;
            }
            fields.next_value::<IgnoredAny>()?;
        }
        Ok(())
    }
}

struct Utf8(Input);

impl Read for Utf8 {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.fill(buffer).map_err(io::Error::other)
    }
}
