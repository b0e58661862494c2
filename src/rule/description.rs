use super::Number;
use crate::model::{Direction, Item, Sides};

/// What a cell is to people. It picks the cell's picture and its word in reports.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Role {
    /// Ground to walk on.
    Floor,
    /// Solid.
    Wall,
    /// Opens doors.
    Key,
    /// Needs a key.
    Door,
    /// Worth taking for its own sake.
    Treasure,
    /// A way out.
    Exit,
    /// Passable one way only.
    OneWay,
    /// Works gates.
    Switch,
    /// Opened and shut by a switch.
    Gate,
    /// Leads elsewhere.
    Teleporter,
    /// Moves the walker its own way.
    Conveyor,
    /// Keeps the walker moving.
    Ice,
    /// Kills.
    Hazard,
    /// Can be pushed or carried.
    Block,
    /// Anything else: drawn as its glyph.
    #[default]
    Other,
    /// Joins its floor to the next, if that has stairs in the same place.
    Stairs,
    /// Works gates while something holds it down.
    Plate,
    /// Where a block or a walker should end up.
    Target,
}

impl Role {
    /// Whether it is ground that a goal, a gate or another floor may depend on.
    pub(crate) fn is_marked_ground(self) -> bool {
        matches!(self, Self::Stairs | Self::Plate | Self::Target)
    }

    /// Its name in rule files and in JSON.
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Floor => "floor",
            Self::Wall => "wall",
            Self::Key => "key",
            Self::Door => "door",
            Self::Treasure => "treasure",
            Self::Exit => "exit",
            Self::OneWay => "one-way",
            Self::Switch => "switch",
            Self::Gate => "gate",
            Self::Teleporter => "teleporter",
            Self::Conveyor => "conveyor",
            Self::Ice => "ice",
            Self::Hazard => "hazard",
            Self::Block => "block",
            Self::Other => "other",
            Self::Stairs => "stairs",
            Self::Plate => "plate",
            Self::Target => "target",
        }
    }
}

/// What a handler tells about its cell, for pictures, reports and level generators.
///
/// It changes no step. "Every key" and "all" count `gives`, and the role tells which cells are
/// stairs, which are the blocks of a goal, and which cannot be seen through.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Description {
    /// What kind of thing it is.
    pub role: Role,
    /// Its word in reports, such as "small lock". The default is the handler's name.
    pub name: Option<String>,
    /// Its colour: `#rrggbb` or a common colour name. The default follows its items or its role.
    pub color: Option<String>,
    /// The character that stands for it in pictures. The default is its glyph.
    pub symbol: Option<char>,
    /// The way it points.
    pub arrow: Option<Direction>,
    /// The sides that it stands on; empty if it fills the cell.
    pub sides: Sides,
    /// The items that it can hand out, with how many of each.
    pub gives: Vec<(Item, Number)>,
    /// The items that decide whether it lets the walker through.
    pub needs: Vec<Item>,
}

impl Description {
    /// A cell of this `role`, with the rest left to the defaults.
    pub fn new(role: Role) -> Self {
        Self { role, ..Self::default() }
    }

    /// Sets [`name`](Self::name).
    #[must_use]
    pub fn with_name(self, name: impl Into<String>) -> Self {
        Self { name: Some(name.into()), ..self }
    }

    /// Sets [`color`](Self::color).
    #[must_use]
    pub fn with_color(self, color: impl Into<String>) -> Self {
        Self { color: Some(color.into()), ..self }
    }

    /// Sets [`arrow`](Self::arrow).
    #[must_use]
    pub fn with_arrow(self, direction: Direction) -> Self {
        Self { arrow: Some(direction), ..self }
    }

    /// Adds to [`gives`](Self::gives).
    #[must_use]
    pub fn with_gift(mut self, item: Item, amount: impl Into<Number>) -> Self {
        self.gives.push((item, amount.into()));
        self
    }

    /// Adds to [`needs`](Self::needs).
    #[must_use]
    pub fn with_needs(mut self, items: impl IntoIterator<Item = Item>) -> Self {
        self.needs.extend(items);
        self
    }
}
