//! Parameter types that accept the short and the long way of writing a thing.

use std::ops::Deref;

use serde::de::{Deserialize, Deserializer, Error as _};
use toml::Value;

use super::Quantity;
use crate::collections::IndexSet;
use crate::model::Direction;

/// The most rows and columns that `within` may reach.
const MAX_RADIUS: i64 = 10;

/// The glyphs that a key of `[cells]` stands for: single ones, and ranges such as `a-z`.
///
/// A hyphen at either end is itself. The mark that asks for an emoji's colour form is ignored.
pub(crate) fn expand_glyphs(text: &str) -> Result<Vec<char>, String> {
    let chars: Vec<char> = text.chars().filter(|&c| c != '\u{fe0f}').collect();
    let (mut glyphs, mut rest) = (Vec::new(), &chars[..]);
    while glyphs.len() <= usize::from(u16::MAX) {
        rest = match rest {
            [first, '-', last, ..] if first > last => {
                return Err(format!("the range `{first}-{last}` runs backwards"));
            }
            [first, '-', last, rest @ ..] => {
                glyphs.extend(*first..=*last);
                rest
            }
            [glyph, rest @ ..] => {
                glyphs.push(*glyph);
                rest
            }
            [] => return Ok(glyphs),
        };
    }
    Err(format!("the ranges hold more glyphs than the limit of {}", u16::MAX))
}

/// The members of `text` if it is one range such as `a-f`, and not a name such as `boss-key`.
pub(crate) fn expand_range(text: &str) -> Option<Vec<char>> {
    let is_range = text.chars().count() == 3 && text.chars().nth(1) == Some('-');
    is_range.then(|| expand_glyphs(text).ok())?
}

fn one_or_many(value: Value) -> Vec<Value> {
    match value {
        Value::Array(values) => values,
        value => vec![value],
    }
}

/// The parameters of a plugin that has none. Any field that a rule file gives it is an error.
///
/// ```
/// use keygrid::{Goal, NoParams, Registry, Step};
///
/// struct Laden;
///
/// impl Goal for Laden {
///     fn is_met(&self, step: &Step) -> bool {
///         step.keys().len() == 2
///     }
/// }
///
/// let registry = Registry::builtin().with_goal("laden", |NoParams, _| Ok(Laden));
/// let rules = registry.parse("format = 1\nextends = 'dungeon'\ngoal.rule = 'laden'")?;
/// assert_eq!(keygrid::solve(&rules.level("@abc")?).number(), Some(2));
/// # Ok::<(), keygrid::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[expect(clippy::exhaustive_structs, reason = "it is matched by name, and can have no fields")]
pub struct NoParams;

impl<'de> Deserialize<'de> for NoParams {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(serde::Deserialize)]
        #[serde(deny_unknown_fields)]
        struct NoFields {}

        NoFields::deserialize(deserializer).map(|_| Self)
    }
}

/// Names as a parameter: `"a"`, a range `"a-f"`, or a list of either.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Names(Vec<String>);

impl Names {
    pub(crate) fn from_value(value: Value) -> Result<Self, String> {
        let mut names = Vec::new();
        for value in one_or_many(value) {
            match value {
                Value::String(text) if text.is_empty() => {
                    return Err("a name cannot be empty".into());
                }
                Value::String(text) => match expand_range(&text) {
                    Some(range) => names.extend(range.into_iter().map(String::from)),
                    None => names.push(text),
                },
                Value::Integer(number) => names.push(number.to_string()),
                other => {
                    return Err(format!(
                        "expected a name or a list of names, not {}",
                        other.type_str()
                    ));
                }
            }
        }
        if names.len() > 1 {
            let mut seen = std::collections::BTreeSet::new();
            names.retain(|name| seen.insert(name.clone()));
        }
        Ok(Self(names))
    }
}

impl Deref for Names {
    type Target = [String];

    fn deref(&self) -> &[String] {
        &self.0
    }
}

impl<'de> Deserialize<'de> for Names {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::from_value(Value::deserialize(deserializer)?).map_err(D::Error::custom)
    }
}

/// Items with amounts as a parameter: [`Names`] for one of each, or a table `{ coins = 3 }`.
///
/// [`Setup::amounts`](crate::Setup::amounts) makes items and numbers of it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Amounts(Vec<(String, Quantity)>);

