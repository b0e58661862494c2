//! The tilesets and templates that a map uses, each file read once.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::rc::Rc;

use super::raw::{self, Props};
use super::{class_of, parse, xml};
use crate::error::Error;
use crate::format::editors::files::{File, Files};
use crate::format::editors::map::Thing;
use crate::format::editors::shape::Point;

/// The top four bits of an id flip or turn its tile.
const FLIP_BITS: u32 = 0xf000_0000;
const FLIPS: [&str; 8] = ["", "d", "v", "vd", "h", "hd", "hv", "hvd"];

pub(super) struct Tileset {
    name: String,
    /// A tile's size in pixels.
    pub(super) size: Point,
    /// The point of a tile object that its `x` and `y` give, as shares of its size.
    pub(super) pivot: Point,
    properties: Props,
    tiles: BTreeMap<u32, (String, Props)>,
}

/// The tilesets of a map or a template, by their first global id.
pub(super) struct Palette(BTreeMap<u32, Rc<Tileset>>);

pub(super) struct Template {
    pub(super) palette: Palette,
    pub(super) object: raw::Object,
}

pub(super) struct Library {
    pub(super) files: Files,
    tilesets: BTreeMap<PathBuf, Rc<Tileset>>,
    templates: BTreeMap<PathBuf, Rc<Template>>,
}

impl Library {
    pub(super) fn new(files: Files) -> Self {
        Self { files, tilesets: BTreeMap::new(), templates: BTreeMap::new() }
    }

    pub(super) fn palette(
        &mut self,
        file: &File,
        listed: impl IntoIterator<Item = raw::Tileset>,
    ) -> Result<Palette, Error> {
        let mut palette = BTreeMap::new();
        for tileset in listed {
            let first = tileset.firstgid.max(1);
            let tileset = match &tileset.source {
                Some(source) => {
                    self.tileset(file.beside(source)).map_err(|error| error.in_file(&file.name))?
                }
                None => Rc::new(Tileset::new(tileset)),
            };
            palette.insert(first, tileset);
        }
        Ok(Palette(palette))
    }

    fn tileset(&mut self, path: PathBuf) -> Result<Rc<Tileset>, Error> {
        if let Some(tileset) = self.tilesets.get(&path) {
            return Ok(tileset.clone());
        }
        let file = self.files.open("tileset", &path)?;
        let tileset =
            Rc::new(Tileset::new(parse(&file, &mut self.files.census, "tileset", xml::tileset)?));
        Ok(self.tilesets.entry(path).or_insert(tileset).clone())
    }

    pub(super) fn template(&mut self, path: PathBuf) -> Result<Rc<Template>, Error> {
        if let Some(template) = self.templates.get(&path) {
            return Ok(template.clone());
        }
        let file = self.files.open("template", &path)?;
        let raw::Template { tileset, object } =
            parse(&file, &mut self.files.census, "template", xml::template)?;
        let template = Rc::new(Template { palette: self.palette(&file, tileset)?, object });
        Ok(self.templates.entry(path).or_insert(template).clone())
    }
}

impl Tileset {
    fn new(raw: raw::Tileset) -> Self {
        let tile =
            |tile: raw::Tile| (tile.id, (class_of([&tile.r#type, &tile.class]), tile.properties));
        let mut tiles: BTreeMap<_, _> = raw.tiles.into_iter().map(tile).collect();
        for (id, properties) in raw.tileproperties {
            tiles.entry(id).or_default().1 = properties;
        }
        let pivot = match &*raw.objectalignment {
            "topleft" => (0.0, 0.0),
            "top" => (0.5, 0.0),
            "topright" => (1.0, 0.0),
            "left" => (0.0, 0.5),
            "center" => (0.5, 0.5),
            "right" => (1.0, 0.5),
            "bottom" => (0.5, 1.0),
            "bottomright" => (1.0, 1.0),
            _ => (0.0, 1.0),
        };
        Self {
            name: raw.name,
            size: (raw.tilewidth, raw.tileheight),
            pivot,
            properties: raw.properties,
            tiles,
        }
    }
}

/// Whether a global id stands for no tile. An empty cell can have flip bits too.
pub(super) fn is_blank(gid: u32) -> bool {
    gid & !FLIP_BITS == 0
}

impl Palette {
    /// The tile of a global id, in no layer yet, and its tileset.
    pub(super) fn tile(&self, gid: u32) -> Result<(Thing, &Tileset), Error> {
        let bare = gid & !FLIP_BITS;
        let found = self.0.range(..=bare).next_back();
        let (first, tileset) =
            found.ok_or_else(|| Error::new(format!("the tile id {bare} belongs to no tileset")))?;
        let (class, own) = tileset.tiles.get(&(bare - first)).cloned().unwrap_or_default();
        let thing = Thing {
            class,
            tileset: tileset.name.clone(),
            tile: Some(bare - first),
            flip: FLIPS[gid as usize >> 29],
            properties: vec![own.0, tileset.properties.0.clone()],
            ..Thing::default()
        };
        Ok((thing, tileset))
    }
}
