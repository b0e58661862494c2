//! TMX, TSX and TX files, read into the same forms as their JSON.

use std::str::FromStr;

use roxmltree::{Document, Node, ParsingOptions};
use serde_json::{Value as Json, json};

use super::condense::condensed;
use super::raw::{Chunk, Data, Layer, Map, Object, Point, Props, Template, Tile, Tileset};
use super::{DEEPEST, NEWEST};
use crate::error::Error;
use crate::format::editors::files::File;

const MOST_NODES: u32 = 10_000_000;

/// Parses `file`, whose outermost element must be `root`, and has `read` read that.
pub(super) fn parse<T>(file: &File, root: &str, read: fn(Element) -> Result<T, Error>) -> Result<T, Error> {
    let text = &*condensed(&file.text);
    // Old maps name a DTD, which is harmless, but entities could make a small file endless.
    if let Some(offset) = memchr::memmem::find(text.as_bytes(), b"<!ENTITY") {
        return Err(Error::new("XML entities are not read; Tiled writes none").at_offset(text, offset));
    }
    let options = ParsingOptions { allow_dtd: true, nodes_limit: MOST_NODES, ..ParsingOptions::default() };
    let (start, body) = (text.len() - text.trim_start().len(), text.trim_start());
    let document =
        Document::parse_with_options(body, options).map_err(|fault| syntax_error(text, start, root, &fault))?;
    let element = Element { node: document.root_element(), text, start, depth: 0 };
    if element.tag() != root {
        return Err(element.error(format!("this is not a Tiled {root}: it holds <{}>, not <{root}>", element.tag())));
    }
    file.check_version("Tiled", element.node.attribute("version").unwrap_or_default(), NEWEST)?;
    read(element)
}

fn syntax_error(text: &str, start: usize, root: &str, fault: &roxmltree::Error) -> Error {
    if *fault == roxmltree::Error::NodesLimitReached {
        return Error::new(format!("the XML has more nodes than the limit of {MOST_NODES}"));
    }
    if text.contains(&format!("<{root}")) && !text.contains(&format!("</{root}>")) {
        let error = Error::new(format!("the file is truncated: it ends before </{root}>"));
        return error.at_offset(text, text.trim_end().len());
    }
    let (place, cause) = (fault.pos(), fault.to_string());
    let line = text[..start].matches('\n').count() + place.row as usize;
    let error = Error::new(format!("this is not valid XML: {}", cause.replace(&format!(" at {place}"), "")));
    error.at_line(line, place.col as usize, text.lines().nth(line - 1).unwrap_or_default())
}

#[derive(Clone, Copy)]
pub(super) struct Element<'a> {
    node: Node<'a, 'a>,
    /// The whole file, and where in it the XML starts.
    text: &'a str,
    start: usize,
    depth: usize,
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
        nodes.map(move |node| Self { node, depth: self.depth + 1, ..self })
    }

    fn child(self, tag: &str) -> Option<Self> {
        self.children(&[tag]).next()
    }

    fn all<T>(self, tags: &[&str], read: fn(Self) -> Result<T, Error>) -> Result<Vec<T>, Error> {
        self.children(tags).map(read).collect()
    }

    fn check_depth(self) -> Result<(), Error> {
        match self.depth > 2 * DEEPEST {
            true => Err(self.error(format!("groups or properties are nested deeper than the limit of {DEEPEST}"))),
            false => Ok(()),
        }
    }

    fn string(self, name: &str) -> String {
        self.node.attribute(name).unwrap_or_default().into()
    }

    fn content(self) -> String {
        self.node.children().filter(Node::is_text).filter_map(|node| node.text()).collect()
    }

    fn number<T: FromStr>(self, name: &str) -> Result<Option<T>, Error> {
        let parse = |text: &str| {
            let number = text.trim().parse().ok().filter(|_| text.trim().parse().is_ok_and(f64::is_finite));
            number.ok_or_else(|| self.error(format!("`{name}` of <{}> cannot be `{text}`", self.tag())))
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
        self.members().map(|members| Json::Array(members).into())
    }

    fn members(self) -> Result<Vec<Json>, Error> {
        self.child("properties").map_or(Ok(Vec::new()), |properties| properties.all(&["property"], property))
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
        layers: element.all(LAYERS, layer)?,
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
    let held = element.child("object").ok_or_else(|| element.error("the template holds no object".into()))?;
    Ok(Template { tileset: element.child("tileset").map(tileset).transpose()?, object: object(held)? })
}

fn layer(element: Element) -> Result<Layer, Error> {
    element.check_depth()?;
    let mut layer = Layer {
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
        layers: element.all(LAYERS, layer)?,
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
    let id =
        |word: &str| word.parse().map_err(|_| element.error(format!("`{word:.40}` in this data is not a tile id")));
    match encoding {
        Some("base64") => Ok(Data::Base64(element.content())),
        Some("csv") => {
            let content = element.content();
            let words = content.split(|c: char| c == ',' || c.is_ascii_whitespace()).filter(|word| !word.is_empty());
            words.map(id).collect::<Result<_, _>>().map(Data::Ids)
        }
        None => element.all(&["tile"], |tile| tile.or_zero("gid")).map(Data::Ids),
        Some(other) => Err(element.error(format!("the encoding `{other}` is neither csv nor base64"))),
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
        let point = pair.split_once(',').and_then(|(x, y)| Some(Point { x: number(x)?, y: number(y)? }));
        point.ok_or_else(|| element.error(format!("`{pair:.40}` is not a point")))
    };
    element.string("points").split_whitespace().map(point).collect()
}

/// A property or an item of a list, as JSON would have it.
fn property(element: Element) -> Result<Json, Error> {
    element.check_depth()?;
    let kind = element.node.attribute("type");
    let value = match kind {
        Some("list") => Json::Array(element.all(&["item"], property)?),
        Some("class") => {
            let member = |mut json: Json| (json["name"].as_str().unwrap_or_default().to_owned(), json["value"].take());
            Json::Object(element.members()?.into_iter().map(member).collect())
        }
        Some("float") => element.or_zero::<f64>("value")?.into(),
        _ => element.node.attribute("value").map_or_else(|| element.content(), String::from).into(),
    };
    Ok(json!({ "name": element.string("name"), "type": kind, "value": value }))
}