impl Amounts {
    pub(crate) fn iter(&self) -> impl Iterator<Item = &(String, Quantity)> {
        self.0.iter()
    }

    fn from_value(value: Value) -> Result<Self, String> {
        let Value::Table(table) = value else {
            return Ok(Self(
                Names::from_value(value)?.0.into_iter().map(|name| (name, 1.into())).collect(),
            ));
        };
        let mut amounts = Vec::new();
        for (names, amount) in table {
            let amount = Quantity::from_value(&amount)?;
            amounts.extend(
                Names::from_value(names.into())?.0.into_iter().map(|name| (name, amount.clone())),
            );
        }
        Ok(Self(amounts))
    }
}

impl<'de> Deserialize<'de> for Amounts {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::from_value(Value::deserialize(deserializer)?).map_err(D::Error::custom)
    }
}

/// Directions as a parameter: `"up"`, `"down-left"`, the letters of one move such as `"UUR"`,
/// `4` or `8` for all neighbours, `6` for four and the two floors next to this one, `"knight"`,
/// `{ within = 2 }` for a square; or a list of those and of `[rows, columns]` offsets.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Directions(Vec<Direction>);

impl Directions {
    pub(crate) fn from_value(value: Value) -> Result<Self, String> {
        let listed = one_or_many(value);
        // Two numbers side by side are a slip for one offset, not two counts of neighbours.
        let may_count = listed.iter().filter(|value| value.is_integer()).count() == 1;
        let mut directions = IndexSet::default();
        for value in listed {
            let group = Self::group(&value).filter(|_| may_count || !value.is_integer());
            directions
                .extend(group.or_else(|| Some(vec![Self::one(&value)?])).ok_or_else(|| {
                let longest = Direction::LONGEST;
                format!(
                    "expected 4, 6, 8, \"knight\", {{ within = 1 to {MAX_RADIUS} }}, a direction \
                     such as \"up\" or \"down-left\", or a list of those and of [rows, columns] \
                     offsets that are not zero and at most {longest} long"
                )
            })?);
        }
        Ok(Self(directions.into_iter().collect()))
    }

    /// The directions of a value that stands for several.
    fn group(value: &Value) -> Option<Vec<Direction>> {
        let letters = match value {
            Value::Integer(4) => "U D L R",
            Value::Integer(6) => "U D L R + -",
            Value::Integer(8) => "U D L R UL UR DL DR",
            Value::String(name) if name == "knight" => "UUL UUR DDL DDR ULL DLL URR DRR",
            Value::Table(table) if table.len() == 1 => {
                let radius = table.get("within")?.as_integer()?;
                let radius = (1..=MAX_RADIUS).contains(&radius).then_some(radius as i32)?;
                let row = |rows| (-radius..=radius).filter_map(move |it| Direction::new(rows, it));
                return Some((-radius..=radius).flat_map(row).collect());
            }
            _ => return None,
        };
        letters.split(' ').map(Direction::from_letters).collect()
    }

    fn one(value: &Value) -> Option<Direction> {
        let length = |value: &Value| i32::try_from(value.as_integer()?).ok();
        match value {
            Value::Array(pair) if pair.len() == 2 => {
                Direction::new(length(&pair[0])?, length(&pair[1])?)
            }
            Value::String(text) if text == "next-floor" => Some(Direction::NEXT_FLOOR),
            Value::String(text) if text == "previous-floor" => Some(Direction::PREVIOUS_FLOOR),
            Value::String(text) => {
                let words = [("up", "U"), ("down", "D"), ("left", "L"), ("right", "R"), ("-", "")];
                let letters = words
                    .iter()
                    .fold(text.to_lowercase(), |text, (word, letter)| text.replace(word, letter));
                // "UD" would be two directions to some readers and "UDL" would silently be left.
                let direction = Direction::from_letters(&letters)?;
                (direction.rows().abs() + direction.columns().abs() == letters.len() as i32)
                    .then_some(direction)
            }
            _ => None,
        }
    }
}

impl Deref for Directions {
    type Target = [Direction];

    fn deref(&self) -> &[Direction] {
        &self.0
    }
}

impl<'de> Deserialize<'de> for Directions {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::from_value(Value::deserialize(deserializer)?).map_err(D::Error::custom)
    }
}
