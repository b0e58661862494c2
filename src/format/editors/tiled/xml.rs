//! TMX, TSX and TX files, read into the same forms as their JSON.

use std::str::FromStr;

use roxmltree::{Document, Node, ParsingOptions};
use serde::de::IgnoredAny;
use serde_json::Value as Json;

use super::condense::condensed;
use super::property::{PropertyKind, SavedProperties, member_name};
use super::raw::{
    MAX_DEPTH, NEWEST, TileData, TiledChunk, TiledLayer, TiledMap, TiledObject, TiledPoint,
    TiledTemplate, TiledTile, TiledTileset, too_deep,
};
use crate::error::Error;
use crate::format::editors::files::{MapFile, MapFiles};
use crate::format::editors::map::PropertyValue;
use crate::format::editors::precheck::MAX_RECORDS;

/// Each element makes at most three nodes: itself, and the text after each of its tags.
const MAX_NODES: u32 = 3 * MAX_RECORDS as u32 + 1;

/// Parses `file`, whose outermost element must be `root`, and has `read` read that.
pub(super) fn parse<T>(
    file: &MapFile,
    files: &mut MapFiles,
    root: &str,
    read: fn(XmlElement) -> Result<T, Error>,
) -> Result<T, Error> {
    let text = &*condensed(&file.text);
    // Old maps name a DTD, which is harmless, but entities could make a small file endless.
    if let Some(offset) = memchr::memmem::find(text.as_bytes(), b"<!ENTITY") {
        return Err(
            Error::new("XML entities are not read; Tiled writes none").at_offset(text, offset)
        );
    }
    files.precheck.add_xml(text)?;
    let options =
        ParsingOptions { allow_dtd: true, nodes_limit: MAX_NODES, ..ParsingOptions::default() };
    let body = text.trim_start();
    let start = text.len() - body.len();
    let document = Document::parse_with_options(body, options)
        .map_err(|fault| syntax_error(text, start, root, &fault))?;
    let element = XmlElement { node: document.root_element(), text, start };
    if element.tag() != root {
        return Err(element.error(format!(
            "this is not a Tiled {root}: it holds <{}>, not <{root}>",
            element.tag()
        )));
    }
    files.check_version("Tiled", element.node.attribute("version").unwrap_or_default(), NEWEST)?;
    read(element)
}

fn syntax_error(text: &str, start: usize, root: &str, fault: &roxmltree::Error) -> Error {
    if text.contains(&format!("<{root}")) && !text.contains(&format!("</{root}>")) {
        let error = Error::new(format!("the file is truncated: it ends before </{root}>"));
        return error.at_offset(text, text.trim_end().len());
    }
    let place = fault.pos();
    let cause = fault.to_string();
    let line = text[..start].matches('\n').count() + place.row as usize;
    let indent = if place.row == 1 {
        text[..start].chars().rev().take_while(|&c| c != '\n').count()
    } else {
        0
    };
    let error = Error::new(format!(
        "this is not valid XML: {}",
        cause.replace(&format!(" at {place}"), "")
    ));
    error.at_line(line, indent + place.col as usize, text.lines().nth(line - 1).unwrap_or_default())
}

#[derive(Clone, Copy)]
pub(super) struct XmlElement<'a> {
    node: Node<'a, 'a>,
    /// The whole file, and where in it the XML starts.
    text: &'a str,
    start: usize,
}

