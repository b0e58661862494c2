//! A `.world` file, which says where maps lie beside each other.

use std::path::{Path, PathBuf};

use regex_lite::Regex;
use serde::Deserialize;

use super::parse::parse_json;
use crate::error::Error;
use crate::format::editors::files::{MapFile, MapFiles};
use crate::format::editors::map::MAX_ROOMS;

/// Each pattern is tried on every file of the folder.
const MAX_PATTERNS: usize = 100;

#[derive(Default, Deserialize)]
#[serde(default)]
struct TiledWorld {
    maps: Vec<ListedMap>,
    patterns: Vec<NamePattern>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct ListedMap {
    file_name: String,
    #[serde(default)]
    x: i32,
    #[serde(default)]
    y: i32,
}

/// Places each file of the world's folder in whose name `regexp` captures two numbers.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct NamePattern {
    regexp: String,
    multiplier_x: Option<i32>,
    multiplier_y: Option<i32>,
    #[serde(default)]
    offset_x: i32,
    #[serde(default)]
    offset_y: i32,
}

/// A map of a world.
pub(super) struct WorldMember {
    pub(super) path: PathBuf,
    /// Where its origin lies, in pixels.
    pub(super) origin: (i64, i64),
}

/// Tiled knows a world by its extension. Text from a pipe has none, but says what it is.
pub(super) fn is_world(file: &MapFile) -> bool {
    #[derive(Deserialize)]
    struct Typed {
        r#type: String,
    }
    match &file.path {
        Some(path) => path.extension().is_some_and(|end| end.eq_ignore_ascii_case("world")),
        None => serde_json::from_str(&file.text).is_ok_and(|Typed { r#type }| r#type == "world"),
    }
}

pub(super) fn members(file: &MapFile, files: &mut MapFiles) -> Result<Vec<WorldMember>, Error> {
    let world: TiledWorld = parse_json(file, files, "world")?;
    let mut members = Vec::new();
    for ListedMap { file_name, x, y } in world.maps {
        members.push(WorldMember { path: file.beside(&file_name), origin: (x.into(), y.into()) });
    }
    if world.patterns.len() > MAX_PATTERNS {
        let message = format!("the world has more patterns than the limit of {MAX_PATTERNS}");
        return Err(Error::new(message));
    }
    for pattern in &world.patterns {
        let regex = pattern.compile()?;
        let origin = |path: &Path| pattern.origin(&regex, path.file_name()?.to_str()?);
        for path in files.system.files_in(&file.beside(""), |path| origin(path).is_some()) {
            members.extend(origin(&path).map(|origin| WorldMember { path, origin }));
        }
    }
    match members.len() {
        0 => Err(Error::new("the world has no maps")),
        1..=MAX_ROOMS => Ok(members),
        _ => Err(Error::new(format!("the world has more maps than the limit of {MAX_ROOMS}"))),
    }
}

impl NamePattern {
    fn compile(&self) -> Result<Regex, Error> {
        let fault = |cause: &str| Error::new(format!("the pattern `{:.80}` {cause}", self.regexp));
        match Regex::new(&self.regexp) {
            // The whole match counts as a group.
            Ok(regex) if regex.captures_len() == 3 => Ok(regex),
            Ok(_) => Err(fault("must capture two numbers, x and y")),
            Err(cause) => Err(fault(&format!("cannot be read: {cause}"))),
        }
    }

    /// Where the map in the file called `name` lies, if the name fits.
    fn origin(&self, regex: &Regex, name: &str) -> Option<(i64, i64)> {
        let captures = regex.captures(name)?;
        let coordinate = |group: usize, multiplier: Option<i32>, offset: i32| {
            // Tiled too reads whatever is no number as 0.
            let number = captures.get(group).and_then(|text| text.as_str().parse::<i32>().ok());
            i64::from(number.unwrap_or(0)) * i64::from(multiplier.unwrap_or(1)) + i64::from(offset)
        };
        let x = coordinate(1, self.multiplier_x, self.offset_x);
        let y = coordinate(2, self.multiplier_y, self.offset_y);
        Some((x, y))
    }
}
