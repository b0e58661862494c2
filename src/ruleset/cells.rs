//! The `[cells]` table: from ranges of glyphs to the bindings of each glyph.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::sync::Arc;

use toml::{Table, Value};

use super::Bindings;
use super::expansion::{Expansion, bytes_of};
use crate::error::Error;
use crate::model::Tile;
use crate::rule::{expand_glyphs, expand_range};
use crate::words::is_blank;

/// One glyph's handlers, with its parameters filled in for that glyph.
pub(super) struct Cell {
    /// The key of `[cells]` that binds it.
    pub(super) key: Arc<str>,
    pub(super) bindings: Bindings,
}

/// Adds one file's `[cells]` to those of the files that it extends.
pub(super) fn bind(
    table: &Table,
    cells: &mut BTreeMap<char, Cell>,
    expansion: &mut Expansion,
) -> Result<(), Error> {
    let mut own: BTreeMap<char, &str> = BTreeMap::new();
    for (key, value) in table {
        let blame_key = |error: Error| error.in_field(key).blaming_name();
        if key.len() > 3 && matches!(value, Value::Integer(_) | Value::Boolean(true)) {
            let error = Error::new(format!(
                "`{key}` stands in [cells], where each key is glyphs and each value a handler"
            ));
            return Err(blame_key(
                error.with_help("a field of the whole file goes above its first [table]"),
            ));
        }
        let glyphs = expand_glyphs(key).map_err(|cause| blame_key(Error::new(cause)))?;
        let is_dropped = *value == Value::Boolean(false);
        let bindings = (!is_dropped).then(|| Bindings::from_value(value.clone())).transpose();
        let bindings = bindings.map_err(|error| error.in_field(key))?;
        check_glyphs(&glyphs).map_err(blame_key)?;
        expansion.add(glyphs.len(), bytes_of(value)).map_err(blame_key)?;
        let (shared_key, ranges) = (Arc::<str>::from(key.as_str()), Ranges::default());
        for (index, &glyph) in glyphs.iter().enumerate() {
            if let Some(other) = own.insert(glyph, key) {
                let error = Error::new(format!(
                    "the glyph `{glyph}` is bound twice, by \"{other}\" and by \"{key}\""
                ));
                let help = format!(
                    "leave it out of one; for two handlers in one cell, write \"{glyph}\" = [..., ...]"
                );
                return Err(blame_key(error.with_help(help)));
            }
            cells.remove(&glyph);
            if let Some(bindings) = &bindings {
                let bindings = bindings.map_strings(&|text| fill_in(text, &glyphs, index, &ranges));
                cells.insert(
                    glyph,
                    Cell {
                        key: shared_key.clone(),
                        bindings: bindings.map_err(|error| error.in_field(key))?,
                    },
                );
            }
        }
        if cells.len() > Tile::ASCII + Tile::MAX_OTHERS {
            return Err(blame_key(Tile::too_many()));
        }
    }
    Ok(())
}

fn check_glyphs(glyphs: &[char]) -> Result<(), Error> {
    let is_unseen = |c: char| c != ' ' && (c.is_control() || is_blank(c));
    match glyphs.iter().find(|&&glyph| is_unseen(glyph)) {
        Some(glyph) => Err(Error::new(format!(
            "{} cannot be a glyph: a glyph is one visible character",
            glyph.escape_unicode()
        ))),
        None if glyphs.is_empty() => Err(Error::new("no glyph is given")),
        None => Ok(()),
    }
}

/// The members of each parameter that is a range, spelt out once for all the glyphs of a key.
type Ranges = RefCell<BTreeMap<String, Option<Vec<String>>>>;

/// A parameter's text for one of the glyphs bound together, if it differs from what is written.
fn fill_in(
    text: &str,
    glyphs: &[char],
    index: usize,
    ranges: &Ranges,
) -> Result<Option<String>, Error> {
    let glyph = glyphs[index];
    let mut ranges = ranges.borrow_mut();
    match ranges.entry(text.into()).or_insert_with(|| members(text, glyphs.len())) {
        Some(range) if range.len() == glyphs.len() => Ok(Some(range[index].clone())),
        Some(range) => {
            let error = Error::new(format!(
                "`{text}` has {} members to pair with {} glyphs",
                range.len(),
                glyphs.len()
            ));
            Err(error
                .with_help("make the two ranges equally long, or write the names out as a list"))
        }
        None if text.contains('{') => {
            let text = text.replace("{lower}", &glyph.to_lowercase().to_string());
            Ok(Some(text.replace("{glyph}", &glyph.to_string())))
        }
        None => Ok(None),
    }
}

/// The members of `text`, if it is a range to pair with so many `glyphs`.
fn members(text: &str, glyphs: usize) -> Option<Vec<String>> {
    if glyphs < 2 {
        return None;
    }
    if let Some(range) = expand_range(text) {
        return Some(range.into_iter().map(String::from).collect());
    }
    // Two longer numbers may as well be a name or a difference, unless they pair up exactly.
    let (first, last) = text.split_once('-')?;
    let numbers = first.parse::<u32>().ok()?..=last.parse().ok()?;
    (numbers.size_hint().1 == Some(glyphs)).then(|| numbers.map(|n| n.to_string()).collect())
}