impl<'a> XmlElement<'a> {
    fn tag(self) -> &'a str {
        self.node.tag_name().name()
    }

    fn error(self, message: String) -> Error {
        Error::new(message).at_offset(self.text, self.start + self.node.range().start)
    }

    fn children(self, tags: &[&str]) -> impl Iterator<Item = Self> {
        let nodes = self.node.children().filter(|node| tags.contains(&node.tag_name().name()));
        nodes.map(move |node| Self { node, ..self })
    }

    fn child(self, tag: &str) -> Option<Self> {
        self.children(&[tag]).next()
    }

    fn all<T>(
        self,
        tags: &[&str],
        read: impl Fn(Self) -> Result<T, Error>,
    ) -> Result<Vec<T>, Error> {
        self.children(tags).map(read).collect()
    }

    fn string(self, name: &str) -> String {
        self.node.attribute(name).unwrap_or_default().into()
    }

    fn content(self) -> String {
        self.node.children().filter(Node::is_text).filter_map(|node| node.text()).collect()
    }

    fn number<T: FromStr>(self, name: &str) -> Result<Option<T>, Error> {
        let parse = |text: &str| {
            let number =
                text.trim().parse().ok().filter(|_| text.trim().parse().is_ok_and(f64::is_finite));
            number.ok_or_else(|| {
                self.error(format!("`{name}` of <{}> cannot be `{text:.40}`", self.tag()))
            })
        };
        self.node.attribute(name).map(parse).transpose()
    }

    fn or_zero<T: FromStr + Default>(self, name: &str) -> Result<T, Error> {
        self.number(name).map(Option::unwrap_or_default)
    }

    fn required<T: FromStr>(self, name: &str) -> Result<T, Error> {
        self.number(name)?.ok_or_else(|| self.error(format!("<{}> has no `{name}`", self.tag())))
    }

    fn flag(self, name: &str) -> Option<bool> {
        self.node.attribute(name).map(|value| !matches!(value, "0" | "false"))
    }

    fn properties(self) -> Result<SavedProperties, Error> {
        let mut properties = SavedProperties::default();
        for member in self.members() {
            property(member, &member.string("name"), 0, &mut properties)?;
        }
        Ok(properties)
    }

    fn members(self) -> impl Iterator<Item = Self> {
        self.child("properties")
            .into_iter()
            .flat_map(|properties| properties.children(&["property"]))
    }
}

const LAYERS: &[&str] = &["layer", "objectgroup", "group"];

pub(super) fn map(element: XmlElement) -> Result<TiledMap, Error> {
    Ok(TiledMap {
        orientation: element.node.attribute("orientation").map(String::from),
        width: element.or_zero("width")?,
        height: element.or_zero("height")?,
        tilewidth: element.required("tilewidth")?,
        tileheight: element.required("tileheight")?,
        infinite: element.flag("infinite").unwrap_or(false),
        tilesets: element.all(&["tileset"], tileset)?,
        layers: element.all(LAYERS, |outermost| layer(outermost, 0))?,
    })
}

pub(super) fn tileset(element: XmlElement) -> Result<TiledTileset, Error> {
    let tileoffset = match element.child("tileoffset") {
        Some(offset) => TiledPoint { x: offset.or_zero("x")?, y: offset.or_zero("y")? },
        None => TiledPoint::default(),
    };
    Ok(TiledTileset {
        firstgid: element.or_zero("firstgid")?,
        source: element.node.attribute("source").map(String::from),
        name: element.string("name"),
        tilewidth: element.or_zero("tilewidth")?,
        tileheight: element.or_zero("tileheight")?,
        class: element.string("class"),
        tileoffset,
        tilerendersize: element.string("tilerendersize"),
        fillmode: element.string("fillmode"),
        objectalignment: element.string("objectalignment"),
        properties: element.properties()?,
        tiles: element.all(&["tile"], tile)?,
        ..TiledTileset::default()
    })
}

fn tile(element: XmlElement) -> Result<TiledTile, Error> {
    let of_image = |name: &str| element.child("image").map_or(Ok(None), |image| image.number(name));
    let shapes = element.child("objectgroup").map(|group| layer(group, 0)).transpose()?;
    Ok(TiledTile {
        id: element.required("id")?,
        r#type: element.string("type"),
        class: element.string("class"),
        properties: element.properties()?,
        imagewidth: of_image("width")?,
        imageheight: of_image("height")?,
        width: element.number("width")?,
        height: element.number("height")?,
        objectgroup: shapes.map(Box::new),
    })
}

pub(super) fn template(element: XmlElement) -> Result<TiledTemplate, Error> {
    let held = element
        .child("object")
        .ok_or_else(|| element.error("the template holds no object".into()))?;
    Ok(TiledTemplate {
        tileset: element.child("tileset").map(tileset).transpose()?,
        object: object(held)?,
    })
}

