//! The plugins and rule sets that rule files can name.

use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;
use std::sync::Arc;

use serde::de::DeserializeOwned;
use toml::Table;

use super::decode::{decode, field_names};
use super::document::Document;
use super::{Binding, FileType, Reader, RuleSet};
use crate::error::Error;
use crate::input::FileSystem;
use crate::rule::{CellRule, Goal, Movement, Setup};

type Factory<T> = Arc<dyn Fn(Table, &mut Setup) -> Result<Arc<T>, Error> + Send + Sync>;
type FieldNames = fn() -> Option<&'static [&'static str]>;

/// The plugins of one kind, by name.
pub(super) struct Factories<T: ?Sized> {
    kind: &'static str,
    pub(super) factories: BTreeMap<&'static str, Factory<T>>,
    /// For each, a way to learn the names of its parameters.
    parameters: BTreeMap<&'static str, FieldNames>,
}

impl<T: ?Sized + 'static> Factories<T> {
    fn new(kind: &'static str) -> Self {
        Self { kind, factories: BTreeMap::new(), parameters: BTreeMap::new() }
    }

    fn add<P: DeserializeOwned>(
        &mut self,
        name: &'static str,
        build: impl Fn(P, &mut Setup) -> Result<Arc<T>, Error> + Send + Sync + 'static,
    ) {
        self.factories.insert(name, Arc::new(move |params, setup| build(decode(params)?, setup)));
        self.parameters.insert(name, field_names::<P>);
    }

    /// Whether the plugin of `binding` may have a parameter of this name.
    pub(super) fn declares(&self, binding: &Binding, field: &str) -> bool {
        let names = self.parameters.get(binding.rule.as_str());
        names.is_some_and(|names| names().is_none_or(|names| names.contains(&field)))
    }

    /// Takes out of `binding` the fields that are not for its plugin: all of `reserved`, and those
    /// of `yielding` that the plugin does not declare. A field that a release adds must yield, as
    /// an older plugin may have a parameter of that name.
    pub(super) fn take_fields(
        &self,
        binding: &mut Binding,
        reserved: &[&str],
        yielding: &[&str],
    ) -> Table {
        let is_taken = |name: &&String| {
            reserved.contains(&name.as_str())
                || yielding.contains(&name.as_str()) && !self.declares(binding, name)
        };
        let names: Vec<String> = binding.params.keys().filter(is_taken).cloned().collect();
        names.iter().filter_map(|name| binding.params.remove_entry(name)).collect()
    }

    pub(super) fn build(&self, binding: Binding, setup: &mut Setup) -> Result<Arc<T>, Error> {
        match (self.factories.get(binding.rule.as_str()), binding.fault) {
            (None, _) => {
                Err(Error::unknown(self.kind, &binding.rule, self.factories.keys().copied())
                    .in_field("rule"))
            }
            (_, Some(fault)) => Err(fault),
            (Some(factory), None) => factory(binding.params, setup),
        }
    }
}

impl<T: ?Sized> Clone for Factories<T> {
    fn clone(&self) -> Self {
        Self {
            kind: self.kind,
            factories: self.factories.clone(),
            parameters: self.parameters.clone(),
        }
    }
}

/// The plugins and rule sets that rule files can name.
///
/// Start from [`Registry::builtin`]. Adding a name that is taken replaces what had it. For a name
/// that is made at run time, use [`intern`](crate::intern).
///
/// The `with_*` methods for plugins take a function from typed parameters to the plugin. Give the
/// parameter type `#[serde(deny_unknown_fields)]`, and a misspelt field gets a suggestion. A
/// plugin that has none takes [`NoParams`](crate::NoParams).
#[derive(Clone)]
pub struct Registry {
    pub(super) cells: Factories<dyn CellRule>,
    pub(super) movements: Factories<dyn Movement>,
    pub(super) goals: Factories<dyn Goal>,
    pub(super) readers: Factories<dyn Reader>,
    rule_files: BTreeMap<&'static str, &'static str>,
    /// Each with the name of the rule set that it picks.
    pub(crate) file_types: Vec<(&'static str, FileType)>,
    pub(crate) file_system: FileSystem,
}

impl Registry {
    pub(crate) fn empty() -> Self {
        Self {
            cells: Factories::new("handler"),
            movements: Factories::new("movement"),
            goals: Factories::new("goal"),
            readers: Factories::new("reader"),
            rule_files: BTreeMap::new(),
            file_types: Vec::new(),
            file_system: FileSystem::disk(),
        }
    }

