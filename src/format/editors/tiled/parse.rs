//! Tells which of Tiled's files a text is, and parses it as XML or as JSON.

use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::Value as Json;

use super::raw::NEWEST;
use super::xml::{self, XmlElement};
use crate::error::Error;
use crate::format::editors::files::{MapFile, MapFiles};
use crate::format::editors::precheck::TileLists;

const TILE_LISTS: TileLists = TileLists { within: &["layers", "chunks"], names: &["data"] };

/// The fields that tell what a JSON file is.
#[derive(Default, serde::Deserialize)]
#[serde(default)]
struct TiledHeader {
    version: Json,
    r#type: Json,
    /// Only a project has this.
    folders: Option<IgnoredAny>,
    #[serde(rename = "jsonVersion")]
    ldtk_version: Option<IgnoredAny>,
}

/// Reads a map, tileset or template, as `what` says, in whichever syntax it has.
pub(super) fn parse<T: DeserializeOwned>(
    file: &MapFile,
    files: &mut MapFiles,
    what: &str,
    from_xml: fn(XmlElement) -> Result<T, Error>,
) -> Result<T, Error> {
    let parsed = match file.text.trim_start().chars().next() {
        Some('<') => xml::parse(file, files, what, from_xml),
        Some('{') => parse_json(file, files, what),
        _ => Err(refusal(what, "it starts as neither XML nor JSON")),
    };
    parsed.map_err(|error| error.in_file(&file.name))
}

/// Reads a file of the kind that `what` says, which must be JSON.
pub(super) fn parse_json<T: DeserializeOwned>(
    file: &MapFile,
    files: &mut MapFiles,
    what: &str,
) -> Result<T, Error> {
    let wanted = format!("a Tiled {what}");
    files.precheck.add_json(&file.text, &TILE_LISTS)?;
    // The version comes first, since a newer file may hold things that would only confuse.
    let header: TiledHeader = file.json(&wanted)?;
    files.check_version("Tiled", header.version.to_string().trim_matches('"'), NEWEST)?;
    if header.ldtk_version.is_some() {
        return Err(refusal(what, "it is an LDtk project").with_help("use the rule set `ldtk`"));
    }
    if header.folders.is_some() && what != "project" {
        return Err(refusal(what, "it is a Tiled project")
            .with_help("open one of its maps or worlds, which then finds the project itself"));
    }
    match header.r#type.as_str() {
        Some(other) if other != what => Err(refusal(what, &format!("its type is `{other}`"))),
        _ => file.json(&wanted),
    }
}

fn refusal(what: &str, cause: &str) -> Error {
    Error::new(format!("this is not a Tiled {what}: {cause}"))
}
