//! Rooms that are played as one, and the editor's terms for their cells.
//!
//! A cell has three kinds of coordinates: its room's own, the puzzle's, which may be negative, and
//! the level's [`Position`], which counts from the puzzle's top left corner.

use crate::error::Error;
use crate::format::editors::geometry::{MapCell, MapRect};
use crate::format::editors::map::EditorMap;
use crate::format::marks::Mark;
use crate::model::Position;
use crate::words::listed;

#[derive(Clone)]
pub(super) struct Puzzle {
    /// There is at least one.
    pub(super) rooms: Vec<PlacedRoom>,
    pub(super) area: MapRect,
    pub(super) room_noun: &'static str,
}

/// A room in a puzzle.
#[derive(Clone)]
pub(super) struct PlacedRoom {
    /// An index of the map's rooms.
    pub(super) room: usize,
    pub(super) name: Option<String>,
    /// From the room's cells to the puzzle's.
    pub(super) shift: MapCell,
    /// In the room's cells.
    pub(super) area: MapRect,
    /// The bounds of all the rooms that are joined to it by edges, in the puzzle's cells.
    pub(super) island: MapRect,
}

impl PlacedRoom {
    pub(super) fn shifted(&self, (x, y): MapCell) -> MapCell {
        (x + self.shift.0, y + self.shift.1)
    }
}

impl Puzzle {
    pub(super) fn name(&self) -> Option<String> {
        let first = self.rooms[0].name.as_ref()?;
        Some(match self.rooms.len() {
            ..=3 => listed(self.rooms.iter().filter_map(|placed| placed.name.as_ref()), "and"),
            count => format!("{first} and {} more", count - 1),
        })
    }

    /// "the map", or "level `Cellar`".
    pub(super) fn title(&self) -> String {
        let noun = self.room_noun;
        match (&self.rooms[0].name, self.rooms.len()) {
            (None, _) => "the map".into(),
            (Some(name), 1) => format!("{noun} `{name}`"),
            (Some(name), _) => format!("{noun} `{name}` with those joined to it"),
        }
    }

    pub(super) fn has_several_islands(&self) -> bool {
        self.rooms.iter().any(|placed| placed.island != self.rooms[0].island)
    }

    pub(super) fn position(&self, (x, y): MapCell) -> Position {
        Position::new((y - self.area.y.start) as u32, (x - self.area.x.start) as u32)
    }

    pub(super) fn cell(&self, position: Position) -> MapCell {
        (
            self.area.x.start + i64::from(position.column),
            self.area.y.start + i64::from(position.row),
        )
    }

    fn room_at(&self, cell: MapCell) -> Option<&PlacedRoom> {
        self.rooms.iter().find(|placed| placed.area.shifted(placed.shift).contains(cell))
    }

    /// The cells along the sides of its rooms.
    pub(super) fn borders(&self) -> impl Iterator<Item = MapCell> {
        self.rooms.iter().flat_map(|placed| {
            let MapRect { x, y } = placed.area.shifted(placed.shift);
            let columns = [x.start, x.end - 1];
            let rows = [y.start, y.end - 1];
            let across = x.flat_map(move |x| rows.map(|y| (x, y)));
            across.chain(y.flat_map(move |y| columns.map(|x| (x, y))))
        })
    }

    /// The `x` and the `y` that [`Self::describe`] gives.
    pub(super) fn coordinates(&self, (x, y): MapCell) -> MapCell {
        match self.room_at((x, y)) {
            Some(PlacedRoom { name: Some(_), shift, .. }) => (x - shift.0, y - shift.1),
            _ => (x, y),
        }
    }

    /// "level Cellar, x 4, y 7".
    pub(super) fn describe(&self, (x, y): MapCell) -> String {
        match self.room_at((x, y)) {
            Some(PlacedRoom { name: Some(name), shift, .. }) => {
                format!("{} {name}, x {}, y {}", self.room_noun, x - shift.0, y - shift.1)
            }
            _ => format!("x {x}, y {y}"),
        }
    }

    /// The cell that `mark` names, or none if it names a room or an object that is not here.
    /// An infinite map that is alone grows to hold it. `what` it is goes into errors.
    pub(super) fn find(
        &mut self,
        map: &EditorMap,
        mark: &Mark,
        what: &str,
    ) -> Result<Option<MapCell>, Error> {
        let (room_name, own) = match mark {
            Mark::Cell(room_name, x, y) => (room_name, (i64::from(*x), i64::from(*y))),
            Mark::Named(name) => return self.find_object(map, name, what),
        };
        if let [only] = &mut self.rooms[..]
            && map.rooms[only.room].is_infinite
        {
            self.area = self.area.clone().around(MapRect::new(own, 1, 1));
            only.area = self.area.clone();
            only.island = self.area.clone();
        }
        let (area, cell) = match room_name {
            // Only the first island has coordinates that its editor would know.
            None => (&self.rooms[0].island, own),
            Some(wanted) => {
                let is_named = |placed: &&PlacedRoom| {
                    map.rooms[placed.room].names().any(|name| name.eq_ignore_ascii_case(wanted))
                };
                let Some(placed) = self.rooms.iter().find(is_named) else { return Ok(None) };
                (&placed.area, placed.shifted(own))
            }
        };
        if area.contains(own) && self.room_at(cell).is_some() {
            return Ok(Some(cell));
        }
        let MapRect { x, y } = area;
        let help = format!(
            "give X,Y, with x from {} to {} and y from {} to {}",
            x.start,
            x.end - 1,
            y.start,
            y.end - 1
        );
        let message = format!("the {what}, at x {}, y {}, is off {}", own.0, own.1, self.title());
        Err(Error::new(message).with_help(help))
    }

    fn find_object(
        &self,
        map: &EditorMap,
        name: &str,
        what: &str,
    ) -> Result<Option<MapCell>, Error> {
        let wanted = name.trim_start_matches('#').to_lowercase();
        let mut cells = Vec::new();
        for placed in &self.rooms {
            for object in &map.rooms[placed.room].objects {
                let mut names = object.thing.names().chain([&*object.id]);
                if placed.area.contains(object.anchor)
                    && names.any(|own| own.to_lowercase() == wanted)
                {
                    cells.push(placed.shifted(object.anchor));
                }
            }
        }
        let [first, second, ..] = cells[..] else { return Ok(cells.pop()) };
        let message = format!(
            "the {what} `{name}` could be the one at {} or the one at {}",
            self.describe(first),
            self.describe(second)
        );
        Err(Error::new(message).with_help("give its id or its X,Y"))
    }
}
