//! Placeholders such as `{color}` in an entry, filled in from a tile or an object.

use std::collections::BTreeMap;

use toml::Value;

use crate::error::Error;
use crate::format::editors::map::{MapElement, PropertyValue};
use crate::ruleset::{Binding, Bindings};

/// The placeholders that are not properties.
const BUILT_IN: [&str; 5] = ["@self", "@class", "@name", "@layer", "@tile"];

/// Gives the value of a placeholder, by what stands between its braces.
type Lookup<'a> = dyn FnMut(&str) -> Result<String, Error> + 'a;

fn rewrite_text(text: &str, lookup: &mut Lookup) -> Result<String, Error> {
    let mut filled = String::new();
    let mut rest = text;
    while let Some((before, after)) = rest.split_once('{') {
        let (name, after) = after
            .split_once('}')
            .ok_or_else(|| Error::new(format!("a `{{` in `{text}` is never closed")))?;
        filled = filled + before + &lookup(name)?;
        rest = after;
    }
    Ok(filled + rest)
}

/// Rewrites every parameter. One that is only `{#name}` becomes a number.
fn rewrite_binding(binding: &Binding, lookup: &mut Lookup) -> Result<Binding, Error> {
    binding.map_values(&mut |text| {
        let Some(name) = text.strip_prefix("{#").and_then(|rest| rest.strip_suffix('}')) else {
            return Ok(Some(rewrite_text(text, lookup)?.into()));
        };
        let value = lookup(name)?;
        match value.trim().parse() {
            Ok(number) => Ok(Some(Value::Integer(number))),
            Err(_) => Err(Error::new(format!("`{name}` is `{value}`, not a whole number"))),
        }
    })
}

/// A lookup that only checks the name.
fn stand_in(name: &str) -> Result<String, Error> {
    match name.split('|').find(|part| part.starts_with('@') && !BUILT_IN.contains(part)) {
        Some(part) => Err(Error::unknown("placeholder", part, BUILT_IN)),
        None => Ok("0".into()),
    }
}

/// The names of the placeholders in `binding`.
fn names(binding: &Binding) -> Result<Vec<String>, Error> {
    let mut names = Vec::new();
    rewrite_binding(binding, &mut |name| {
        names.push(name.to_owned());
        stand_in(name)
    })?;
    Ok(names)
}

pub(super) fn check_text(text: &str) -> Result<(), Error> {
    rewrite_text(text, &mut stand_in).map(drop)
}

pub(super) fn check_bindings(bindings: &Bindings) -> Result<(), Error> {
    for (index, binding) in bindings.iter().enumerate() {
        names(binding).map_err(|error| blame(bindings, index, error))?;
    }
    Ok(())
}

/// Puts an error in the handler at `index`. A lone handler is not written as a list.
pub(crate) fn blame(bindings: &Bindings, index: usize, error: Error) -> Error {
    if bindings.iter().len() > 1 { error.in_field(index.to_string()) } else { error }
}

/// Whether `binding` is the same whatever it is applied to.
pub(crate) fn is_fixed(binding: &Binding) -> bool {
    names(binding).is_ok_and(|names| names.is_empty())
}

/// `binding` with its placeholders filled in: once, or once for each value of a list.
pub(crate) fn fill_binding(binding: &Binding, element: MapElement) -> Result<Vec<Binding>, Error> {
    let mut values = BTreeMap::new();
    for name in names(binding)? {
        let found = values_of(element, &name, |value| element.text(value));
        values.insert(name, found);
    }
    let mut lists = values.iter().filter(|(_, values)| values.len() > 1);
    let copies = match (lists.next(), lists.next()) {
        (Some((first, _)), Some((second, _))) => {
            return Err(Error::new(format!(
                "both `{first}` and `{second}` of {} are lists; a handler can take one",
                element.label()
            )));
        }
        (list, _) => list.map_or(1, |(_, values)| values.len()),
    };
    let copy = |index: usize| {
        rewrite_binding(binding, &mut |name| {
            let value = values[name].get(index).or(values[name].first());
            value.cloned().ok_or_else(|| no_value(element, name))
        })
    };
    (0..copies).map(copy).collect()
}

/// A field of a link with its placeholders filled in, or none if one of them has no value. A
/// reference gives the id that it holds, which the link looks up in the room that it leads to.
pub(crate) fn fill_link_field(text: Option<&str>, element: MapElement) -> Option<String> {
    let filled = rewrite_text(text?, &mut |name| {
        let values = values_of(element, name, |value| value.as_written().into());
        if values.is_empty() { Err(no_value(element, name)) } else { Ok(values.join(" and ")) }
    });
    filled.ok()
}

fn no_value(element: MapElement, name: &str) -> Error {
    Error::new(format!("{} has no value for `{name}`", element.label()))
        .with_help("to match only what has one, add properties = { NAME = \"*\" } to the entry")
}

/// The values of the first of the names `a|b|c` that has any.
fn values_of(
    element: MapElement,
    names: &str,
    as_text: impl Fn(&PropertyValue) -> String,
) -> Vec<String> {
    let thing = element.thing;
    for name in names.split('|') {
        let values = match name {
            "@self" => vec![element.label()],
            "@class" => vec![thing.class.clone()],
            "@name" => vec![thing.name.clone()],
            "@layer" => vec![thing.layer.name.clone()],
            "@tile" => thing.tile.iter().map(u32::to_string).collect(),
            _ => thing.property(name).iter().map(&as_text).collect(),
        };
        let trimmed = values.iter().map(|value| value.trim().to_owned());
        let set: Vec<String> = trimmed.filter(|value| !value.is_empty()).collect();
        if !set.is_empty() {
            return set;
        }
    }
    Vec::new()
}
