//! Finds out which of the crate's modules each source file uses.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

/// The names that lead from the root of the crate to a module or an item.
pub(crate) type ItemPath = Vec<String>;

/// For each module, the paths that its own code names, as they are written.
pub(crate) struct Sources(BTreeMap<ItemPath, Vec<ItemPath>>);

impl Sources {
    /// Reads the library below `src`, without its tests.
    pub(crate) fn read(src: &Path) -> Self {
        let mut sources = Self(BTreeMap::new());
        sources.read_module(src, &src.join("lib.rs"), Vec::new());
        sources
    }

    /// `folder` is where the files of the module's children lie.
    fn read_module(&mut self, folder: &Path, file: &Path, module: ItemPath) {
        let text = fs::read_to_string(file).unwrap_or_else(|_| panic!("{}", file.display()));
        let tokens = tokens(&without_tests(&text));
        for window in tokens.windows(3).filter(|window| window[0] == "mod" && window[2] == ";") {
            let folder = folder.join(&window[1]);
            let beside = folder.with_extension("rs");
            let file = if beside.is_file() { beside } else { folder.join("mod.rs") };
            self.read_module(&folder, &file, [&module[..], &window[1..2]].concat());
        }
        self.0.insert(module, paths(&tokens));
    }

    /// The modules of the crate's root.
    pub(crate) fn top_modules(&self) -> impl Iterator<Item = &str> {
        self.0.keys().filter(|module| module.len() == 1).map(|module| module[0].as_str())
    }

    /// Each module with each module that defines something that it names, and that name.
    pub(crate) fn uses(&self) -> Vec<(&ItemPath, ItemPath, &str)> {
        let mut uses = Vec::new();
        for (module, paths) in &self.0 {
            for path in paths.iter().filter(|path| path[0] == "crate" || path[0] == "super") {
                uses.push((module, self.home(module, path), path[path.len() - 1].as_str()));
            }
        }
        uses
    }

    /// The module that defines what `path` means in `module`. Re-exports are followed.
    fn home(&self, module: &[String], path: &[String]) -> ItemPath {
        let Some((first, rest)) = path.split_first() else { return module.to_vec() };
        let child = [module, &path[..1]].concat();
        if first == "crate" {
            return self.home(&[], rest);
        } else if first == "super" {
            return self.home(&module[..module.len().saturating_sub(1)], rest);
        } else if self.0.contains_key(&child) {
            return self.home(&child, rest);
        }
        let is_own = |import: &&ItemPath| {
            ["crate", "super"].contains(&import[0].as_str())
                || self.0.contains_key(&[module, &import[..1]].concat())
        };
        match self.0[module].iter().filter(is_own).find(|import| import.last() == Some(first)) {
            Some(import) => self.home(module, &[import, rest].concat()),
            None => module.to_vec(),
        }
    }
}

/// `text` without comment lines and what is only for tests. Inline test modules come last.
fn without_tests(text: &str) -> String {
    let mut code = String::new();
    let is_code = |line: &&str| !line.starts_with("//") && !line.starts_with("#[cfg_attr(test");
    let mut lines = text.lines().map(str::trim).filter(is_code).peekable();
    while let Some(line) = lines.next() {
        let is_for_tests = line == "#[cfg(test)]" || line.starts_with("#[cfg(all(test");
        match lines.next_if(|next| is_for_tests && next.contains("mod ")) {
            Some(module) if module.ends_with('{') => break,
            Some(_) => {}
            None => code.extend([line, "\n"]),
        }
    }
    code
}

/// Splits `code` into words, `::` and single signs.
fn tokens(code: &str) -> Vec<String> {
    let is_in_word = |c: char| c.is_alphanumeric() || c == '_';
    let mut tokens = Vec::new();
    let mut rest = code.trim_start();
    while let Some(first) = rest.chars().next() {
        let length = if is_in_word(first) {
            rest.find(|c| !is_in_word(c)).unwrap_or(rest.len())
        } else if rest.starts_with("::") {
            2
        } else {
            first.len_utf8()
        };
        tokens.push(rest[..length].to_owned());
        rest = rest[length..].trim_start();
    }
    tokens
}

/// Every path that follows `use`, or that begins with `crate::` or `super::`.
fn paths(mut tokens: &[String]) -> Vec<ItemPath> {
    let mut paths = Vec::new();
    while let [first, second, ..] = tokens {
        if first == "use" {
            tokens = expand(&tokens[1..], Vec::new(), &mut paths);
        } else if (first == "crate" || first == "super") && second == "::" {
            tokens = expand(tokens, Vec::new(), &mut paths);
        } else {
            tokens = &tokens[1..];
        }
    }
    paths
}

/// Adds the paths of a tree such as `a::{b, c::d}` to `paths`, and returns the tokens after it.
fn expand<'a>(tokens: &'a [String], mut path: ItemPath, paths: &mut Vec<ItemPath>) -> &'a [String] {
    let (first, mut rest) = tokens.split_first().expect("a path");
    if first == "{" {
        while rest[0] != "}" {
            rest = expand(rest, path.clone(), paths);
            let end = rest.iter().position(|token| token == "," || token == "}").expect("a `}`");
            rest = &rest[end + usize::from(rest[end] == ",")..];
        }
        return &rest[1..];
    }
    if first != "self" {
        path.push(first.clone());
    }
    if rest.first().is_some_and(|next| next == "::") {
        return expand(&rest[1..], path, paths);
    }
    paths.push(path);
    rest
}
