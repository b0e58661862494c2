//! Which rule set reads a file, and which files of a folder are levels.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use super::detect::has_extension;
use crate::error::{Error, Setting};
use crate::ruleset::{Registry, RuleSet};

/// Gives each file the rule set that the user named, or else the one that its type picks.
pub(crate) struct Chooser<'a> {
    registry: &'a Registry,
    named: Option<RuleSet>,
    /// The rule set for files of no known type.
    usual: &'static str,
    /// Each rule set is loaded when the first file for it comes.
    loaded: Mutex<BTreeMap<&'static str, Result<RuleSet, Error>>>,
}

fn is_text(path: &Path) -> bool {
    has_extension(path, "txt") || has_extension(path, "in")
}

/// The extensions that the reader of `rules` looks for in a folder.
fn extensions(rules: &RuleSet) -> &[&str] {
    rules.reader().as_ref().map_or(&[], |reader| reader.extensions())
}

impl<'a> Chooser<'a> {
    pub(crate) fn new(registry: &'a Registry, named: Option<RuleSet>, usual: &'static str) -> Self {
        Self { registry, named, usual, loaded: Mutex::default() }
    }

    pub(crate) fn rules_for(&self, path: &Path) -> Result<RuleSet, Error> {
        let Some(rules) = &self.named else {
            return self.load(self.registry.detect(path)?.unwrap_or(self.usual));
        };
        let needs_reader =
            |&owner: &_| self.load(owner).is_ok_and(|owner| owner.reader().is_some());
        match self
            .registry
            .detect_by_name(path)
            .filter(|_| rules.reader().is_none() && !is_text(path))
        {
            Some(owner) if needs_reader(&owner) => Err(Error::new(format!(
                "the rule set `{}` reads text, not files for `{owner}`",
                rules.name()
            ))
            .mended_by(
                Setting::Rules,
                format!("name `{owner}`, a rule file that extends it, or no rule set"),
            )
            .in_file(path.to_string_lossy())),
            _ => Ok(rules.clone()),
        }
    }

    /// Whether a file that was found in a folder is a level.
    pub(super) fn is_level_file(&self, path: &Path) -> bool {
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
    use crate::format::level_files;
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
        paths.iter().zip(files).for_each(|(path, (_, text))| std::fs::write(path, text).unwrap());

        let chooser = Chooser::new(&registry, None, "boj9328");
        let chosen = paths
            .iter()
            .map(|path| chooser.rules_for(path).map_or("none".into(), |set| set.name().to_owned()));
        assert_eq!(Vec::from_iter(chosen), ["cave", "cave", "boj9328", "none"]);
        let found = |chooser| {
            Vec::from_iter(level_files(folder.path(), chooser).into_iter().map(Result::unwrap))
        };
        assert_eq!(found(&chooser), paths[..3]);

        let chooser = Chooser::new(&registry, registry.load("dungeon").ok(), "boj9328");
        assert_eq!(chooser.rules_for(&paths[0]).unwrap().name(), "dungeon");
        assert_eq!(found(&chooser), paths[2..3]);
    }
}
