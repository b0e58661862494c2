//! The files that a request is about.

use std::collections::BTreeMap;
use std::time::Duration;

use keygrid::{Budget, Error, FileSystem, Input, Level, Registry, RuleSet, Solver};
use serde::Deserialize;

/// The most cells that a picture may have.
const MAX_CELLS: u64 = 1_000_000;
const SHORT_TRY_STATES: u64 = 30_000;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Project {
    /// The text of each file, by name.
    files: BTreeMap<String, String>,
    rule_file: String,
    pub(crate) level_file: String,
    /// The case that is shown, counted from 0.
    pub(crate) case: usize,
    states: u64,
    megabytes: u64,
    seconds: u64,
}

impl Project {
    fn file_system(&self) -> FileSystem {
        FileSystem::in_memory(self.files.clone())
    }

    pub(crate) fn registry(&self) -> Registry {
        Registry::builtin().with_file_system(self.file_system())
    }

    pub(crate) fn rules(&self) -> Result<RuleSet, Error> {
        self.registry().load(&self.rule_file)
    }

    pub(crate) fn input(&self) -> Result<Input, Error> {
        Ok(self.file_system().open(&self.level_file)?.with_max_cells(MAX_CELLS))
    }

    pub(crate) fn level(&self) -> Result<Level, Error> {
        let missing = || Error::new(format!("there is no case {}", self.case + 1));
        self.rules()?.read(self.input()?).nth(self.case).ok_or_else(missing)?
    }

    /// What `keygrid render` writes above a picture of `level`.
    pub(crate) fn title(&self, level: &Level) -> String {
        let file = &self.level_file;
        match level.name() {
            Some(name) if name != file => format!("{file}: {name}"),
            None if self.case > 0 => format!("{file}, case {}", self.case + 1),
            _ => file.clone(),
        }
    }

    pub(crate) fn budget(&self) -> Budget {
        Budget::new()
            .with_max_states(self.states)
            .with_max_memory(self.megabytes << 20)
            .with_timeout(Duration::from_secs(self.seconds))
    }

    /// The budget for a first try, which ends within about the time between two keystrokes.
    pub(crate) fn short_budget(&self) -> Budget {
        self.budget().with_max_states(SHORT_TRY_STATES)
    }

    pub(crate) fn solver(&self) -> Solver {
        Solver::new().with_budget(self.budget())
    }
}
