//! The ranges of `[limits]`: of numbers, and of cells.

use serde::de::{Deserialize, Deserializer, Error as _};
use toml::Value;

use super::{Case, Layout};
use crate::error::Error;
use crate::model::Position;

/// A range of whole numbers with both ends included, perhaps open at the top.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Span {
    pub(crate) min: u32,
    pub(crate) max: Option<u32>,
}

impl Span {
    pub(crate) fn exactly(number: u32) -> Self {
        Self { min: number, max: Some(number) }
    }

    pub(crate) fn at_least(min: u32) -> Self {
        Self { min, max: None }
    }

    /// The numbers that are in both. There are none if it does not contain its own `min`.
    pub(crate) fn intersection(self, other: Self) -> Self {
        Self { min: self.min.max(other.min), max: self.max.into_iter().chain(other.max).min() }
    }

    /// The part that is at most `max`, or just its least number if that part is empty.
    pub(crate) fn up_to(self, max: u32) -> Self {
        Self { min: self.min, max: Some(self.clamp(max)) }
    }

    pub(crate) fn contains(self, number: u32) -> bool {
        number >= self.min && self.max.is_none_or(|max| number <= max)
    }

    /// The number in it that is nearest to `number`.
    pub(crate) fn clamp(self, number: u32) -> u32 {
        number.min(self.max.unwrap_or(u32::MAX)).max(self.min)
    }

    pub(crate) fn clamp_wide(self, number: i64) -> i64 {
        self.clamp(number.clamp(0, u32::MAX.into()) as u32).into()
    }
}

/// A range whose top may depend on the case.
#[derive(Clone, Debug, Default)]
pub(crate) struct Bounds {
    pub(crate) span: Span,
    /// The name of a number of the case, and what is added to it.
    top: Option<(String, i64)>,
}

impl Bounds {
    const SIZES: [&str; 3] = ["height", "width", "area"];

    pub(crate) fn in_case(&self, case: &Case, layout: &Layout) -> Span {
        let Some((name, offset)) = &self.top else { return self.span };
        let number = match (layout.numbers.iter().position(|known| known == name), name.as_str()) {
            (Some(index), _) => case.numbers[index],
            (_, "height") => case.floor_height().into(),
            (_, "width") => case.grid.width().into(),
            (_, "area") => case.grid.area() as i64,
            // An inherited promise may name a number that the file has dropped.
            _ => return self.span,
        };
        self.span.up_to(self.span.clamp_wide(number.saturating_add(*offset)) as u32)
    }

    /// The top may name a size, or one of `numbers`.
    pub(super) fn check(&self, numbers: &[String]) -> Result<(), Error> {
        let known = numbers.iter().map(String::as_str).chain(Self::SIZES);
        match &self.top {
            Some((name, _)) if !known.clone().any(|known| known == name) => {
                Err(Error::unknown("top", name, known))
            }
            _ => Ok(()),
        }
    }

    fn from_value(value: &Value) -> Option<Self> {
        let (min, max) = match value {
            Value::Array(ends) if ends.len() == 2 => (ends.first(), ends.last()),
            Value::Table(ends) if ends.keys().all(|name| name == "min" || name == "max") => {
                (ends.get("min"), ends.get("max"))
            }
            exact => (Some(exact), Some(exact)),
        };
        let number = |value: &Value| u32::try_from(value.as_integer()?).ok();
        let mut bounds = Self::from(Span::at_least(min.map_or(Some(0), number)?));
        match max {
            Some(Value::String(text)) => {
                let text = text.replace(' ', "");
                let (name, offset) = text.split_at(text.find(['+', '-']).unwrap_or(text.len()));
                let offset = if offset.is_empty() { 0 } else { offset.parse().ok()? };
                bounds.top = Some((name.into(), offset));
            }
            Some(max) => bounds.span.max = Some(number(max)?),
            None => {}
        }
        Some(bounds)
    }
}

impl From<Span> for Bounds {
    fn from(span: Span) -> Self {
        Self { span, top: None }
    }
}

/// Cells of every floor, written as `"ROW,COLUMN"`. Each counts from 1, or back from -1, and `*` is any.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Band([Option<i64>; 2]);

impl Band {
    pub(super) const EVERYWHERE: Self = Self([None; 2]);

    pub(super) fn parse(text: &str) -> Option<Self> {
        let line = |text: &str| match text.trim() {
            "*" => Some(None),
            number => number.parse().ok().filter(|&number| number != 0).map(Some),
        };
        let (row, column) = text.split_once(',')?;
        Some(Self([line(row)?, line(column)?]))
    }

    pub(crate) fn contains(self, case: &Case, cell: Position) -> bool {
        let matches = |line: Option<i64>, index: u32, length: u32| {
            let index = i64::from(index);
            line.is_none_or(|line| line == index + 1 || line == index - i64::from(length))
        };
        let height = case.floor_height();
        matches(self.0[0], cell.row % height, height)
            && matches(self.0[1], cell.column, case.grid.width())
    }
}

const EXPECTED: &str = "expected a whole number from 0 to 4294967295, or a range of them such as \
                        [1, 100] or { min = 1 }";

impl<'de> Deserialize<'de> for Bounds {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match Self::from_value(&Value::deserialize(deserializer)?) {
            Some(bounds) if bounds.span.contains(bounds.span.min) => Ok(bounds),
            Some(_) => Err(D::Error::custom("the range runs backwards")),
            None => Err(D::Error::custom(EXPECTED)),
        }
    }
}

impl<'de> Deserialize<'de> for Span {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match Bounds::deserialize(deserializer)? {
            Bounds { span, top: None } => Ok(span),
            _ => Err(D::Error::custom(EXPECTED)),
        }
    }
}

#[cfg(test)]
impl schemars::JsonSchema for Span {
    fn schema_name() -> std::borrow::Cow<'static, str> {
        "range".into()
    }

    fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
        schemars::json_schema!({ "type": ["integer", "array", "object"] })
    }
}
