//! Typed values from TOML, with errors that know their field and suggest a cure.

use serde::de::DeserializeOwned;
use serde_path_to_error::Segment;
use toml::Value;

use crate::error::Error;

pub(super) fn decode<T: DeserializeOwned>(value: impl Into<Value>) -> Result<T, Error> {
    serde_path_to_error::deserialize(value.into()).map_err(|fault| {
        let fields = fault.path().iter().rev().filter_map(|segment| match segment {
            Segment::Seq { index } => Some(index.to_string()),
            Segment::Map { key } => Some(key.clone()),
            Segment::Enum { .. } | Segment::Unknown => None,
        });
        fields.fold(reword(fault.inner().message()), Error::in_field)
    })
}

/// Serde reports "unknown field `x`, expected one of `a`, `b`": enough to make a suggestion from.
fn reword(message: &str) -> Error {
    for (opening, what) in [("unknown field `", "field"), ("unknown variant `", "value")] {
        if let Some((name, known)) =
            message.strip_prefix(opening).and_then(|rest| rest.split_once("`, "))
        {
            let error = Error::unknown(what, name, known.split('`').skip(1).step_by(2));
            return if what == "field" { error.blaming_name() } else { error };
        }
    }
    Error::new(message.replace("expected u32", "expected a whole number from 0 to 4294967295"))
}
