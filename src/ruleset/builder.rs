use serde::Serialize;
use toml::{Table, Value};

use super::document::Document;
use super::file::FORMAT;
use super::{Binding, Bindings, Registry, RuleSet};
use crate::error::Error;

/// A rule set put together in code. It can say all that a rule file can, under the same names.
///
/// ```
/// use keygrid::{Binding, Registry};
///
/// let rules = Registry::builtin()
///     .builder("swamp")
///     .cell("#", "wall")
///     .cell("~", Binding::new("empty").with_param("cost", 3))
///     .cell("!", "exit")
///     .set("start.glyph", "@")
///     .set("goal", "exit")
///     .build()?;
/// assert_eq!(keygrid::solve(&rules.level("@~!")?).number(), Some(4));
/// # Ok::<(), keygrid::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct RuleSetBuilder {
    registry: Registry,
    fields: Table,
    fault: Option<Error>,
}

impl Registry {
    /// Starts a rule set that is put together in code.
    pub fn builder(&self, name: &str) -> RuleSetBuilder {
        let empty = RuleSetBuilder { registry: self.clone(), fields: Table::new(), fault: None };
        empty.set("format", FORMAT).set("name", name)
    }
}

impl RuleSetBuilder {
    /// Binds a glyph, a run of glyphs or a range, as a line of `[cells]` does.
    pub fn cell(mut self, glyphs: &str, bindings: impl Into<Bindings>) -> Self {
        let bindings = bindings.into().0;
        self.fault = self.fault.or(bindings.iter().find_map(|binding| binding.fault.clone()));
        self.insert(
            &["cells", glyphs],
            Value::Array(bindings.into_iter().map(Binding::into_value).collect()),
        )
    }

    /// Sets the field at a dotted path, such as `movement.directions` or `extends`.
    pub fn set(mut self, field: &str, value: impl Serialize) -> Self {
        match Value::try_from(value) {
            Ok(value) => return self.insert(&field.split('.').collect::<Vec<_>>(), value),
            Err(cause) => self.fault = Some(Error::new(cause.to_string()).in_field(field)),
        }
        self
    }

    /// Checks the rule set and builds its plugins.
    ///
    /// # Errors
    /// Whatever a rule file that said the same would get.
    pub fn build(self) -> Result<RuleSet, Error> {
        self.fault.map_or(Ok(()), Err)?;
        RuleSet::compile(
            &self.registry,
            Document::new("<builder>", ""),
            Document::fields(self.fields)?,
        )
    }

    fn insert(mut self, path: &[&str], value: Value) -> Self {
        fn merge(table: &mut Table, path: &[&str], value: Value) {
            let [name, rest @ ..] = path else { return };
            match table.get_mut(*name) {
                _ if rest.is_empty() => drop(table.insert((*name).into(), value)),
                Some(Value::Table(inner)) => merge(inner, rest, value),
                _ => {
                    table.insert((*name).into(), Table::new().into());
                    merge(table, path, value);
                }
            }
        }
        merge(&mut self.fields, path, value);
        self
    }
}
