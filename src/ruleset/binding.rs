//! A handler's name with its parameters.

use serde::de::{Deserializer, Error as _};
use serde::{Deserialize, Serialize};
use toml::{Table, Value};

use crate::error::Error;

/// A handler by name, with parameters: what a rule file writes as `{ rule = "door", opened-by = "a" }`.
///
/// A plain name converts into one.
#[derive(Clone, Debug, PartialEq)]
pub struct Binding {
    pub(super) rule: String,
    pub(super) params: Table,
    /// A parameter that could not be stored, reported when the handler is built.
    pub(super) fault: Option<Error>,
}

impl Binding {
    /// The handler called `rule`, with no parameters yet.
    pub fn new(rule: impl Into<String>) -> Self {
        Self { rule: rule.into(), params: Table::new(), fault: None }
    }

    /// Sets a parameter to anything that TOML can hold.
    #[must_use]
    pub fn with_param(mut self, name: &str, value: impl Serialize) -> Self {
        match Value::try_from(value) {
            Ok(value) => drop(self.params.insert(name.into(), value)),
            Err(cause) => self.fault = Some(Error::new(cause.to_string()).in_field(name)),
        }
        self
    }

    /// Splits `rule` off a table, which gets `default` if it names none.
    pub(super) fn from_table(mut params: Table, default: Option<&str>) -> Result<Self, Error> {
        match (params.remove("rule"), default) {
            (Some(Value::String(rule)), _) => Ok(Self { rule, params, fault: None }),
            (None, Some(rule)) => Ok(Self { params, ..Self::new(rule) }),
            (Some(_), _) => Err(Error::new("`rule` is a name in quotes").in_field("rule")),
            (None, None) => Err(Error::new("`rule` is missing")
                .with_help("name the handler, as in { rule = \"door\" }")),
        }
    }

    /// Replaces each parameter that is a string, however deep it lies, and rewrites the names of fields.
    pub(crate) fn map_values(&self, rewrite: &mut Rewrite) -> Result<Self, Error> {
        fn visit(value: &mut Value, rewrite: &mut Rewrite) -> Result<(), Error> {
            match value {
                Value::String(text) => {
                    rewrite(text).map(|new| new.into_iter().for_each(|new| *value = new))
                }
                Value::Array(list) => list.iter_mut().try_for_each(|value| visit(value, rewrite)),
                Value::Table(table) => visit_table(table, rewrite),
                _ => Ok(()),
            }
        }
        fn visit_table(table: &mut Table, rewrite: &mut Rewrite) -> Result<(), Error> {
            for (name, mut value) in std::mem::take(table) {
                let blame = |error: Error| error.in_field(&name);
                visit(&mut value, rewrite).map_err(blame)?;
                let new = rewrite(&name).map_err(blame)?;
                table.insert(if let Some(Value::String(new)) = new { new } else { name }, value);
            }
            Ok(())
        }
        let mut binding = self.clone();
        visit_table(&mut binding.params, rewrite)?;
        Ok(binding)
    }

    pub(super) fn into_value(mut self) -> Value {
        self.params.insert("rule".into(), self.rule.into());
        self.params.into()
    }
}

/// What a string is to be replaced by, if by anything.
type Rewrite<'a> = dyn FnMut(&str) -> Result<Option<Value>, Error> + 'a;

#[cfg(any(feature = "tiled", feature = "ldtk"))]
impl Binding {
    pub(crate) fn rule(&self) -> &str {
        &self.rule
    }

    /// `door (opened-by = "red")`, without its look.
    pub(crate) fn in_words(&self) -> String {
        let params = self.params.iter().filter(|(name, _)| *name != "look");
        let params: Vec<String> =
            params.map(|(name, value)| format!("{name} = {}", serde_json::json!(value))).collect();
        if params.is_empty() {
            self.rule.clone()
        } else {
            format!("{} ({})", self.rule, params.join(", "))
        }
    }

    /// Sets a parameter unless it is set.
    pub(crate) fn or(self, name: &str, value: impl Serialize) -> Self {
        if self.params.contains_key(name) { self } else { self.with_param(name, value) }
    }
}

impl From<&str> for Binding {
    fn from(rule: &str) -> Self {
        Self::new(rule)
    }
}

/// The handlers of one cell, asked in order until one stops the walker.
///
/// A name, a [`Binding`] or a list of them converts into one, and it can be a plugin's parameter.
#[derive(Clone, Debug, PartialEq)]
pub struct Bindings(pub(super) Vec<Binding>);

impl Bindings {
    pub(super) fn from_value(value: Value) -> Result<Self, Error> {
        let one = |value: Value| match value {
            Value::String(rule) => Ok(Binding::new(rule)),
            Value::Table(table) => Binding::from_table(table, None),
            other => Err(Error::new(format!(
                "expected a handler's name or a table, not {}",
                other.type_str()
            ))),
        };
        match value {
            Value::Array(list) if list.is_empty() => {
                Err(Error::new("a cell needs at least one handler"))
            }
            Value::Array(list) => {
                let each = list.into_iter().enumerate();
                each.map(|(index, value)| {
                    one(value).map_err(|error| error.in_field(index.to_string()))
                })
                .collect()
            }
            value => one(value).map(Self::from),
        }
    }

    /// Rewrites each parameter that is a string, however deep it lies.
    pub(crate) fn map_strings(
        &self,
        rewrite: &impl Fn(&str) -> Result<Option<String>, Error>,
    ) -> Result<Self, Error> {
        self.iter()
            .map(|binding| binding.map_values(&mut |text| Ok(rewrite(text)?.map(Value::from))))
            .collect()
    }

    pub(crate) fn iter(&self) -> std::slice::Iter<'_, Binding> {
        self.0.iter()
    }
}

impl<T: Into<Binding>> From<T> for Bindings {
    fn from(binding: T) -> Self {
        Self(vec![binding.into()])
    }
}

impl FromIterator<Binding> for Bindings {
    fn from_iter<I: IntoIterator<Item = Binding>>(bindings: I) -> Self {
        Self(bindings.into_iter().collect())
    }
}

impl<'de> Deserialize<'de> for Bindings {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::from_value(Value::deserialize(deserializer)?)
            .map_err(|error| D::Error::custom(error.message()))
    }
}