    /// Adds a handler, for `rule` in `[cells]`. It is built once for each glyph bound to it. The names
    /// `rule`, `sides`, `cost` and `look` are taken.
    #[must_use]
    pub fn with_cell<P: DeserializeOwned, T: CellRule>(
        mut self,
        name: &'static str,
        build: impl Fn(P, &mut Setup) -> Result<T, Error> + Send + Sync + 'static,
    ) -> Self {
        self.cells.add(name, move |params, setup| Ok(Arc::new(build(params, setup)?)));
        self
    }

    /// Adds a movement, for `rule` in `[movement]`. The names `rule` and `limit` are taken.
    #[must_use]
    pub fn with_movement<P: DeserializeOwned, T: Movement>(
        mut self,
        name: &'static str,
        build: impl Fn(P, &mut Setup) -> Result<T, Error> + Send + Sync + 'static,
    ) -> Self {
        self.movements.add(name, move |params, setup| Ok(Arc::new(build(params, setup)?)));
        self
    }

    /// Adds a goal, for `rule` in `[goal]`. The names `rule`, `most`, `yes-no` and `plus` are taken.
    #[must_use]
    pub fn with_goal<P: DeserializeOwned, T: Goal>(
        mut self,
        name: &'static str,
        build: impl Fn(P, &mut Setup) -> Result<T, Error> + Send + Sync + 'static,
    ) -> Self {
        self.goals.add(name, move |params, setup| Ok(Arc::new(build(params, setup)?)));
        self
    }

    /// Adds a reader of levels, for `rule` in `[reader]`.
    #[must_use]
    pub fn with_reader<P: DeserializeOwned, T: Reader>(
        mut self,
        name: &'static str,
        build: impl Fn(P, &mut Setup) -> Result<T, Error> + Send + Sync + 'static,
    ) -> Self {
        self.readers.add(name, move |params, setup| Ok(Arc::new(build(params, setup)?)));
        self
    }

    /// Adds the text of a rule file, which is parsed only when it is loaded.
    #[must_use]
    pub fn with_rule_file(mut self, name: &'static str, text: &'static str) -> Self {
        self.rule_files.insert(name, text);
        self
    }

    /// Has a [`RuleChooser`](crate::RuleChooser), and so the command line, read files of this type
    /// with the rule set called `rule_set`, unless another is named. A rule set may have several
    /// types. Of two that fit a file equally soon, the one added later wins.
    #[must_use]
    pub fn with_file_type(mut self, rule_set: &'static str, file_type: FileType) -> Self {
        self.file_types.push((rule_set, file_type));
        self
    }

    /// Sets where rule files, and those that they extend, are found. The default is the disk.
    #[must_use]
    pub fn with_file_system(self, file_system: FileSystem) -> Self {
        Self { file_system, ..self }
    }

    /// The names of its rule sets, in alphabetical order.
    pub fn rule_sets(&self) -> impl Iterator<Item = &str> {
        self.rule_files.keys().copied()
    }

    /// The rule set of this name, or else the rule file at this path.
    ///
    /// # Errors
    /// If there is neither, or the file is faulty.
    pub fn load(&self, name_or_path: impl AsRef<Path>) -> Result<RuleSet, Error> {
        self.compile(self.document(name_or_path, Path::new(""))?)
    }

    /// The rule set that the text of a rule file describes.
    ///
    /// # Errors
    /// If the text is faulty.
    pub fn parse(&self, text: &str) -> Result<RuleSet, Error> {
        self.compile(Document::new("<rules>", text.to_owned()))
    }

    fn compile(&self, document: Document) -> Result<RuleSet, Error> {
        let file = document.parse()?;
        RuleSet::compile(self, document, file)
    }

    pub(super) fn document(
        &self,
        name_or_path: impl AsRef<Path>,
        folder: &Path,
    ) -> Result<Document, Error> {
        let name = name_or_path.as_ref().to_string_lossy();
        if let Some(&text) = self.rule_files.get(&*name) {
            return Ok(Document::new(name, text));
        }
        let path = folder.join(&name_or_path);
        let beside = folder.join(format!("{name}.toml"));
        let files = &self.file_system;
        match (files.is_readable(&path), files.is_file(&beside)) {
            (false, true) => Document::open(files, beside),
            (false, false) if !name.contains(['.', '/', '\\']) => {
                Err(Error::unknown("rule set", &name, self.rule_sets()))
            }
            _ => Document::open(files, path),
        }
    }
}

impl fmt::Debug for Registry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut registry = f.debug_struct("Registry");
        registry.field("handlers", &self.cells.factories.keys());
        registry.field("rule_sets", &self.rule_files.keys()).finish_non_exhaustive()
    }
}
