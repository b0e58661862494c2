//! The styles of grid. A painter knows tiles only by their place in the palette, and may break
//! promises, which are mended after it.

mod chain;
mod plans;

pub(super) use plans::around;

use super::case::{Size, grid_of, is_on_border};
use super::palette::{Palette, Selection};
use super::promises::Promises;
use crate::model::{Grid, Item, Position, Tile};
use crate::random::Random;
use crate::ruleset::{RuleSet, Start};

/// The shape of a generated grid.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Style {
    /// Every cell drawn on its own.
    Noise,
    /// Winding corridors with a few loops.
    Maze,
    /// Rooms, with doors in their doorways.
    Rooms,
    /// Doors along the way, each with its key behind the one before.
    Chain,
    /// Doors, keys and goals on the border and in the corners.
    Border,
    /// What takes programs longest: every key in play, long ways back, and a goal that is far or walled off.
    Worst,
}

impl Style {
    pub(super) fn any(random: &mut Random) -> Self {
        random.one_of([
            Self::Noise,
            Self::Noise,
            Self::Maze,
            Self::Rooms,
            Self::Chain,
            Self::Border,
            Self::Border,
        ])
    }
}

/// One floor being painted.
pub(super) struct Painter<'a> {
    rules: &'a RuleSet,
    promises: &'a Promises,
    palette: &'a Palette,
    selection: Selection<'a>,
    random: &'a mut Random,
    grid: Grid,
    /// How many more keys, doors and specials may be scattered.
    allowance: u32,
    /// 0 at first. It rises when grids turn out too hard to prove anything of.
    restraint: u32,
}

impl<'a> Painter<'a> {
    /// A grid and its key line. Each step of `restraint` halves the things that swell a search, and thins the walls.
    pub(super) fn paint(
        rules: &'a RuleSet,
        palette: &'a Palette,
        promises: &'a Promises,
        random: &'a mut Random,
        (height, width): Size,
        style: Style,
        restraint: u32,
    ) -> (Grid, Vec<Item>) {
        // A fixed border is added afterwards, so the style is painted inside it.
        let frame = promises.border.filter(|_| height > 2 && width > 2);
        let (rows, columns) =
            if frame.is_some() { (height - 2, width - 2) } else { (height, width) };
        let area = rows * columns;
        // How many kinds of key, and of each other thing, the grid gets.
        let kinds = match style {
            Style::Worst => usize::MAX,
            Style::Chain => 1 + random.index(1 + area.isqrt() as usize),
            _ => random.one_of([1, 2, 2, 3, 4, 1 + area.isqrt() as usize]),
        };
        let locks = kinds.min(palette.locks.len()).min(area.div_ceil(2) as usize);
        let locks = (locks >> restraint.min(4).div_ceil(2)).max(1);
        let variety = if restraint > 0 && random.percent(50) { 0 } else { kinds.min(26) };
        let selection = palette.select(random, locks, promises.has_series(), variety);
        let allowance = if restraint == 0 {
            u32::MAX
        } else {
            (area.isqrt().max(16) >> restraint.min(4)).max(3)
        };
        let grid = Grid::filled(rows, columns, palette.floor);
        let mut painter =
            Self { rules, promises, palette, selection, random, grid, allowance, restraint };
        match style {
            Style::Noise => painter.noise(),
            Style::Maze => painter.maze(),
            Style::Rooms => painter.rooms(),
            Style::Chain => painter.chain(),
            Style::Border => painter.border(),
            Style::Worst => painter.worst(),
        }
        painter.place_exit();
        painter.add_walkers();
        let keys = if matches!(style, Style::Chain | Style::Worst) {
            Vec::new()
        } else {
            painter.key_line()
        };
        let inner = |cell: Position| {
            painter.grid.get(Position::new(cell.row.wrapping_sub(1), cell.column.wrapping_sub(1)))
        };
        match frame {
            Some(frame) => (grid_of(height, width, |cell| inner(cell).unwrap_or(frame)), keys),
            None => (painter.grid, keys),
        }
    }

    fn noise(&mut self) {
        let walls =
            self.random.one_of([0, 10, 25, 25, 40, 55, 70]) * 2 / (2 + self.restraint.min(4));
        for index in 0..self.grid.area() {
            if self.random.percent(walls) {
                self.grid.set(self.grid.position(index), self.palette.wall);
            }
        }
        let share = self.random.one_of([3, 10, 30, 50, 80]);
        self.scatter(share);
    }

    fn maze(&mut self) {
        let loops = self.random.one_of([0, 0, 3, 10]);
        self.dig_maze(loops);
        let share = self.random.one_of([2, 5, 15, 30]);
        self.scatter(share);
    }

    fn rooms(&mut self) {
        for doorway in self.divide() {
            let door = self.door().or_else(|| self.random.pick(&self.selection.specials));
            if let Some(door) = door.filter(|_| self.allowance > 0 && self.random.percent(60)) {
                self.allowance -= 1;
                self.grid.set(doorway, door);
            }
        }
        self.place_keys();
        let share = self.random.one_of([1, 3, 8]);
        self.scatter(share);
    }

