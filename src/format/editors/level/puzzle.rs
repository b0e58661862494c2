//! Rooms that are played as one, and the editor's terms for their cells.

use petgraph::unionfind::UnionFind;

use crate::error::{Error, Setting};
use crate::format::editors::map::Map;
use crate::format::editors::shape::{Area, Cell};
use crate::format::marks::Mark;
use crate::input::Input;
use crate::model::Position;
use crate::words::listed;

/// The most that the widths and heights of all rooms add up to: each level lists the cells on its rim.
const LONGEST_SIDES: i64 = 4 << 20;

#[derive(Clone)]
pub(super) struct Puzzle {
    pub(super) parts: Vec<Part>,
    /// Its bounds: in the world's cells if it has several rooms, and else in the room's own.
    pub(super) area: Area,
}

/// A room in a puzzle.
#[derive(Clone)]
pub(super) struct Part {
    pub(super) room: usize,
    pub(super) name: Option<String>,
    /// From the room's cells to the puzzle's.
    pub(super) shift: Cell,
    /// In the room's cells.
    pub(super) area: Area,
}

impl Part {
    pub(super) fn shifted(&self, (x, y): Cell) -> Cell {
        (x + self.shift.0, y + self.shift.1)
    }
}

/// The puzzles of a map, in the order of their first rooms.
pub(super) fn puzzles(map: &Map, join: bool) -> Vec<Puzzle> {
    let mut sets = UnionFind::<usize>::new(map.rooms.len());
    let placed = map
        .rooms
        .iter()
        .enumerate()
        .filter_map(|(index, room)| Some((index, room.placement.as_ref()?)));
    let placed: Vec<_> = placed.filter(|_| join).collect();
    for (count, &(index, a)) in placed.iter().enumerate() {
        for &(other, _) in placed[..count]
            .iter()
            .filter(|(_, b)| a.plane == b.plane && a.pixels.adjoins(&b.pixels))
        {
            sets.union(index, other);
        }
    }
    let mut groups = vec![Vec::new(); map.rooms.len()];
    (0..map.rooms.len()).for_each(|index| groups[sets.find_mut(index)].push(index));
    groups.retain(|group| !group.is_empty());
    groups.sort();
    let puzzle = |group: &Vec<usize>| {
        let part = |&index: &usize| {
            let room = &map.rooms[index];
            let shift = room
                .placement
                .as_ref()
                .filter(|_| group.len() > 1)
                .map_or((0, 0), |placement| placement.corner);
            Part { room: index, name: room.name.clone(), shift, area: room.area.clone() }
        };
        let parts: Vec<Part> = group.iter().map(part).collect();
        Puzzle {
            area: parts
                .iter()
                .map(|part| part.area.shifted(part.shift))
                .fold(Area::default(), Area::around),
            parts,
        }
    };
    groups.iter().map(puzzle).collect()
}

/// All the levels of a map are in memory at once, but for any that is too large alone.
pub(super) fn check_total_size(puzzles: &[Puzzle], max_cells: u64) -> Result<(), Error> {
    let (mut cells, mut sides) = (0, 0);
    for puzzle in puzzles.iter().filter(|puzzle| puzzle.area.size() <= max_cells) {
        cells += puzzle.area.size().max(puzzle.parts.iter().map(|part| part.area.size()).sum());
        sides +=
            puzzle.parts.iter().map(|part| part.area.width() + part.area.height()).sum::<i64>();
    }
    let most = max_cells.max(Input::DEFAULT_MAX_CELLS);
    if cells > most {
        let error = Error::new(format!(
            "the levels have {cells} cells in all, more than the limit of {most}"
        ));
        return Err(error.mended_by(Setting::MaxCells, "raise the limit, up to 2 billion"));
    }
    if sides > LONGEST_SIDES {
        return Err(Error::new(format!(
            "widths and heights add up to {sides} cells, more than the limit of {LONGEST_SIDES}"
        )));
    }
    Ok(())
}

impl Puzzle {
    pub(super) fn name(&self) -> Option<String> {
        let first = self.parts[0].name.as_ref()?;
        Some(match self.parts.len() {
            ..=3 => listed(self.parts.iter().filter_map(|part| part.name.as_ref()), "and"),
            count => format!("{first} and {} more", count - 1),
        })
    }

