//! What a handler can ask of a step, as data that can be recorded and repeated.

use keygrid::{Direction, Item, Number, Position, Step, Tile};

/// One call of a method of [`Step`].
#[derive(Clone, PartialEq)]
pub(super) enum Request {
    Holds(Item),
    Count(Item),
    KeyCount,
    Value(Number),
    Direction,
    Set(Item, u32),
    Gain(Item, u32),
    Spend(Item, u32),
    SetCost(u32),
    AddCost(u32),
    Refuse(String),
    Take,
    TurnInto(Tile),
    Position,
    Neighbor(Direction),
    TileAt(Position),
    IsFloor(Position),
    HasWalker(Position),
    SetTile(Position, Tile),
    Clear(Position),
}

/// What such a call returned.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Reply {
    Nothing,
    Bool(bool),
    Count(u32),
    Direction(Direction),
    Position(Position),
    Tile(Tile),
}

/// The requests of one call of a handler, in order, each with its reply.
pub(super) type Dialogue = Vec<(Request, Reply)>;

impl Request {
    #[inline]
    pub(super) fn perform(&self, step: &mut Step) -> Reply {
        match *self {
            Self::Holds(item) => return Reply::Bool(step.holds(item)),
            Self::Count(item) => return Reply::Count(step.count(item)),
            Self::KeyCount => return Reply::Count(step.keys().len() as u32),
            Self::Value(number) => return Reply::Count(step.value(number)),
            Self::Direction => return step.direction().map_or(Reply::Nothing, Reply::Direction),
            Self::Gain(item, amount) => return Reply::Bool(step.gain(item, amount)),
            Self::Spend(item, amount) => return Reply::Bool(step.spend(item, amount)),
            Self::Position => return Reply::Position(step.position()),
            Self::Neighbor(direction) => {
                return step.neighbor(direction).map_or(Reply::Nothing, Reply::Position);
            }
            Self::TileAt(cell) => return step.tile_at(cell).map_or(Reply::Nothing, Reply::Tile),
            Self::IsFloor(cell) => return Reply::Bool(step.is_floor(cell)),
            Self::HasWalker(cell) => return Reply::Bool(step.has_walker(cell)),
            Self::Set(item, count) => step.set(item, count),
            Self::SetCost(cost) => step.set_cost(cost),
            Self::AddCost(extra) => step.add_cost(extra),
            Self::Refuse(ref reason) => _ = step.refuse(|_| reason.clone()),
            Self::Take => step.take(),
            Self::TurnInto(tile) => step.turn_into(tile),
            Self::SetTile(cell, tile) => step.set_tile(cell, tile),
            Self::Clear(cell) => step.clear(cell),
        }
        Reply::Nothing
    }
}
