//! Tells from a file's name, and if need be from its first fields, which rule set reads it.

use std::fmt;
use std::io::{BufReader, Read};
use std::path::Path;

use serde::de::{Deserializer, IgnoredAny, MapAccess, Visitor};

use crate::error::{Error, Setting};
use crate::ruleset::{FileType, Registry};
use crate::words::listed;

/// How far into a JSON file its type is looked for.
const MAX_BYTES: u64 = 256 << 20;

/// Level files of other tools, by their extensions. Read as text, they would get a baffling error.
const UNREAD_KINDS: [(&str, &str); 8] = [
    ("tscn", "a Godot scene"),
    ("scn", "a Godot scene"),
    ("tres", "a Godot resource"),
    ("unity", "a Unity scene"),
    ("umap", "an Unreal map"),
    ("yy", "a GameMaker resource"),
    ("oel", "an Ogmo level"),
    ("ogmo", "an Ogmo project"),
];

pub(super) fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}

impl Registry {
    /// The name of the rule set that takes files with the extension of `path`.
    pub(super) fn detect_by_name(&self, path: &Path) -> Option<&'static str> {
        let fits =
            |sign| matches!(sign, FileType::Extension(extension) if has_extension(path, extension));
        self.file_types.iter().rfind(|&&(_, sign)| fits(sign)).map(|&(rule_set, _)| rule_set)
    }

    /// The name of the rule set that takes a file, if any does. JSON that none takes is an error,
    /// and so is the file of a tool that is known and not read.
    pub(super) fn detect(&self, path: &Path) -> Result<Option<&'static str>, Error> {
        let by_name = self.detect_by_name(path);
        let unread = UNREAD_KINDS.iter().find(|(extension, _)| has_extension(path, extension));
        if let (None, Some((_, kind))) = (by_name, unread) {
            return Err(Error::new(format!("this is {kind}, which keygrid does not read"))
                .with_help("export the level as a Tiled map, an LDtk project or a grid of text")
                .in_file(path.to_string_lossy()));
        }
        // A pipe could not be read a second time.
        if !has_extension(path, "json") || !self.file_system.is_file(path) {
            return Ok(by_name);
        }
        let input = self.file_system.open(path)?;
        let mut fields = FieldFinder { registry: self, seen: Vec::new() };
        let name = input.name().to_owned();
        let outcome = serde_json::Deserializer::from_reader(BufReader::new(input.take(MAX_BYTES)))
            .deserialize_map(&mut fields);
        let cause = match (fields.rule_set().or(by_name), outcome) {
            (Some(rule_set), _) => return Ok(Some(rule_set)),
            (None, Err(fault)) if fault.is_eof() => {
                "the file is truncated: its JSON ends early".into()
            }
            (None, Err(fault)) if !fault.is_data() => format!("this is not valid JSON: {fault}"),
            (None, _) => {
                let mut known: Vec<String> =
                    self.json_types().map(|(rule_set, _)| format!("`{rule_set}`")).collect();
                known.sort();
                known.dedup();
                format!("this JSON is not a level for {}", listed(known, "or"))
            }
        };
        Err(Error::new(cause)
            .mended_by(Setting::Rules, "if another rule set reads it, name that")
            .in_file(&name))
    }

    /// Each rule set that is told by the fields of a JSON file, with those fields. The latest comes first.
    pub(super) fn json_types(
        &self,
    ) -> impl Iterator<Item = (&'static str, &'static [&'static str])> {
        self.file_types.iter().rev().filter_map(|&(rule_set, sign)| match sign {
            FileType::JsonFields(fields) => Some((rule_set, fields)),
            FileType::Extension(_) => None,
        })
    }
}

/// Reads the outermost fields of a JSON file until they tell its type.
struct FieldFinder<'a> {
    registry: &'a Registry,
    seen: Vec<&'static str>,
}

impl FieldFinder<'_> {
    fn rule_set(&self) -> Option<&'static str> {
        let has_all = |fields: &[&str]| fields.iter().all(|field| self.seen.contains(field));
        self.registry.json_types().find(|(_, fields)| has_all(fields)).map(|(rule_set, _)| rule_set)
    }
}

impl<'de> Visitor<'de> for &mut FieldFinder<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<(), A::Error> {
        while let Some(name) = fields.next_key::<String>()? {
            let mut telling = self.registry.json_types().flat_map(|(_, fields)| fields);
            self.seen.extend(telling.find(|&&field| field == name && !self.seen.contains(&field)));
            if self.rule_set().is_some() {
                break;
            }
            fields.next_value::<IgnoredAny>()?;
        }
        Ok(())
    }
}