/// A layer that lies `depth` groups deep.
fn layer(element: XmlElement, depth: usize) -> Result<TiledLayer, Error> {
    if depth > MAX_DEPTH {
        return Err(element.error(too_deep("groups")));
    }
    let mut layer = TiledLayer {
        r#type: if element.tag() == "layer" { "tilelayer".into() } else { String::new() },
        name: element.string("name"),
        class: element.string("class"),
        visible: element.flag("visible"),
        offsetx: element.or_zero("offsetx")?,
        offsety: element.or_zero("offsety")?,
        properties: element.properties()?,
        x: element.or_zero("x")?,
        y: element.or_zero("y")?,
        width: element.number("width")?,
        height: element.number("height")?,
        objects: element.all(&["object"], object)?,
        layers: element.all(LAYERS, |inner| layer(inner, depth + 1))?,
        ..TiledLayer::default()
    };
    if let Some(tiles) = element.child("data") {
        let encoding = tiles.node.attribute("encoding");
        layer.compression = tiles.node.attribute("compression").map(String::from);
        for chunk in tiles.children(&["chunk"]) {
            layer.chunks.push(TiledChunk {
                x: chunk.required("x")?,
                y: chunk.required("y")?,
                width: chunk.required("width")?,
                height: chunk.required("height")?,
                data: data(chunk, encoding)?,
            });
        }
        layer.data = layer.chunks.is_empty().then(|| data(tiles, encoding)).transpose()?;
    }
    Ok(layer)
}

fn data(element: XmlElement, encoding: Option<&str>) -> Result<TileData, Error> {
    let id = |word: &str| {
        word.parse()
            .map_err(|_| element.error(format!("`{word:.40}` in this data is not a tile id")))
    };
    match encoding {
        Some("base64") => Ok(TileData::Base64(element.content())),
        Some("csv") => {
            let content = element.content();
            let words = content
                .split(|c: char| c == ',' || c.is_ascii_whitespace())
                .filter(|word| !word.is_empty());
            words.map(id).collect::<Result<_, _>>().map(TileData::Ids)
        }
        None => element.all(&["tile"], |tile| tile.or_zero("gid")).map(TileData::Ids),
        Some(other) => {
            Err(element.error(format!("the encoding `{other:.40}` is neither csv nor base64")))
        }
    }
}

fn object(element: XmlElement) -> Result<TiledObject, Error> {
    Ok(TiledObject {
        id: element.or_zero("id")?,
        template: element.node.attribute("template").map(String::from),
        name: element.node.attribute("name").map(String::from),
        r#type: element.string("type"),
        class: element.string("class"),
        gid: element.number("gid")?,
        x: element.or_zero("x")?,
        y: element.or_zero("y")?,
        width: element.number("width")?,
        height: element.number("height")?,
        rotation: element.number("rotation")?,
        visible: element.flag("visible"),
        ellipse: element.child("ellipse").is_some(),
        capsule: element.child("capsule").is_some(),
        point: element.child("point").is_some(),
        text: element.child("text").map(|_| IgnoredAny),
        polygon: element.child("polygon").map(points).transpose()?,
        polyline: element.child("polyline").map(points).transpose()?,
        properties: element.properties()?,
    })
}

fn points(element: XmlElement) -> Result<Vec<TiledPoint>, Error> {
    let number = |text: &str| text.parse().ok().filter(|number: &f64| number.is_finite());
    let point = |pair: &str| {
        let point = pair
            .split_once(',')
            .and_then(|(x, y)| Some(TiledPoint { x: number(x)?, y: number(y)? }));
        point.ok_or_else(|| element.error(format!("`{pair:.40}` is not a point")))
    };
    element.string("points").split_whitespace().map(point).collect()
}

/// Adds a property that lies `depth` classes deep, under its full `name`.
fn property(
    element: XmlElement,
    name: &str,
    depth: usize,
    properties: &mut SavedProperties,
) -> Result<(), Error> {
    let mut values = Vec::new();
    match element.node.attribute("type") {
        Some("class") if depth == MAX_DEPTH => return Err(element.error(too_deep("classes"))),
        Some("class") => {
            for member in element.members() {
                let name = member_name(name, &member.string("name"))
                    .map_err(|cause| element.error(cause))?;
                property(member, &name, depth + 1, properties)?;
            }
        }
        Some("list") => values.extend(element.all(&["item"], value)?.into_iter().flatten()),
        _ => values.extend(value(element)?),
    }
    properties.push(name, kind_of(element), values);
    Ok(())
}

fn kind_of(element: XmlElement) -> PropertyKind {
    PropertyKind::new(element.node.attribute("type"), element.node.attribute("propertytype"))
}

/// The value of a property or of an item of a list.
fn value(element: XmlElement) -> Result<Option<PropertyValue>, Error> {
    let json: Json = match element.node.attribute("type") {
        Some("class" | "list") => return Ok(None),
        Some("float") => element.or_zero::<f64>("value")?.into(),
        // Text of several lines stands inside the element.
        _ => element.node.attribute("value").map_or_else(|| element.content(), String::from).into(),
    };
    Ok(kind_of(element).read(&json))
}
