//! The custom classes of a `.tiled-project` file.
//!
//! A map saves only the properties that differ from their class's defaults, and in JSON it saves no
//! types for the members of a class. Both are in the project.

use std::collections::BTreeMap;
use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;

use serde::Deserialize;

use super::parse::parse_json;
use super::property::{PropertyKind, SavedProperties, SavedProperty, member_name};
use super::raw::{MAX_DEPTH, too_deep};
use crate::error::Error;
use crate::format::editors::files::{MapFile, MapFiles};
use crate::format::editors::map::{PropertyList, PropertyValue};
use crate::words::listed;

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct TiledProject {
    property_types: Vec<CustomType>,
}

/// A class, or an enum, which has no members.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct CustomType {
    name: String,
    members: SavedProperties,
    /// Projects from before Tiled 1.9 lack it, and use classes only for properties.
    use_as: Option<Vec<String>>,
}

/// A use, such as "object", "tile" or "property", and a class's name. Classes for different uses
/// may share a name.
type ClassKey = (String, String);

#[derive(Default)]
pub(super) struct Classes {
    members: BTreeMap<ClassKey, Rc<SavedProperties>>,
    /// The members of each class that was asked for, with the defaults of the classes within it.
    completed: BTreeMap<ClassKey, Rc<Vec<SavedProperty>>>,
    /// The same, in the form that things share.
    defaults: BTreeMap<ClassKey, Arc<PropertyList>>,
}

impl Classes {
    /// Reads the project at `path`, counted from the file that was `opened`.
    pub(super) fn named(path: &str, opened: &MapFile, files: &mut MapFiles) -> Result<Self, Error> {
        if path.is_empty() {
            return Ok(Self::default());
        }
        Self::read(&files.open("project", &opened.beside(path))?, files)
    }

    /// Reads the nearest project in the folder of the file that was `opened` or above it, if any.
    pub(super) fn nearest(opened: &MapFile, files: &mut MapFiles) -> Result<Self, Error> {
        let Some(path) = &opened.path else { return Ok(Self::default()) };
        let is_project = |path: &Path| path.extension().is_some_and(|end| end == "tiled-project");
        let name = |path: &Path| format!("`{}`", path.file_name().unwrap_or_default().display());
        for folder in files.system.canonical(path).ancestors().skip(1) {
            match &files.system.files_in(folder, is_project)[..] {
                [] => {}
                [only] => {
                    let read =
                        files.open("project", only).and_then(|file| Self::read(&file, files));
                    return read.map_err(|error| {
                        Error::new(format!("{}: {}", name(only), error.message()))
                    });
                }
                several => {
                    let names = listed(several.iter().map(|path| name(path)), "or");
                    return Err(Error::new(format!(
                        "the project could be {names}; name it as `project` in [reader]"
                    )));
                }
            }
        }
        Ok(Self::default())
    }

    fn read(file: &MapFile, files: &mut MapFiles) -> Result<Self, Error> {
        let project: TiledProject =
            parse_json(file, files, "project").map_err(|error| error.in_file(&file.name))?;
        let mut classes = Self::default();
        for CustomType { name, members, use_as } in project.property_types {
            let members = Rc::new(members);
            for usage in use_as.unwrap_or_else(|| vec!["property".into()]) {
                files.count_copy(name.len())?;
                classes.members.entry((usage, name.clone())).or_insert_with(|| members.clone());
            }
        }
        Ok(classes)
    }

    /// The properties that `class` gives to whatever has it, which is a `usage` such as "tile".
    pub(super) fn defaults(
        &mut self,
        usage: &str,
        class: &str,
        files: &mut MapFiles,
    ) -> Result<Option<Arc<PropertyList>>, Error> {
        if class.is_empty() || self.members.is_empty() {
            return Ok(None);
        }
        let key = (usage.to_owned(), class.to_owned());
        if !self.defaults.contains_key(&key) {
            let members = self.members_of(&key, 0, files)?;
            self.defaults.insert(key.clone(), into_list(members.to_vec()));
        }
        Ok(self.defaults.get(&key).cloned())
    }

    /// `saved`, with the types and the defaults of the members of each class in it.
    pub(super) fn resolve(
        &mut self,
        saved: SavedProperties,
        files: &mut MapFiles,
    ) -> Result<Arc<PropertyList>, Error> {
        self.complete(saved.0, 0, files).map(into_list)
    }

    fn members_of(
        &mut self,
        key: &ClassKey,
        depth: usize,
        files: &mut MapFiles,
    ) -> Result<Rc<Vec<SavedProperty>>, Error> {
        if let Some(members) = self.completed.get(key) {
            return Ok(members.clone());
        }
        let Some(saved) = self.members.get(key).cloned() else { return Ok(Rc::default()) };
        // This also ends a class that holds itself, which Tiled does not allow.
        if depth > MAX_DEPTH {
            return Err(Error::new(too_deep("the project's classes")));
        }
        let members = Rc::new(self.complete(saved.0.clone(), depth + 1, files)?);
        self.completed.insert(key.clone(), members.clone());
        Ok(members)
    }

    /// Replaces each property of a class type by those of its members that were not saved.
    fn complete(
        &mut self,
        saved: Vec<SavedProperty>,
        depth: usize,
        files: &mut MapFiles,
    ) -> Result<Vec<SavedProperty>, Error> {
        let mut properties = Vec::with_capacity(saved.len());
        let mut holders = Vec::new();
        for property in saved {
            match property.kind {
                PropertyKind::Class(class) => holders.push((property.name, class)),
                _ => properties.push(property),
            }
        }
        if holders.is_empty() {
            return Ok(properties);
        }
        let mut indices: BTreeMap<String, usize> =
            properties.iter().map(|property| property.name.clone()).zip(0..).collect();
        // An outer class is listed after those within it, and its defaults for them prevail.
        for (holder, class) in holders.into_iter().rev() {
            for member in self.members_of(&("property".into(), class), depth, files)?.iter() {
                let name = member_name(&holder, &member.name).map_err(Error::new)?;
                files.count_copy(name.len() + bytes_of(member))?;
                if let Some(&index) = indices.get(&name) {
                    let own = &mut properties[index];
                    let values = std::mem::take(&mut own.values).into_iter();
                    own.values = values.filter_map(|value| member.kind.apply(value)).collect();
                    own.kind = member.kind.clone();
                } else {
                    indices.insert(name.clone(), properties.len());
                    properties.push(SavedProperty { name, ..member.clone() });
                }
            }
        }
        Ok(properties)
    }
}

/// What a copy of `property` takes, beside its name.
fn bytes_of(property: &SavedProperty) -> usize {
    let of_value = |value: &PropertyValue| size_of::<PropertyValue>() + value.as_written().len();
    size_of::<SavedProperty>() + property.values.iter().map(of_value).sum::<usize>()
}

fn into_list(properties: Vec<SavedProperty>) -> Arc<PropertyList> {
    Arc::new(properties.into_iter().map(|property| (property.name, property.values)).collect())
}
