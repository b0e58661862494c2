//! Where each cell lies in a picture.
//!
//! A picture is a plane of *squares*, with `x` to the right and `y` down. The floors of a level lie
//! on it in rows, with a gap between them. The first floor's top left cell is the square `(0, 0)`,
//! and the outside is the ring of squares round that floor.

use crate::model::Position;
use crate::ruleset::Level;
use crate::window::crop;
use crate::words::printable;

/// `(x, y)`.
pub(crate) type Square = (i32, i32);

/// A rectangle of squares.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct SquareRect {
    pub(crate) left: i32,
    pub(crate) top: i32,
    pub(crate) width: i32,
    pub(crate) height: i32,
}

impl SquareRect {
    pub(crate) fn contains(self, (x, y): Square) -> bool {
        (self.left..self.left + self.width).contains(&x)
            && (self.top..self.top + self.height).contains(&y)
    }

    /// Its squares in reading order.
    pub(super) fn squares(self) -> impl Iterator<Item = Square> {
        let row = move |y| (self.left..self.left + self.width).map(move |x| (x, y));
        (self.top..self.top + self.height).flat_map(row)
    }

    /// With `margin` more squares on every side.
    pub(crate) fn grown(self, margin: i32) -> Self {
        Self {
            left: self.left - margin,
            top: self.top - margin,
            width: self.width + 2 * margin,
            height: self.height + 2 * margin,
        }
    }

    pub(super) fn longest_side(self) -> i32 {
        self.width.max(self.height)
    }
}

/// The number of each column and each row of a rectangle.
#[derive(serde::Serialize)]
pub(super) struct Rulers {
    pub(super) columns: Vec<i64>,
    pub(super) rows: Vec<i64>,
}

pub(crate) struct FloorPlan<'a> {
    level: &'a Level,
    floor_width: i32,
    floor_height: i32,
    floors: i32,
    floors_per_row: i32,
    /// The squares between two floors, which leave room for a name and a ruler.
    gap: i32,
}

impl<'a> FloorPlan<'a> {
    /// The plan that comes nearest to the shape of a screen.
    pub(super) fn new(level: &'a Level) -> Self {
        let grid = level.grid();
        let floor_width = grid.width() as i32;
        let floor_height = level.topology().floor_height() as i32;
        let floors = level.floors() as i32;
        // Cells shrink as the plan grows, so a larger plan needs more of them for the same text.
        let gap = (grid.area().isqrt() as i32 / 12).min(floor_width).min(floor_height).max(2);
        let gap = gap + i32::from(level.topology().has_outside());
        let plan =
            |floors_per_row| Self { level, floor_width, floor_height, floors, floors_per_row, gap };
        let screen_needed = |plan: &Self| {
            let bounds = plan.bounds();
            (2 * i64::from(bounds.width)).max(3 * i64::from(bounds.height))
        };
        (1..=floors).map(plan).min_by_key(screen_needed).expect("a level has a floor")
    }

    pub(crate) fn floor_count(&self) -> u32 {
        self.floors as u32
    }

    /// The smallest rectangle that holds every floor.
    pub(super) fn bounds(&self) -> SquareRect {
        let rows = (self.floors + self.floors_per_row - 1) / self.floors_per_row;
        SquareRect {
            left: 0,
            top: 0,
            width: (self.floors_per_row - 1) * (self.floor_width + self.gap) + self.floor_width,
            height: (rows - 1) * (self.floor_height + self.gap) + self.floor_height,
        }
    }

    /// The squares of a floor, counted from 0.
    pub(crate) fn floor(&self, floor: u32) -> SquareRect {
        SquareRect {
            left: floor as i32 % self.floors_per_row * (self.floor_width + self.gap),
            top: floor as i32 / self.floors_per_row * (self.floor_height + self.gap),
            width: self.floor_width,
            height: self.floor_height,
        }
    }

    pub(crate) fn floor_of(&self, cell: Position) -> u32 {
        cell.row / self.floor_height as u32
    }

