//! The ways in which a rule file names cells, for starts and goals.

use fixedbitset::FixedBitSet;
use toml::Value;

use super::decode::decode;
use crate::error::Error;
use crate::model::{Direction, Grid, Position, Tile};
use crate::rule::{Board, Directions, Legend, Number, Quantity, Setup, expand_glyphs};
use crate::words::listed;

const CORNERS: [&str; 4] = ["top-left", "top-right", "bottom-left", "bottom-right"];

/// A cell that a rule file names without a glyph, for grids of every size.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Anchor {
    /// An index of `CORNERS`.
    Corner(usize),
    Cell(Position),
}

impl Anchor {
    /// Reads a corner's name or `[row, column]`. `others` are the words that the caller takes itself.
    pub(super) fn new(value: &Value, others: &[&str]) -> Result<Self, Error> {
        if let Some(name) = value.as_str() {
            let corner = CORNERS.iter().position(|&corner| corner == name).map(Self::Corner);
            return corner.ok_or_else(|| {
                Error::unknown("place", name, others.iter().copied().chain(CORNERS))
            });
        }
        let index = |value: &Value| u32::try_from(value.as_integer()?).ok()?.checked_sub(1);
        let cell = match value.as_array().map(Vec::as_slice) {
            Some([row, column]) => index(row).zip(index(column)),
            _ => None,
        };
        let cell = cell.ok_or_else(|| {
            Error::new("expected a corner's name, or [row, column] counted from 1")
        })?;
        Ok(Self::Cell(Position::new(cell.0, cell.1)))
    }

    pub(crate) fn on(self, grid: &Grid) -> Position {
        match self {
            Self::Corner(corner) => Position::new(
                corner as u32 / 2 * (grid.height() - 1),
                corner as u32 % 2 * (grid.width() - 1),
            ),
            Self::Cell(cell) => cell,
        }
    }

    pub(super) fn in_words(self) -> String {
        match self {
            Self::Corner(corner) => format!("the {} cell", CORNERS[corner]),
            Self::Cell(cell) => cell.to_string(),
        }
    }
}

/// A cell that is found from a level's contents or its header numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Locator {
    /// The first or the last cell of a tile, in reading order.
    First(Tile),
    Last(Tile),
    /// The floor, the row and the column, counted from 1.
    Computed([Number; 3]),
}

#[derive(serde::Deserialize)]
#[serde(rename_all = "kebab-case")]
enum End {
    First(String),
    Last(String),
}

impl Locator {
    /// Reads `value` unless it has the form of an [`Anchor`].
    pub(super) fn new(value: &Value, setup: &mut Setup) -> Result<Option<Self>, Error> {
        let list = match value {
            Value::Table(_) => {
                return Ok(Some(match decode(value.clone())? {
                    End::First(glyph) => Self::First(setup.tile(&glyph)?),
                    End::Last(glyph) => Self::Last(setup.tile(&glyph)?),
                }));
            }
            Value::Array(list) if list.len() == 3 => list,
            Value::Array(list) if list.len() == 2 && list.iter().any(Value::is_str) => list,
            _ => return Ok(None),
        };
        let mut numbers = [1.into(); 3];
        for (index, value) in list.iter().enumerate() {
            let number = decode::<Quantity>(value.clone()).and_then(|it| setup.number(&it));
            numbers[3 - list.len() + index] =
                number.map_err(|it| it.in_field(index.to_string()))?;
        }
        Ok(Some(Self::Computed(numbers)))
    }

    /// The cell on `board`. `what` names it in an error.
    pub(super) fn on(self, board: &Board, what: &str) -> Result<Position, Error> {
        let cell = match self {
            Self::First(tile) => board.cells_of(tile).first().copied(),
            Self::Last(tile) => board.cells_of(tile).last().copied(),
            Self::Computed(numbers) => {
                let topology = &board.topology;
                let [floor, row, column] =
                    numbers.map(|number| board.value(number).wrapping_sub(1));
                let fits = floor < topology.floors()
                    && row < topology.floor_height()
                    && column < board.grid.width();
                fits.then(|| Position::new(floor * topology.floor_height() + row, column))
            }
        };
        cell.ok_or_else(|| {
            Error::new(format!("the {what}, {}, is off the map", self.in_words(&board.legend)))
        })
    }

