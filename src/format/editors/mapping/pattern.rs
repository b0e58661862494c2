//! The values that a condition accepts.

use std::fmt;

use serde::de::{Deserialize, Deserializer, Error as _};
use toml::Value;

use crate::words::listed;

/// A text, number or boolean, or a list of them of which any may match. Letter case is ignored, `*`
/// stands for any text, and only `""` matches what is not set.
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "patterns"))]
pub(super) struct Patterns(#[cfg_attr(test, schemars(with = "serde_json::Value"))] Vec<String>);

impl Patterns {
    pub(super) fn match_any(&self, texts: impl IntoIterator<Item = impl AsRef<str>>) -> bool {
        let mut is_set = false;
        for text in texts
            .into_iter()
            .map(|text| text.as_ref().trim().to_lowercase())
            .filter(|text| !text.is_empty())
        {
            is_set = true;
            if self.0.iter().any(|pattern| fits(pattern, &text)) {
                return true;
            }
        }
        !is_set && self.0.iter().any(String::is_empty)
    }
}

impl fmt::Display for Patterns {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&listed(
            self.0.iter().map(|pattern| if pattern.is_empty() { "unset" } else { pattern }),
            "or",
        ))
    }
}

/// Whether `text` fits `pattern`, in which `*` stands for any text.
fn fits(pattern: &str, text: &str) -> bool {
    let Some((head, rest)) = pattern.split_once('*') else { return pattern == text };
    let (middle, tail) = rest.rsplit_once('*').unwrap_or(("", rest));
    let between = text.strip_prefix(head).and_then(|text| text.strip_suffix(tail));
    between
        .and_then(|text| {
            middle.split('*').try_fold(text, |text, part| Some(text.split_once(part)?.1))
        })
        .is_some()
}

impl<'de> Deserialize<'de> for Patterns {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let pattern = |value: Value| match value {
            Value::String(text) => Ok(text.trim().to_lowercase()),
            Value::Integer(number) => Ok(number.to_string()),
            Value::Float(number) => Ok(number.to_string()),
            Value::Boolean(flag) => Ok(flag.to_string()),
            other => Err(D::Error::custom(format!(
                "expected a text, a number, a boolean or a list of those, not {}",
                other.type_str()
            ))),
        };
        match Value::deserialize(deserializer)? {
            Value::Array(list) => list.into_iter().map(pattern).collect::<Result<_, _>>().map(Self),
            value => Ok(Self(vec![pattern(value)?])),
        }
    }
}
