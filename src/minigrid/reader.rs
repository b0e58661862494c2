//! A file of exported environments: one JSON object, a list of them, or one after another.

use std::fmt;

use serde::de::{Deserialize, Deserializer, Error as _, SeqAccess, Visitor};
use serde_ignored::Path;
use serde_json::error::Category;

use super::episode::Episode;
use crate::{Error, Input, LevelStream, Reader, RuleSet};

const MAX_BYTES: usize = 256 << 20;
/// Each level has tiles of its own, which take far more memory than the smallest takes text.
const MAX_EPISODES: usize = 10_000;
/// The most unknown fields that a warning names.
const MAX_NAMED: usize = 10;

pub(super) struct EpisodeReader;

/// An episode, with the names of its first few unknown fields.
struct Lenient {
    known: Episode,
    unknown: Vec<String>,
}

impl<'de> Deserialize<'de> for Lenient {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut unknown = Vec::new();
        let known = serde_ignored::deserialize(deserializer, |path| {
            if let Path::Map { parent: Path::Root, key } = path
                && unknown.len() < MAX_NAMED
                && !unknown.contains(&key)
            {
                unknown.push(key);
            }
        })?;
        Ok(Self { known, unknown })
    }
}

impl Reader for EpisodeReader {
    fn read(&self, mut input: Input, rules: &RuleSet) -> Result<LevelStream, Error> {
        let text = input.read_text(MAX_BYTES)?;
        let episodes = episodes(&text).map_err(|fault| locate(&fault, &text))?;
        let count = episodes.len();
        if count == 0 {
            return Err(Error::new("the file holds no environment"));
        } else if count > MAX_EPISODES {
            return Err(Error::new(too_many()));
        }
        let rules = rules.clone();
        let level = move |(case, episode): (usize, Lenient)| {
            let level = episode.known.into_level(&episode.unknown, &rules, input.max_cells());
            level.map_err(|error| {
                if count > 1 {
                    error.in_file(format!("{}, case {case}", input.name()))
                } else {
                    error
                }
            })
        };
        Ok(Box::new((1..).zip(episodes).map(level)))
    }

    fn extensions(&self) -> &[&str] {
        &["json", "jsonl"]
    }
}

/// Stops at the first episode past the limit.
fn episodes(text: &str) -> serde_json::Result<Vec<Lenient>> {
    let mut json = serde_json::Deserializer::from_str(text);
    if !text.trim_start().starts_with('[') {
        return json.into_iter().take(MAX_EPISODES + 1).collect();
    }
    let episodes = json.deserialize_seq(EpisodeList)?;
    json.end().map(|()| episodes)
}

fn too_many() -> String {
    format!("the file holds more than the limit of {MAX_EPISODES} environments")
}

struct EpisodeList;

impl<'de> Visitor<'de> for EpisodeList {
    type Value = Vec<Lenient>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list of environments")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Self::Value, A::Error> {
        let mut episodes = Vec::new();
        while let Some(episode) = list.next_element()? {
            if episodes.len() == MAX_EPISODES {
                return Err(A::Error::custom(too_many()));
            }
            episodes.push(episode);
        }
        Ok(episodes)
    }
}

fn locate(fault: &serde_json::Error, text: &str) -> Error {
    let whole = fault.to_string();
    let cause = whole.rsplit_once(" at line ").map_or(&*whole, |(cause, _)| cause);
    let error = match fault.classify() {
        Category::Eof => {
            Error::new("the JSON ends too early").with_help("the file may be truncated")
        }
        Category::Syntax => Error::new(format!("this is not JSON: {cause}")),
        _ => Error::new(cause.replace("u64", "a whole number").replace("u32", "a whole number")),
    };
    let line = text.lines().nth(fault.line().saturating_sub(1)).unwrap_or_default();
    // serde_json counts columns in bytes.
    let column = line.char_indices().take_while(|&(offset, _)| offset < fault.column()).count();
    error.at_line(fault.line().max(1), column.max(1), line)
}
