//! What the maps of one input share: the project's classes, and tilesets and templates, each file
//! of which is read once.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use super::parse::parse;
use super::project::Classes;
use super::raw::{TiledObject, TiledTemplate, TiledTileset};
use super::tileset::{Tileset, TilesetList};
use super::xml;
use crate::error::Error;
use crate::format::editors::files::{MapFile, MapFiles};
use crate::format::editors::map::PropertyList;

pub(super) struct ObjectTemplate {
    pub(super) tilesets: TilesetList,
    pub(super) object: TiledObject,
    pub(super) properties: Arc<PropertyList>,
}

pub(super) struct Assets<'a> {
    pub(super) files: &'a mut MapFiles,
    pub(super) classes: Classes,
    tilesets: BTreeMap<PathBuf, Rc<Tileset>>,
    templates: BTreeMap<PathBuf, Rc<ObjectTemplate>>,
}

impl<'a> Assets<'a> {
    pub(super) fn new(files: &'a mut MapFiles, classes: Classes) -> Self {
        Self { files, classes, tilesets: BTreeMap::new(), templates: BTreeMap::new() }
    }

    /// The tilesets that `file` embeds or names.
    pub(super) fn tileset_list(
        &mut self,
        file: &MapFile,
        listed: impl IntoIterator<Item = TiledTileset>,
    ) -> Result<TilesetList, Error> {
        let mut list = TilesetList::default();
        for raw in listed {
            let first = raw.firstgid.max(1);
            let tileset = match &raw.source {
                Some(source) => self.tileset(&file.beside(source)),
                None => Tileset::new(raw, &mut self.classes, self.files).map(Rc::new),
            };
            list.0.insert(first, tileset.map_err(|error| error.in_file(&file.name))?);
        }
        Ok(list)
    }

    fn tileset(&mut self, path: &Path) -> Result<Rc<Tileset>, Error> {
        let key = self.files.system.canonical(path);
        if let Some(tileset) = self.tilesets.get(&key) {
            return Ok(tileset.clone());
        }
        let file = self.files.open("tileset", path)?;
        let raw = parse(&file, self.files, "tileset", xml::tileset)?;
        let tileset = Rc::new(Tileset::new(raw, &mut self.classes, self.files)?);
        self.tilesets.insert(key, tileset.clone());
        Ok(tileset)
    }

    pub(super) fn template(&mut self, path: &Path) -> Result<Rc<ObjectTemplate>, Error> {
        if let Some(template) = self.templates.get(path) {
            return Ok(template.clone());
        }
        let file = self.files.open("template", path)?;
        let TiledTemplate { tileset, mut object } =
            parse(&file, self.files, "template", xml::template)?;
        let tilesets = self.tileset_list(&file, tileset)?;
        let properties =
            self.classes.resolve(std::mem::take(&mut object.properties), self.files)?;
        let template = Rc::new(ObjectTemplate { tilesets, object, properties });
        self.templates.insert(path.into(), template.clone());
        Ok(template)
    }
}
