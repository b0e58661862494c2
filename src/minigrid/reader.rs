//! A file of exported environments: one JSON object, a list of them, or one after another.

use serde_json::error::Category;

use super::episode::Episode;
use crate::{Error, Input, LevelStream, Reader, RuleSet};

const MOST_BYTES: usize = 256 << 20;
/// Each level has tiles of its own, which take far more memory than the smallest takes text.
const MOST_EPISODES: usize = 10_000;

pub(super) struct Json;

impl Reader for Json {
    fn read(&self, mut input: Input, rules: &RuleSet) -> Result<LevelStream, Error> {
        let text = input.read_text(MOST_BYTES)?;
        let episodes: Result<Vec<Episode>, _> = if text.trim_start().starts_with('[') {
            serde_json::from_str(&text)
        } else {
            serde_json::Deserializer::from_str(&text).into_iter().take(MOST_EPISODES + 1).collect()
        };
        let episodes = episodes.map_err(|fault| locate(&fault, &text))?;
        let count = episodes.len();
        if count == 0 {
            return Err(Error::new("the file holds no environment"));
        } else if count > MOST_EPISODES {
            return Err(Error::new(format!("the file holds more than the limit of {MOST_EPISODES} environments")));
        }
        let rules = rules.clone();
        let level = move |(case, episode): (usize, Episode)| {
            let level = episode.into_level(&rules, input.max_cells());
            level.map_err(
                |error| if count > 1 { error.in_file(format!("{}, case {case}", input.name())) } else { error },
            )
        };
        Ok(Box::new((1..).zip(episodes).map(level)))
    }

    fn extensions(&self) -> &[&str] {
        &["json", "jsonl"]
    }
}

fn locate(fault: &serde_json::Error, text: &str) -> Error {
    let whole = fault.to_string();
    let cause = whole.rsplit_once(" at line ").map_or(&*whole, |(cause, _)| cause);
    let error = match fault.classify() {
        Category::Eof => Error::new("the JSON ends too early").with_help("the file may be truncated"),
        Category::Syntax => Error::new(format!("this is not JSON: {cause}")),
        _ => Error::new(cause.replace("u64", "a whole number").replace("u32", "a whole number")),
    };
    let line = text.lines().nth(fault.line().saturating_sub(1)).unwrap_or_default();
    // serde_json counts columns in bytes.
    let column = line.char_indices().take_while(|&(offset, _)| offset < fault.column()).count();
    error.at_line(fault.line().max(1), column.max(1), line)
}
