//! Which rule set reads a file, and which files of a folder are levels.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use super::detect::has_extension;
use super::folder::level_files;
use crate::collections::intern;
use crate::error::{Error, Setting};
use crate::ruleset::{Registry, RuleSet};

/// Gives each file the rule set that the user named, or else the one that its
/// [type](crate::FileType) picks. It loads each rule set once.
///
/// ```
/// let chooser = keygrid::RuleChooser::new(keygrid::Registry::builtin(), "dungeon");
/// assert_eq!(chooser.rules_for("hall.txt")?.name(), "dungeon");
/// assert_eq!(chooser.rules_for("hall.tmx")?.name(), "tiled");
/// # Ok::<(), keygrid::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct RuleChooser {
    registry: Registry,
    named: Option<RuleSet>,
    fallback: &'static str,
    /// Each rule set is loaded when the first file for it comes.
    loaded: Arc<Mutex<BTreeMap<&'static str, Result<RuleSet, Error>>>>,
}

fn is_text(path: &Path) -> bool {
    has_extension(path, "txt") || has_extension(path, "in")
}

/// The extensions that the reader of `rules` looks for in a folder.
fn extensions(rules: &RuleSet) -> &[&str] {
    rules.reader().as_ref().map_or(&[], |reader| reader.extensions())
}

impl RuleChooser {
    /// A chooser among the rule sets of `registry`. Files of no known type get the one called
    /// `fallback`.
    pub fn new(registry: Registry, fallback: &str) -> Self {
        Self { registry, named: None, fallback: intern(fallback), loaded: Arc::default() }
    }

    /// Gives every file these `rules`, as `--rules` does.
    #[must_use]
    pub fn with_rules(self, rules: RuleSet) -> Self {
        Self { named: Some(rules), ..self }
    }

    /// The rule set for the file at `path`. A `.json` file is opened to tell its type, in the
    /// registry's [file system](Registry::with_file_system).
    ///
    /// # Errors
    /// If the file is JSON of no known type, or the rule set is faulty, or the rules that were
    /// named read text and the file is of a type that needs a reader.
    pub fn rules_for(&self, path: impl AsRef<Path>) -> Result<RuleSet, Error> {
        let path = path.as_ref();
        let Some(rules) = &self.named else {
            return self.load(self.registry.detect(path)?.unwrap_or(self.fallback));
        };
        if rules.reader().is_none()
            && !is_text(path)
            && let Some(owner) = self.registry.detect_by_name(path)
            && self.load(owner).is_ok_and(|owner| owner.reader().is_some())
        {
            let name = rules.name();
            let message = format!("the rule set `{name}` reads text, not files for `{owner}`");
            let help = format!("name `{owner}`, a rule file that extends it, or no rule set");
            let error = Error::new(message).mended_by(Setting::Rules, help);
            return Err(error.in_file(path.to_string_lossy()));
        }
        Ok(rules.clone())
    }

    /// The level files below the folder `path` on the disk, sorted by name, after an error for each
    /// part that cannot be listed. If `path` is no folder, it is the only file.
    #[must_use]
    pub fn level_files(&self, path: impl AsRef<Path>) -> Vec<Result<PathBuf, Error>> {
        level_files(path.as_ref(), |file| self.is_level_file(file))
    }

    /// Whether a file that was found in a folder is a level.
    fn is_level_file(&self, path: &Path) -> bool {
        let owner = || self.registry.detect(path).ok().flatten();
        let is_listed = |rules: &RuleSet| {
            extensions(rules).iter().any(|extension| has_extension(path, extension))
        };
        let Some(rules) = &self.named else {
            // A rule set may take more files than its reader lists, to explain why they are no levels.
            return match owner().map(|owner| self.load(owner)) {
                Some(Ok(rules)) => extensions(&rules).is_empty() || is_listed(&rules),
                Some(Err(_)) => true,
                None => is_text(path),
            };
        };
        let is_own = || owner().is_some_and(|owner| rules.descends_from(owner));
        if extensions(rules).is_empty() {
            return (rules.reader().is_none() && is_text(path)) || is_own();
        }
        let is_told_by_fields = has_extension(path, "json")
            && self.registry.json_types().any(|(owner, _)| rules.descends_from(owner));
        is_listed(rules) && (!is_told_by_fields || is_own())
    }

    fn load(&self, name: &'static str) -> Result<RuleSet, Error> {
        let mut loaded = self.loaded.lock().unwrap_or_else(PoisonError::into_inner);
        loaded.entry(name).or_insert_with(|| self.registry.load(name)).clone()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ruleset::FileType;

    #[test]
    fn a_plugins_files_are_told_by_its_own_types() {
        let registry = Registry::builtin()
            .with_rule_file("cave", "format = 1\nextends = \"dungeon\"")
            .with_file_type("cave", FileType::Extension("cave"))
            .with_file_type("cave", FileType::JsonFields(&["rock", "bats"]));
        let folder = tempfile::tempdir().unwrap();
        let files = [
            ("a.CAVE", ""),
            ("b.json", r#"{"bats": 1, "x": 2, "rock": 3}"#),
            ("c.txt", ""),
            ("d.json", "{}"),
        ];
        let paths = files.map(|(name, _)| folder.path().join(name));
        for (path, (_, text)) in paths.iter().zip(files) {
            std::fs::write(path, text).unwrap();
        }

        let chooser = RuleChooser::new(registry.clone(), "boj9328");
        let chosen = paths
            .iter()
            .map(|path| chooser.rules_for(path).map_or("none".into(), |set| set.name().to_owned()));
        assert_eq!(Vec::from_iter(chosen), ["cave", "cave", "boj9328", "none"]);
        let found = |chooser: &RuleChooser| {
            Vec::from_iter(chooser.level_files(folder.path()).into_iter().map(Result::unwrap))
        };
        assert_eq!(found(&chooser), paths[..3]);

        let chooser = chooser.with_rules(registry.load("dungeon").unwrap());
        assert_eq!(chooser.rules_for(&paths[0]).unwrap().name(), "dungeon");
        assert_eq!(found(&chooser), paths[2..3]);
    }
}
