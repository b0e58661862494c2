//! Numbers in rule files, which may come from a level's header.

use serde::de::{Deserialize, Deserializer, Error as _};
use toml::Value;

use super::Board;
use crate::model::Item;

/// A number as a parameter: `3`, a header number such as `"k"` or `"t - 1"`, or `"all"`.
///
/// [`Setup::number`](crate::Setup::number) checks it and makes it a [`Number`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Quantity(pub(super) Written);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Written {
    Constant(u32),
    Header(String, i32),
    All,
}

impl Quantity {
    /// The single word that it was written as, for a parameter that also takes words of its own.
    pub fn word(&self) -> Option<&str> {
        match &self.0 {
            Written::Header(name, 0) => Some(name),
            Written::All => Some("all"),
            _ => None,
        }
    }

    pub(super) fn from_value(value: &Value) -> Result<Self, String> {
        let constant = |number: i64| {
            u32::try_from(number)
                .map(Self::from)
                .map_err(|_| format!("{number} is not between 0 and {}", u32::MAX))
        };
        let text = match value {
            Value::Integer(number) => return constant(*number),
            Value::String(text) => text.trim().trim_start_matches('{').replace('}', ""),
            other => {
                return Err(format!(
                    "expected a whole number or a header number's name, not {}",
                    other.type_str()
                ));
            }
        };
        if let Ok(number) = text.parse() {
            return constant(number);
        }
        let sum = text
            .rfind(['+', '-'])
            .and_then(|sign| Some((sign, text[sign..].replace(' ', "").parse().ok()?)));
        if let Some((sign, offset)) = sum
            && let Ok(number) = text[..sign].trim().parse::<u32>()
        {
            return constant(i64::from(number) + i64::from(offset));
        }
        Ok(Self(match sum {
            Some((sign, offset)) => Written::Header(text[..sign].trim().into(), offset),
            None if text == "all" => Written::All,
            None => Written::Header(text, 0),
        }))
    }
}

impl From<u32> for Quantity {
    fn from(number: u32) -> Self {
        Self(Written::Constant(number))
    }
}

impl<'de> Deserialize<'de> for Quantity {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::from_value(&Value::deserialize(deserializer)?).map_err(D::Error::custom)
    }
}

/// A checked [`Quantity`]. [`Step::value`](crate::Step::value) gives its value on a level.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Number(pub(super) Source);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Source {
    Constant(u32),
    Header(usize, i32),
    Supply(Item),
    /// An index into the legend's `maxima`.
    Max(usize),
}

impl Number {
    /// As many of `item` as the map's cells hand out.
    pub fn all(item: Item) -> Self {
        Self(Source::Supply(item))
    }

    #[inline]
    pub(crate) fn constant(self) -> Option<u32> {
        if let Source::Constant(number) = self.0 { Some(number) } else { None }
    }

    /// The value before it is cut to the range of a count. A limit may well be negative.
    pub(crate) fn exact(self, board: &Board, supply: impl Fn(Item) -> u32 + Copy) -> i64 {
        match self.0 {
            Source::Constant(number) => number.into(),
            Source::Header(index, offset) => board.numbers[index].saturating_add(offset.into()),
            Source::Supply(item) => supply(item).into(),
            Source::Max(index) => {
                let [first, second] = board.legend.maxima[index];
                first.exact(board, supply).max(second.exact(board, supply))
            }
        }
    }

    pub(super) fn value(self, board: &Board, supply: impl Fn(Item) -> u32 + Copy) -> u32 {
        self.exact(board, supply).clamp(0, u32::MAX.into()) as u32
    }
}

impl From<u32> for Number {
    fn from(number: u32) -> Self {
        Self(Source::Constant(number))
    }
}
