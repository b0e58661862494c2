//! TMX, TSX and TX files, read into the same forms as their JSON.

use std::str::FromStr;
use std::sync::Arc;

use roxmltree::{Document, Node, ParsingOptions};
use serde_json::Value as Json;

use super::condense::condensed;
use super::raw::{
    Chunk, Data, Layer, Map, Object, Point, Props, Template, Tile, Tileset, member_name, single,
};
use super::{DEEPEST, NEWEST, too_deep};
use crate::error::Error;
use crate::format::editors::census::{Census, MAX_RECORDS};
use crate::format::editors::files::File;
use crate::format::editors::map::{Properties, Value};

/// Keeps the parser from making room for more nodes than the elements and the text around their tags.
const MAX_NODES: u32 = 3 * MAX_RECORDS as u32 + 1;

/// Parses `file`, whose outermost element must be `root`, and has `read` read that.
pub(super) fn parse<T>(
    file: &File,
    census: &mut Census,
    root: &str,
    read: fn(Element) -> Result<T, Error>,
) -> Result<T, Error> {
    let text = &*condensed(&file.text);
    // Old maps name a DTD, which is harmless, but entities could make a small file endless.
    if let Some(offset) = memchr::memmem::find(text.as_bytes(), b"<!ENTITY") {
        return Err(
            Error::new("XML entities are not read; Tiled writes none").at_offset(text, offset)
        );
    }
    census.add_xml(text)?;
    let options =
        ParsingOptions { allow_dtd: true, nodes_limit: MAX_NODES, ..ParsingOptions::default() };
    let (start, body) = (text.len() - text.trim_start().len(), text.trim_start());
    let document = Document::parse_with_options(body, options)
        .map_err(|fault| syntax_error(text, start, root, &fault))?;
    let element = Element { node: document.root_element(), text, start };
    if element.tag() != root {
        return Err(element.error(format!(
            "this is not a Tiled {root}: it holds <{}>, not <{root}>",
            element.tag()
        )));
    }
    file.check_version("Tiled", element.node.attribute("version").unwrap_or_default(), NEWEST)?;
    read(element)
}

fn syntax_error(text: &str, start: usize, root: &str, fault: &roxmltree::Error) -> Error {
    if text.contains(&format!("<{root}")) && !text.contains(&format!("</{root}>")) {
        let error = Error::new(format!("the file is truncated: it ends before </{root}>"));
        return error.at_offset(text, text.trim_end().len());
    }
    let (place, cause) = (fault.pos(), fault.to_string());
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
pub(super) struct Element<'a> {
    node: Node<'a, 'a>,
    /// The whole file, and where in it the XML starts.
    text: &'a str,
    start: usize,
}

impl<'a> Element<'a> {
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

    fn properties(self) -> Result<Props, Error> {
        let mut properties = Properties::new();
        for member in self.members() {
            property(member, &member.string("name"), 0, &mut properties)?;
        }
        Ok(Props(Arc::new(properties)))
    }

    fn members(self) -> impl Iterator<Item = Self> {
        self.child("properties")
            .into_iter()
            .flat_map(|properties| properties.children(&["property"]))
    }
}

const LAYERS: &[&str] = &["layer", "objectgroup", "group"];

