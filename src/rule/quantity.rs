//! Numbers in rule files: as they are written, and once they are checked.

use serde::de::{Deserialize, Deserializer, Error as _};
use toml::Value;

use super::Properties;
use super::expression::Trend;
use crate::model::Item;

/// A number as a parameter: `3`, an expression such as `"k"` or `"2 * t - 1"`, or `"all"`.
///
/// [`Setup::number`](crate::Setup::number) or [`Setup::expression`](crate::Setup::expression)
/// checks it and makes it a [`Number`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Quantity(pub(super) Written);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Written {
    Constant(u32),
    Expression(String),
    All,
}

impl Quantity {
    /// The single word that it was written as, for a parameter that also takes words of its own.
    pub fn word(&self) -> Option<&str> {
        let text = match &self.0 {
            Written::Expression(text) => unbraced(text),
            Written::All => "all",
            Written::Constant(_) => return None,
        };
        let after_sign = text.rfind(['+', '-']).map(|sign| text[sign + 1..].trim());
        let ends_in_offset = after_sign.is_some_and(|offset| offset.parse::<u32>().is_ok());
        (!ends_in_offset).then_some(text)
    }

    pub(crate) fn from_value(value: &Value) -> Result<Self, String> {
        match value {
            Value::Integer(number) => Ok(count(*number)?.into()),
            Value::String(text) => match unbraced(text) {
                "all" => Ok(Self(Written::All)),
                bare => match bare.parse() {
                    Ok(number) => Ok(count(number)?.into()),
                    Err(_) => Ok(Self(Written::Expression(text.clone()))),
                },
            },
            other => {
                Err(format!("expected a whole number or an expression, not {}", other.type_str()))
            }
        }
    }
}

fn unbraced(text: &str) -> &str {
    text.trim().trim_matches(['{', '}'])
}

/// `number` as an amount or a cost.
pub(super) fn count(number: i64) -> Result<u32, String> {
    number.try_into().map_err(|_| format!("{number} is not between 0 and {}", u32::MAX))
}

/// As it was written.
impl std::fmt::Display for Quantity {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match &self.0 {
            Written::Constant(number) => number.fmt(f),
            Written::Expression(text) => text.trim().fmt(f),
            Written::All => "all".fmt(f),
        }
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

/// A checked [`Quantity`]. [`Step::value`](crate::Step::value) gives its value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Number(pub(super) Source);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Source {
    Constant(u32),
    Supply(Item),
    /// An index of the legend's `formulas`, with what is inferred of that expression.
    Formula {
        index: u32,
        trend: Trend,
        reads_direction: bool,
    },
}

/// What a handler does with a [`Number`]. It decides which promises the number allows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Usage {
    /// The walker gets through only if it is above 0.
    Condition,
    /// The walker is stopped if it is above 0.
    Obstacle,
    /// The walker pays it, as a cost or in items.
    Cost,
    /// The walker is given so many of an item.
    Gain,
}

impl Number {
    /// As many of `item` as the map's cells hand out.
    pub fn all(item: Item) -> Self {
        Self(Source::Supply(item))
    }

    /// The most that a handler can promise if it uses this number in this way.
    pub fn properties(self, usage: Usage) -> Properties {
        let mut properties = Properties::SIMPLE;
        if let Source::Formula { trend, reads_direction, .. } = self.0 {
            let can_hurt = match usage {
                Usage::Condition | Usage::Gain => trend.may_fall,
                Usage::Obstacle | Usage::Cost => trend.may_rise,
            };
            let only_admits = matches!(usage, Usage::Condition | Usage::Obstacle);
            properties.set(Properties::MONOTONE, !can_hurt);
            properties.set(Properties::STEADY, only_admits || trend == Trend::CONSTANT);
            properties.set(Properties::UNDIRECTED, !reads_direction);
        }
        properties
    }

    #[inline]
    pub(crate) fn constant(self) -> Option<u32> {
        if let Source::Constant(number) = self.0 { Some(number) } else { None }
    }
}

impl From<u32> for Number {
    fn from(number: u32) -> Self {
        Self(Source::Constant(number))
    }
}
