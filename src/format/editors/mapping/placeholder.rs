//! `{color}` and its kin in a handler's parameters, filled in from a tile or an object.

use std::collections::BTreeMap;

use toml::Value;

use super::Subject;
use crate::error::Error;
use crate::ruleset::{Binding, Bindings};

/// The placeholders that are not properties.
const BUILT_IN: [&str; 5] = ["@self", "@class", "@name", "@layer", "@tile"];

/// Rewrites each `{name}` in the parameters. A parameter that is only `{#name}` becomes a number.
fn fill(
    binding: &Binding,
    value: &mut dyn FnMut(&str) -> Result<String, Error>,
) -> Result<Binding, Error> {
    binding.map_values(&mut |text| {
        if let Some(name) = text.strip_prefix("{#").and_then(|rest| rest.strip_suffix('}')) {
            let value = value(name)?;
            let number = value
                .trim()
                .parse()
                .map_err(|_| Error::new(format!("`{name}` is `{value}`, not a whole number")))?;
            return Ok(Some(Value::Integer(number)));
        }
        let (mut filled, mut rest) = (String::new(), text);
        while let Some((before, after)) = rest.split_once('{') {
            let (name, after) = after
                .split_once('}')
                .ok_or_else(|| Error::new(format!("a `{{` in `{text}` is never closed")))?;
            filled = filled + before + &value(name)?;
            rest = after;
        }
        Ok(Some((filled + rest).into()))
    })
}

/// The names of the placeholders in `binding`.
fn names(binding: &Binding) -> Result<Vec<String>, Error> {
    let mut names = Vec::new();
    fill(binding, &mut |name| {
        if let Some(part) =
            name.split('|').find(|part| part.starts_with('@') && !BUILT_IN.contains(part))
        {
            return Err(Error::unknown("placeholder", part, BUILT_IN));
        }
        names.push(name.to_owned());
        Ok("0".into())
    })?;
    Ok(names)
}

pub(super) fn check(bindings: &Bindings) -> Result<(), Error> {
    let blame = |place: usize, error: Error| {
        if bindings.iter().len() > 1 { error.in_field(place.to_string()) } else { error }
    };
    bindings.iter().enumerate().try_for_each(|(place, binding)| {
        names(binding).map(drop).map_err(|error| blame(place, error))
    })
}

impl Subject<'_> {
    /// Whether `binding` is the same whatever it is applied to.
    pub(in crate::format::editors) fn is_fixed(binding: &Binding) -> bool {
        names(binding).is_ok_and(|names| names.is_empty())
    }

    /// `binding` with its placeholders filled in: once, or once for each value of a list.
    pub(in crate::format::editors) fn fill(self, binding: &Binding) -> Result<Vec<Binding>, Error> {
        let values: BTreeMap<String, Vec<String>> =
            names(binding)?.into_iter().map(|name| (name.clone(), self.values(&name))).collect();
        let mut lists = values.iter().filter(|(_, values)| values.len() > 1);
        let copies = match (lists.next(), lists.next()) {
            (Some((first, _)), Some((second, _))) => {
                return Err(Error::new(format!(
                    "both `{first}` and `{second}` of {} are lists; a handler can take one",
                    self.label()
                )));
            }
            (list, _) => list.map_or(1, |(_, values)| values.len()),
        };
        let copy = |index: usize| {
            fill(binding, &mut |name| {
                values[name].get(index).or(values[name].first()).cloned().ok_or_else(|| {
                    Error::new(format!("{} has no value for `{name}`", self.label()))
                        .with_help("to match only what has one, add properties = { NAME = \"*\" } to the entry")
                })
            })
        };
        (0..copies).map(copy).collect()
    }

    /// The values of the first of `a|b|c` that has any.
    fn values(self, names: &str) -> Vec<String> {
        let one = |name| {
            let values = match name {
                "@self" => vec![self.label()],
                "@class" => vec![self.thing.class.clone()],
                "@name" => vec![self.thing.name.clone()],
                "@layer" => vec![self.thing.layer.name.clone()],
                "@tile" => self.thing.tile.iter().map(u32::to_string).collect(),
                _ => self.thing.property(name).iter().map(|value| self.map.text(value)).collect(),
            };
            let values = values.iter().map(|value| value.trim().to_owned());
            values.filter(|value| !value.is_empty()).collect::<Vec<_>>()
        };
        names.split('|').map(one).find(|values| !values.is_empty()).unwrap_or_default()
    }

    /// "object 12", or "tile 3 of layer Ground".
    pub(in crate::format::editors) fn label(self) -> String {
        match self.object {
            Some(object) => object.label.clone(),
            None => format!(
                "tile {} of layer {}",
                self.thing.tile.unwrap_or_default(),
                self.thing.layer.name
            ),
        }
    }
}