    /// What to write above a floor. The only floor of a level has no name.
    pub(crate) fn floor_name(&self, floor: u32) -> Option<String> {
        if self.floors == 1 {
            return None;
        }
        let own = self.level.position_names().and_then(|names| names.floor_name(floor));
        Some(own.map_or_else(|| format!("floor {}", floor + 1), |name| printable(&name).into()))
    }

    pub(crate) fn square(&self, cell: Position) -> Square {
        let floor = self.floor(self.floor_of(cell));
        (floor.left + cell.column as i32, floor.top + cell.row as i32 % self.floor_height)
    }

    /// The inverse of [`Self::square`]. It is `None` between the floors and beyond them.
    pub(crate) fn cell(&self, (x, y): Square) -> Option<Position> {
        if x < 0 || y < 0 {
            return None;
        }
        let across = x / (self.floor_width + self.gap);
        let down = y / (self.floor_height + self.gap);
        let column = x % (self.floor_width + self.gap);
        let row = y % (self.floor_height + self.gap);
        let floor = down * self.floors_per_row + across;
        let is_on_a_floor = across < self.floors_per_row
            && floor < self.floors
            && column < self.floor_width
            && row < self.floor_height;
        is_on_a_floor
            .then(|| Position::new((floor * self.floor_height + row) as u32, column as u32))
    }

    /// The nearest square that is on the first floor or in the ring round it.
    pub(crate) fn clamp_to_ring(&self, (x, y): Square) -> Square {
        (x.clamp(-1, self.floor_width), y.clamp(-1, self.floor_height))
    }

    /// The numbers by which reports call the columns and the rows of `area`, a part of one floor.
    /// Rooms may each count from their own corner, so there are none unless opposite edges agree.
    pub(super) fn rulers(&self, area: SquareRect) -> Option<Rulers> {
        let right = area.left + area.width - 1;
        let bottom = area.top + area.height - 1;
        let column = |x| {
            let (number, _) = self.coordinates((x, area.top))?;
            (self.coordinates((x, bottom))?.0 == number).then_some(number)
        };
        let row = |y| {
            let (_, number) = self.coordinates((area.left, y))?;
            (self.coordinates((right, y))?.1 == number).then_some(number)
        };
        Some(Rulers {
            columns: (area.left..=right).map(column).collect::<Option<_>>()?,
            rows: (area.top..=bottom).map(row).collect::<Option<_>>()?,
        })
    }

    fn coordinates(&self, square: Square) -> Option<(i64, i64)> {
        let cell = self.cell(square)?;
        match self.level.position_names() {
            Some(names) => names.coordinates(cell),
            None => {
                let (_, cell) = self.level.topology().locate(cell);
                Some((i64::from(cell.column) + 1, i64::from(cell.row) + 1))
            }
        }
    }

    /// At most `(height, width)` squares round `focus`, on the floor of its first cell, which
    /// matters most.
    pub(super) fn around(&self, (height, width): (u32, u32), focus: &[Position]) -> SquareRect {
        let floor = focus.first().map_or(0, |&cell| self.floor_of(cell));
        let located = focus.iter().map(|&cell| self.level.topology().locate(cell));
        let on_floor = located.filter(|&(other, _)| other == floor).map(|(_, cell)| cell);
        let rows = crop(self.floor_height as u32, height, on_floor.clone().map(|cell| cell.row));
        let columns = crop(self.floor_width as u32, width, on_floor.map(|cell| cell.column));
        SquareRect {
            left: self.floor(floor).left + columns.start as i32,
            top: self.floor(floor).top + rows.start as i32,
            width: columns.len() as i32,
            height: rows.len() as i32,
        }
    }
}

/// The least of 1, 2, 5, 10, 20 and so on that is at least `cells`: how often a ruler has a number.
pub(super) fn ruler_interval(cells: f32) -> i64 {
    let mut intervals = (0..9).flat_map(|power| [1, 2, 5].map(|digit| digit * 10i64.pow(power)));
    intervals.find(|&interval| interval as f32 >= cells).unwrap_or(i64::MAX)
}

/// The one of `numbers` that takes the most characters, as text.
pub(super) fn widest(numbers: &[i64]) -> String {
    numbers.iter().map(i64::to_string).max_by_key(String::len).unwrap_or_default()
}