    pub(super) fn in_words(self, legend: &Legend) -> String {
        match self {
            Self::First(tile) => format!("the first `{}`", legend.tile(tile).name),
            Self::Last(tile) => format!("the last `{}`", legend.tile(tile).name),
            Self::Computed([floor, row, column]) => {
                let cell =
                    format!("row {}, column {}", legend.text_of(row), legend.text_of(column));
                match floor.constant() {
                    Some(1) => cell,
                    _ => format!("floor {}, {cell}", legend.text_of(floor)),
                }
            }
        }
    }
}

/// Some cells, for blocks or walkers to stand on.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Area {
    /// The cells that start as one of these tiles, or with one under them.
    Ground(Vec<Tile>),
    Anchor(Anchor),
    Locator(Locator),
    /// No cell at all.
    Outside,
}

impl Area {
    pub(super) fn new(value: &Value, setup: &mut Setup) -> Result<Self, Error> {
        match value.as_str() {
            Some("outside") => Ok(Self::Outside),
            Some(glyphs) if !CORNERS.contains(&glyphs) => tiles_of(glyphs, setup).map(Self::Ground),
            _ => match Locator::new(value, setup)? {
                Some(locator) => Ok(Self::Locator(locator)),
                None => Anchor::new(value, &[]).map(Self::Anchor),
            },
        }
    }

    /// Its places on `board`.
    pub(super) fn on(&self, board: &Board) -> Result<FixedBitSet, Error> {
        let mut places = FixedBitSet::with_capacity(board.topology.place_count());
        let cell = match self {
            Self::Ground(tiles) => {
                for index in 0..board.grid.area() {
                    let tile = board.grid.tile(index);
                    let under = board.legend.tile(tile).under.unwrap_or(tile);
                    places.set(index, tiles.contains(&tile) || tiles.contains(&under));
                }
                return Ok(places);
            }
            Self::Anchor(anchor) => anchor.on(&board.grid),
            Self::Locator(locator) => locator.on(board, "target")?,
            Self::Outside => Position::OUTSIDE,
        };
        if cell != Position::OUTSIDE && !board.grid.contains(cell) {
            return Err(Error::new(format!("the target, at {cell}, is off the map")));
        }
        places.insert(board.topology.place(cell).index());
        Ok(places)
    }

    /// "on `T`".
    pub(super) fn in_words(&self, legend: &Legend) -> String {
        match self {
            Self::Ground(tiles) => {
                let names = tiles.iter().map(|&tile| format!("`{}`", legend.tile(tile).name));
                format!("on {}", listed(names, "or"))
            }
            Self::Anchor(anchor) => format!("on {}", anchor.in_words()),
            Self::Locator(locator) => format!("on {}", locator.in_words(legend)),
            Self::Outside => "off the map".into(),
        }
    }
}

/// The tiles of a run of glyphs and ranges, or of one tile with a longer name.
pub(super) fn tiles_of(glyphs: &str, setup: &mut Setup) -> Result<Vec<Tile>, Error> {
    if let Some(&tile) = setup.tiles.get(glyphs) {
        return Ok(vec![tile]);
    }
    let glyphs = expand_glyphs(glyphs).map_err(Error::new)?;
    if glyphs.is_empty() {
        return Err(Error::new("no glyph is given"));
    }
    glyphs.into_iter().map(|glyph| setup.tile(&glyph.to_string())).collect()
}

/// One direction within a floor.
pub(super) fn heading(value: &Value) -> Result<Direction, Error> {
    match decode::<Directions>(value.clone())?[..] {
        [direction] if direction.floors() == 0 => Ok(direction),
        _ => Err(Error::new("expected one direction, such as \"right\"")),
    }
}
