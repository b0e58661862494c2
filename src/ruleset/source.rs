//! A rule file merged with those that it extends: all that is needed to build its plugins.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use super::cells::Cell;
use super::document::Document;
use super::expansion::{Expansion, VALUE_BYTES};
use super::file::{ItemFields, RuleFile};
use super::{Registry, cells};
use crate::error::Error;
use crate::rule::Names;

const LONGEST_CHAIN: usize = 32;

pub(super) struct Source {
    pub(super) name: String,
    pub(super) registry: Registry,
    pub(super) file: RuleFile,
    pub(super) cells: BTreeMap<char, Cell>,
    /// By item name, each with the key of `[inventory]` that declares it.
    pub(super) items: BTreeMap<String, (Arc<str>, Arc<ItemFields>)>,
    /// The file itself, then its parents.
    pub(super) documents: Vec<Document>,
}

impl Source {
    pub(super) fn new(
        registry: &Registry,
        document: Document,
        file: RuleFile,
    ) -> Result<Self, Error> {
        let stem = Path::new(&document.label).file_stem().unwrap_or_default().to_string_lossy();
        let name = file.name.clone().unwrap_or_else(|| stem.into());
        let (documents, files) = ancestry(registry, document, file)?;
        let (mut cells, mut items, mut merged) =
            (BTreeMap::new(), BTreeMap::new(), RuleFile::default());
        let mut expansion = Expansion::default();
        for (document, file) in documents.iter().zip(files).rev() {
            cells::bind(&file.cells, &mut cells, &mut expansion)
                .map_err(|error| document.locate(error.in_field("cells")))?;
            for (key, fields) in &file.inventory {
                let blame =
                    |error: Error| document.locate(error.in_field(key).in_field("inventory"));
                let names =
                    Names::from_value(key.as_str().into()).map_err(Error::new).map_err(blame)?;
                expansion.add(names.iter().count(), VALUE_BYTES).map_err(blame)?;
                let declaration = (Arc::<str>::from(key.as_str()), Arc::new(fields.clone()));
                items.extend(names.iter().map(|name| (name.clone(), declaration.clone())));
            }
            merged = file.inherit(merged);
        }
        Ok(Self { name, registry: registry.clone(), file: merged, cells, items, documents })
    }

    /// Points at the error's field in the nearest file that says the most about it.
    pub(super) fn locate(&self, error: Error) -> Error {
        match self.documents.iter().rev().max_by_key(|document| document.find(&error).0) {
            Some(document) => document.locate(error),
            None => error,
        }
    }
}

/// The file and each one that it extends, nearest first.
fn ancestry(
    registry: &Registry,
    document: Document,
    file: RuleFile,
) -> Result<(Vec<Document>, Vec<RuleFile>), Error> {
    let identity = |document: &Document| match &document.path {
        Some(path) => registry.file_system.canonical(path),
        None => document.label.as_str().into(),
    };
    let (mut documents, mut files) = (vec![document], vec![file]);
    while let (Some(child), Some(name)) =
        (documents.last(), files.last().and_then(|file| file.extends.as_ref()))
    {
        let blame = |error: Error| child.locate(error.in_field("extends"));
        let folder = child.path.as_deref().and_then(Path::parent).unwrap_or(Path::new(""));
        let parent = registry.document(name, folder).map_err(blame)?;
        if documents.iter().any(|earlier| identity(earlier) == identity(&parent)) {
            let chain: Vec<&str> =
                documents.iter().chain([&parent]).map(|document| document.label.as_str()).collect();
            let error =
                Error::new(format!("`extends` goes round in a cycle: {}", chain.join(" -> ")));
            return Err(blame(error.with_help("remove one of these links")));
        }
        if documents.len() == LONGEST_CHAIN {
            return Err(blame(Error::new(format!(
                "`extends` links more than {LONGEST_CHAIN} files"
            ))));
        }
        files.push(parent.parse()?);
        documents.push(parent);
    }
    Ok((documents, files))
}