pub(super) fn map(element: Element) -> Result<Map, Error> {
    Ok(Map {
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

pub(super) fn tileset(element: Element) -> Result<Tileset, Error> {
    let tile = |tile: Element| {
        let (r#type, class) = (tile.string("type"), tile.string("class"));
        Ok(Tile { id: tile.required("id")?, r#type, class, properties: tile.properties()? })
    };
    Ok(Tileset {
        firstgid: element.or_zero("firstgid")?,
        source: element.node.attribute("source").map(String::from),
        name: element.string("name"),
        tilewidth: element.or_zero("tilewidth")?,
        tileheight: element.or_zero("tileheight")?,
        objectalignment: element.string("objectalignment"),
        properties: element.properties()?,
        tiles: element.all(&["tile"], tile)?,
        ..Tileset::default()
    })
}

pub(super) fn template(element: Element) -> Result<Template, Error> {
    let held = element
        .child("object")
        .ok_or_else(|| element.error("the template holds no object".into()))?;
    Ok(Template {
        tileset: element.child("tileset").map(tileset).transpose()?,
        object: object(held)?,
    })
}

/// A layer that lies `depth` groups deep.
fn layer(element: Element, depth: usize) -> Result<Layer, Error> {
    if depth > DEEPEST {
        return Err(element.error(too_deep("groups")));
    }
    let mut layer = Layer {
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
        ..Layer::default()
    };
    if let Some(tiles) = element.child("data") {
        let encoding = tiles.node.attribute("encoding");
        layer.compression = tiles.node.attribute("compression").map(String::from);
        for chunk in tiles.children(&["chunk"]) {
            let (x, y) = (chunk.required("x")?, chunk.required("y")?);
            let (width, height) = (chunk.required("width")?, chunk.required("height")?);
            layer.chunks.push(Chunk { x, y, width, height, data: data(chunk, encoding)? });
        }
        layer.data = layer.chunks.is_empty().then(|| data(tiles, encoding)).transpose()?;
    }
    Ok(layer)
}

fn data(element: Element, encoding: Option<&str>) -> Result<Data, Error> {
    let id = |word: &str| {
        word.parse()
            .map_err(|_| element.error(format!("`{word:.40}` in this data is not a tile id")))
    };
    match encoding {
        Some("base64") => Ok(Data::Base64(element.content())),
        Some("csv") => {
            let content = element.content();
            let words = content
                .split(|c: char| c == ',' || c.is_ascii_whitespace())
                .filter(|word| !word.is_empty());
            words.map(id).collect::<Result<_, _>>().map(Data::Ids)
        }
        None => element.all(&["tile"], |tile| tile.or_zero("gid")).map(Data::Ids),
        Some(other) => {
            Err(element.error(format!("the encoding `{other:.40}` is neither csv nor base64")))
        }
    }
}

fn object(element: Element) -> Result<Object, Error> {
    Ok(Object {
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
        polygon: element.child("polygon").map(points).transpose()?,
        polyline: element.child("polyline").map(points).transpose()?,
        properties: element.properties()?,
    })
}

fn points(element: Element) -> Result<Vec<Point>, Error> {
    let number = |text: &str| text.parse().ok().filter(|number: &f64| number.is_finite());
    let point = |pair: &str| {
        let point =
            pair.split_once(',').and_then(|(x, y)| Some(Point { x: number(x)?, y: number(y)? }));
        point.ok_or_else(|| element.error(format!("`{pair:.40}` is not a point")))
    };
    element.string("points").split_whitespace().map(point).collect()
}

/// Adds a property that lies `depth` classes deep, under its full `name`.
fn property(
    element: Element,
    name: &str,
    depth: usize,
    properties: &mut Properties,
) -> Result<(), Error> {
    let values = match element.node.attribute("type") {
        Some("class") if depth == DEEPEST => return Err(element.error(too_deep("classes"))),
        Some("class") => {
            return element.members().try_for_each(|member| {
                let name = member_name(name, &member.string("name"))
                    .map_err(|cause| element.error(cause))?;
                property(member, &name, depth + 1, properties)
            });
        }
        Some("list") => {
            let items = element.all(&["item"], |item| value(item, item.node.attribute("type")))?;
            items.into_iter().flatten().collect()
        }
        // JSON gives no types for the members of a class, and both must read alike.
        kind => value(element, kind.filter(|_| depth == 0))?.into_iter().collect(),
    };
    properties.push((name.trim().into(), values));
    Ok(())
}

/// The value of a property or of an item of a list, taken as a `kind`.
fn value(element: Element, kind: Option<&str>) -> Result<Option<Value>, Error> {
    let json: Json = match element.node.attribute("type") {
        Some("class" | "list") => return Ok(None),
        Some("float") => element.or_zero::<f64>("value")?.into(),
        _ => element.node.attribute("value").map_or_else(|| element.content(), String::from).into(),
    };
    Ok(single(kind, &json))
}
