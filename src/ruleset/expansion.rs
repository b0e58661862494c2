//! A bound on what a rule file grows to, as each member of a range gets its own copy of the value.

use toml::Value;

use crate::error::Error;

const MAX_BYTES: usize = 16 << 20;
/// What a value or a name counts beside its text.
pub(super) const VALUE_BYTES: usize = 16;

/// The size so far of `[cells]` and `[inventory]`, in a file and those that it extends.
#[derive(Default)]
pub(super) struct Expansion(usize);

impl Expansion {
    /// Counts `copies` of so many `bytes`, before they are made.
    pub(super) fn add(&mut self, copies: usize, bytes: usize) -> Result<(), Error> {
        self.0 = self.0.saturating_add(copies.saturating_mul(bytes));
        if self.0 <= MAX_BYTES {
            return Ok(());
        }
        let limit = MAX_BYTES >> 20;
        Err(Error::new(format!(
            "with their ranges spelt out, the rules are longer than the limit of {limit} MiB"
        )))
    }
}

/// The parser bounds the depth of `value`.
pub(super) fn bytes_of(value: &Value) -> usize {
    let inside = match value {
        Value::String(text) => text.len(),
        Value::Array(list) => list.iter().map(bytes_of).sum(),
        Value::Table(table) => table.iter().map(|(name, value)| name.len() + bytes_of(value)).sum(),
        _ => 0,
    };
    VALUE_BYTES + inside
}
