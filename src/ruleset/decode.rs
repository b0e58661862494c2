//! Typed values from TOML, with errors that know their field and suggest a cure.

use serde::de::{DeserializeOwned, Deserializer, Visitor};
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

/// The names of the fields of `T`, if it is a plain struct.
pub(super) fn field_names<T: DeserializeOwned>() -> Option<&'static [&'static str]> {
    /// Serde tells a deserializer the names, and this one only notes them.
    struct Listener<'a>(&'a mut Option<&'static [&'static str]>);

    impl<'de> Deserializer<'de> for Listener<'_> {
        type Error = serde::de::value::Error;

        fn deserialize_any<V: Visitor<'de>>(self, _: V) -> Result<V::Value, Self::Error> {
            Err(serde::de::Error::custom("no value"))
        }

        fn deserialize_struct<V: Visitor<'de>>(
            self,
            _: &'static str,
            fields: &'static [&'static str],
            visitor: V,
        ) -> Result<V::Value, Self::Error> {
            *self.0 = Some(fields);
            self.deserialize_any(visitor)
        }

        serde::forward_to_deserialize_any! {
            bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf option
            unit unit_struct newtype_struct seq tuple tuple_struct map enum identifier ignored_any
        }
    }

    let mut names = None;
    T::deserialize(Listener(&mut names)).err().and(names)
}

/// If `error` is an unknown field of a plugin's table, makes it know of the `others` too, which were
/// taken out before the plugin saw that table.
pub(super) fn suggest_among<'a>(error: Error, others: impl IntoIterator<Item = &'a str>) -> Error {
    let ([name], true) = error.field() else { return error };
    if !error.message().starts_with("unknown field") {
        return error;
    }
    let own = error.help().and_then(|help| help.strip_prefix("known: "));
    let mut known: Vec<&str> = own.into_iter().flat_map(|own| own.split(", ")).collect();
    for other in others {
        if !known.contains(&other) {
            known.push(other);
        }
    }
    Error::unknown("field", name, known).in_field(name).blaming_name()
}
