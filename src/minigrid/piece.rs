//! What can stand in a cell, and Minigrid's encoding of it.

use std::fmt;

use serde::Deserialize;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Color {
    Red,
    Green,
    Blue,
    Purple,
    Yellow,
    #[serde(alias = "gray")]
    Grey,
}

impl Color {
    /// By number.
    const ALL: [Self; 6] =
        [Self::Red, Self::Green, Self::Blue, Self::Purple, Self::Yellow, Self::Grey];

    pub(super) fn name(self) -> &'static str {
        ["red", "green", "blue", "purple", "yellow", "grey"][self as usize]
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum ObjectShape {
    Key,
    Ball,
    Box,
}

/// Something that can be carried, written `["key", "red"]`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(expecting = "a type and a colour, such as [\"key\", \"red\"]")]
pub(super) struct Object {
    pub(super) shape: ObjectShape,
    pub(super) color: Color,
    #[serde(skip)]
    pub(super) is_target: bool,
}

impl Object {
    pub(super) fn new(shape: ObjectShape, color: Color) -> Self {
        Self { shape, color, is_target: false }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Latch {
    Open,
    Closed,
    Locked,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(try_from = "Encoded")]
pub(super) enum GridPiece {
    Empty,
    Wall(Color),
    Floor(Color),
    Door(Color, Latch),
    /// An object, with what it holds if it is a box.
    Portable(Object, Option<Object>),
    Goal(Color),
    Lava,
}

#[derive(Deserialize)]
#[serde(expecting = "a cell as [type, colour, state]")]
struct Encoded(u64, u64, u64);

impl TryFrom<Encoded> for GridPiece {
    type Error = String;

    fn try_from(Encoded(kind, color, state): Encoded) -> Result<Self, String> {
        let color =
            usize::try_from(color).ok().and_then(|index| Color::ALL.get(index)).ok_or(color);
        let color =
            *color.map_err(|number| format!("unknown colour {number}; colours are 0 to 5"))?;
        let portable = |shape| Self::Portable(Object::new(shape, color), None);
        Ok(match (kind, state) {
            (1, 0) => Self::Empty,
            (2, 0) => Self::Wall(color),
            (3, 0) => Self::Floor(color),
            (4, 0) => Self::Door(color, Latch::Open),
            (4, 1) => Self::Door(color, Latch::Closed),
            (4, 2) => Self::Door(color, Latch::Locked),
            (5, 0) => portable(ObjectShape::Key),
            (6, 0) => portable(ObjectShape::Ball),
            (7, 0) => portable(ObjectShape::Box),
            (8, 0) => Self::Goal(color),
            (9, 0) => Self::Lava,
            (1..=9, _) => return Err(format!("type {kind} has no state {state}")),
            (0 | 10, _) => {
                return Err(format!(
                    "type {kind} belongs to an observation; export `env.unwrapped.grid.encode()`"
                ));
            }
            _ => return Err(format!("unknown type {kind}; types are 1 to 9")),
        })
    }
}

impl GridPiece {
    pub(super) fn is_solid(self) -> bool {
        matches!(
            self,
            Self::Wall(_) | Self::Portable(..) | Self::Door(_, Latch::Closed | Latch::Locked)
        )
    }

    /// The object that it is, and the one inside that.
    pub(super) fn objects_mut(&mut self) -> impl Iterator<Item = &mut Object> {
        let both = if let Self::Portable(object, contents) = self {
            [Some(object), contents.as_mut()]
        } else {
            [None, None]
        };
        both.into_iter().flatten()
    }

    /// What toggling it leaves.
    pub(super) fn toggled(self) -> Option<Self> {
        match self {
            Self::Door(color, Latch::Open) => Some(Self::Door(color, Latch::Closed)),
            Self::Door(color, _) => Some(Self::Door(color, Latch::Open)),
            Self::Portable(Object { shape: ObjectShape::Box, .. }, contents) => {
                Some(contents.map_or(Self::Empty, |object| Self::Portable(object, None)))
            }
            _ => None,
        }
    }
}

impl fmt::Display for Object {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mark = if self.is_target { "target " } else { "" };
        let shape = ["key", "ball", "box"][self.shape as usize];
        write!(f, "{mark}{} {shape}", self.color.name())
    }
}

/// No two pieces have one name, so it also names their tiles.
impl fmt::Display for GridPiece {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Empty => f.write_str("empty cell"),
            Self::Wall(color) => write!(f, "{} wall", color.name()),
            Self::Floor(color) => write!(f, "{} floor", color.name()),
            Self::Door(color, latch) => {
                write!(f, "{} {} door", ["open", "closed", "locked"][latch as usize], color.name())
            }
            Self::Portable(object, None) => object.fmt(f),
            Self::Portable(object, Some(contents)) => write!(f, "{object} with a {contents}"),
            Self::Goal(color) => write!(f, "{} goal", color.name()),
            Self::Lava => f.write_str("lava"),
        }
    }
}