    /// "the map", or "level `Cellar`".
    pub(super) fn title(&self) -> String {
        match (&self.parts[0].name, self.parts.len()) {
            (None, _) => "the map".into(),
            (Some(name), 1) => format!("level `{name}`"),
            (Some(name), _) => format!("level `{name}` with those joined to it"),
        }
    }

    pub(super) fn position(&self, (x, y): Cell) -> Position {
        Position::new((y - self.area.y.start) as u32, (x - self.area.x.start) as u32)
    }

    pub(super) fn cell(&self, position: Position) -> Cell {
        (
            self.area.x.start + i64::from(position.column),
            self.area.y.start + i64::from(position.row),
        )
    }

    fn part_at(&self, cell: Cell) -> Option<&Part> {
        self.parts.iter().find(|part| part.area.shifted(part.shift).contains(cell))
    }

    /// The cells along the sides of its rooms.
    pub(super) fn borders(&self) -> impl Iterator<Item = Cell> {
        self.parts.iter().flat_map(|part| {
            let Area { x, y } = part.area.shifted(part.shift);
            let (left, right, top, bottom) = (x.start, x.end - 1, y.start, y.end - 1);
            x.flat_map(move |x| [(x, top), (x, bottom)])
                .chain(y.flat_map(move |y| [(left, y), (right, y)]))
        })
    }

    /// "level Cellar, x 4, y 7".
    pub(super) fn describe(&self, (x, y): Cell) -> String {
        match self.part_at((x, y)) {
            Some(Part { name: Some(name), shift, .. }) => {
                format!("level {name}, x {}, y {}", x - shift.0, y - shift.1)
            }
            _ => format!("x {x}, y {y}"),
        }
    }

    /// The cell that `mark` names, or none if it names a level or an object that is not here.
    /// An infinite map grows to hold it. `what` it is goes into errors.
    pub(super) fn find(
        &mut self,
        map: &Map,
        mark: &Mark,
        what: &str,
    ) -> Result<Option<Cell>, Error> {
        let (level, own) = match mark {
            Mark::Cell(level, x, y) => (level, (i64::from(*x), i64::from(*y))),
            Mark::Named(name) => return self.find_object(map, name, what),
        };
        if map.rooms[self.parts[0].room].is_infinite {
            self.area = self.area.clone().around(Area::new(own, 1, 1));
            self.parts[0].area = self.area.clone();
        }
        let is_named = |part: &&Part| {
            part.name.as_ref().zip(level.as_ref()).is_some_and(|(a, b)| a.eq_ignore_ascii_case(b))
        };
        let (area, cell) = match (level, self.parts.iter().find(is_named)) {
            (None, _) => (&self.area, own),
            (_, Some(part)) => (&part.area, part.shifted(own)),
            (_, None) => return Ok(None),
        };
        if area.contains(own) && self.part_at(cell).is_some() {
            return Ok(Some(cell));
        }
        let Area { x, y } = area;
        let help = format!(
            "give X,Y, with x from {} to {} and y from {} to {}",
            x.start,
            x.end - 1,
            y.start,
            y.end - 1
        );
        Err(Error::new(format!("the {what}, at x {}, y {}, is off {}", own.0, own.1, self.title()))
            .with_help(help))
    }

    fn find_object(&self, map: &Map, name: &str, what: &str) -> Result<Option<Cell>, Error> {
        let (wanted, mut cells) = (name.trim_start_matches('#').to_lowercase(), Vec::new());
        for part in &self.parts {
            let objects = map.rooms[part.room]
                .objects
                .iter()
                .filter(|object| part.area.contains(object.anchor));
            let named = objects.filter(|object| {
                object.thing.names().chain([&*object.id]).any(|own| own.to_lowercase() == wanted)
            });
            cells.extend(named.map(|object| part.shifted(object.anchor)));
        }
        match cells[..] {
            [first, second, ..] => {
                let (first, second) = (self.describe(first), self.describe(second));
                let message = format!(
                    "the {what} `{name}` could be the one at {first} or the one at {second}"
                );
                Err(Error::new(message).with_help("give its id or its X,Y"))
            }
            _ => Ok(cells.pop()),
        }
    }
}