    fn border(&mut self) {
        self.noise();
        let walls = self.random.one_of([40, 60, 75, 90]);
        let rim: Vec<Position> = self
            .grid
            .iter()
            .map(|(cell, _)| cell)
            .filter(|&cell| is_on_border((self.grid.height(), self.grid.width()), cell))
            .collect();
        for &cell in &rim {
            let tile = match self.random.percent(walls) {
                true => Some(self.palette.wall),
                false if self.random.percent(20) => None,
                false => self.thing(),
            };
            self.grid.set(cell, tile.unwrap_or(self.palette.floor));
        }
        let ends = [self.palette.start, self.random.pick(&self.palette.exits)];
        for tile in ends.into_iter().flatten() {
            self.grid.set(rim[self.random.index(rim.len())], tile);
        }
    }

    fn worst(&mut self) {
        match self.random.index(4) {
            0 => self.open_field(0),
            1 if self.restraint == 0 => self.open_field(95),
            1 | 2 => self.shuttle(),
            _ => {
                self.dig_maze(0);
                self.lay_chain(false);
            }
        }
    }

    /// Every set of keys can be held at every cell, and a search must try them all to see that the goal is shut in.
    fn open_field(&mut self, share: u32) {
        self.scatter(share);
        self.place_keys();
        let bottom = self.grid.height() - 1;
        let right = self.grid.width() - 1;
        let guard = if self.restraint == 0 && self.random.percent(50) {
            Some(self.palette.wall)
        } else {
            self.door()
        };
        for (up, left) in [(0, 1), (1, 0), (1, 1)] {
            let cell = Position::new(bottom.saturating_sub(up), right.saturating_sub(left));
            self.grid.set(cell, guard.unwrap_or(self.palette.floor));
        }
        let prize = self.prize();
        self.grid.set(Position::new(bottom, right), prize);
        self.put(Position::default(), self.palette.start);
    }

    /// What is worth walking to: an exit, or else a treasure.
    fn prize(&mut self) -> Tile {
        let prize = self
            .random
            .pick(&self.palette.exits)
            .or_else(|| self.random.pick(&self.palette.treasures));
        prize.unwrap_or(self.palette.floor)
    }

    fn door(&mut self) -> Option<Tile> {
        self.random.pick(&self.selection.locks).and_then(|lock| self.random.pick(&lock.doors))
    }

    /// Anything of the selection but floor and wall, with each class of thing as likely as the next.
    fn thing(&mut self) -> Option<Tile> {
        self.allowance = self.allowance.checked_sub(1)?;
        (0..8).find_map(|_| match self.random.index(4) {
            0 => self
                .random
                .pick(&self.selection.locks)
                .and_then(|lock| self.random.pick(&lock.keys)),
            1 => self.door(),
            2 => self.random.pick(&self.palette.treasures),
            _ => self.random.pick(&self.selection.specials),
        })
    }

    /// Turns about `share` percent of the floor into things.
    fn scatter(&mut self, share: u32) {
        let mut cells = self.grid.find(self.palette.floor);
        let count = (cells.len() as u64 * u64::from(share) / 100) as usize + self.random.index(3);
        self.random.keep(&mut cells, count.min(self.allowance as usize));
        for cell in cells {
            let thing = self.thing();
            self.put(cell, thing);
        }
    }

    /// Does nothing if the palette had no `tile` to offer.
    fn put(&mut self, cell: Position, tile: Option<Tile>) {
        if let Some(tile) = tile {
            self.grid.set(cell, tile);
        }
    }

    /// Puts each of `tiles` on a floor cell of its own, as far as there are any.
    fn put_on_floor(&mut self, tiles: Vec<Tile>) {
        let mut cells = self.grid.find(self.palette.floor);
        self.random.keep(&mut cells, tiles.len());
        for (cell, tile) in cells.into_iter().zip(tiles) {
            self.grid.set(cell, tile);
        }
    }

    fn place_keys(&mut self) {
        let keys =
            self.selection.locks.iter().filter_map(|lock| self.random.pick(&lock.keys)).collect();
        self.put_on_floor(keys);
    }

    /// Mostly one exit, where there is none yet; now and then several or none, for the promises to rule on.
    fn place_exit(&mut self) {
        if self.palette.exits.iter().all(|&exit| self.grid.find(exit).is_empty()) {
            let count = self.random.one_of([0, 1, 1, 1, 1, 1, 1, 1, 1, 2, 2, 3]);
            let exits = (0..count).filter_map(|_| self.random.pick(&self.palette.exits)).collect();
            self.put_on_floor(exits);
        }
    }

    fn add_walkers(&mut self) {
        if let Start::Glyph { tile, several: true } = self.rules.start()
            && self.restraint == 0
            && self.random.percent(30)
        {
            let walkers = vec![tile; 2 + self.random.index(3)];
            self.put_on_floor(walkers);
        }
    }

    /// Some keys of the selection, and at times of the whole palette, which may fit no door.
    fn key_line(&mut self) -> Vec<Item> {
        let share = self.random.one_of([0, 30, 60, 100]);
        let locks = if self.random.percent(5) {
            self.palette.locks.iter().collect()
        } else {
            self.selection.locks.clone()
        };
        let held = locks.into_iter().filter(|lock| lock.can_be_held && self.random.percent(share));
        let limit = self.rules.legend().carry_limit;
        let room = limit.and_then(|limit| limit.constant()).unwrap_or(u32::MAX);
        held.map(|lock| lock.item).take(room as usize).collect()
    }
}
