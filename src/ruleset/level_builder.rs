use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use super::level::{Origin, Unmatched};
use super::{Bindings, Level, Parts, PositionNames, RuleSet};
use crate::error::Error;
use crate::model::{Grid, Position, Tile};

/// A level put together cell by cell, by a [`Reader`](crate::Reader) or a game's own code.
///
/// ```
/// use keygrid::{Binding, Position, RuleSet};
///
/// let mut level = RuleSet::load("dungeon")?.level_builder(1, 4)?;
/// let key = level.define("gold key", Binding::new("key").with_param("item", "gold"))?;
/// let door = level.define("gold door", Binding::new("door").with_param("opened-by", "gold"))?;
/// level.set(Position::new(0, 0), key).set(Position::new(0, 2), door);
/// level.start(Position::new(0, 1)).goal(Position::new(0, 3));
/// assert_eq!(keygrid::solve(&level.build()?).number(), Some(4));
/// # Ok::<(), keygrid::Error>(())
/// ```
pub struct LevelBuilder {
    rules: RuleSet,
    grid: Grid,
    defined: Vec<(String, Bindings)>,
    by_name: BTreeMap<String, Tile>,
    held: Vec<(String, u32)>,
    parts: Parts,
    origin: Origin,
}

impl RuleSet {
    /// Starts a level of plain floor.
    ///
    /// # Errors
    /// If it would have no cells, or more than 2 billion, or more than there is memory for.
    pub fn level_builder(&self, height: u32, width: u32) -> Result<LevelBuilder, Error> {
        if !(1..=Grid::MAX_CELLS).contains(&(u64::from(height) * u64::from(width))) {
            return Err(Error::new(format!("a level cannot have {height} x {width} cells")));
        }
        Grid::check_memory::<u8>(height as usize * width as usize)?;
        Ok(LevelBuilder {
            rules: self.clone(),
            grid: Grid::filled(height, width, self.0.legend.floor),
            defined: self.0.defined.clone(),
            by_name: self.0.legend.bound().map(|(tile, info)| (info.name.clone(), tile)).collect(),
            held: Vec::new(),
            parts: Parts::default(),
            origin: Origin::default(),
        })
    }
}

impl LevelBuilder {
    /// The tile called `name`, which is defined by `bindings` if there is none yet. The rule
    /// file's own tiles keep their bindings.
    ///
    /// # Errors
    /// If the name was defined before with other bindings, or is a single character that is no glyph
    /// of the rule set, or there are over 65,406 tiles beside the ASCII glyphs, or memory runs out.
    /// The bindings are checked by [`build`](Self::build).
    pub fn define(&mut self, name: &str, bindings: impl Into<Bindings>) -> Result<Tile, Error> {
        // Defined tiles are numbered after those of the rule file.
        let (bindings, first) =
            (bindings.into(), self.rules.0.legend.tiles.len() - self.rules.0.defined.len());
        if let Some(&tile) = self.by_name.get(name) {
            return match usize::from(tile.0).checked_sub(first).map(|index| &self.defined[index].1)
            {
                Some(earlier) if *earlier != bindings => {
                    let error = Error::new(format!(
                        "the tile `{name}` is already defined with other bindings"
                    ));
                    Err(error.with_help("give each kind of cell a name of its own"))
                }
                _ => Ok(tile),
            };
        }
        if name.chars().nth(1).is_none() {
            return Err(Error::new(format!(
                "`{name}` is too short for a tile's name: one character is a glyph"
            )));
        }
        let number =
            u16::try_from(first + self.defined.len()).ok().filter(|&number| number < u16::MAX);
        let tile = Tile(number.ok_or_else(Tile::too_many)?);
        // From this tile on, a cell takes two bytes.
        if tile.0 == 1 << u8::BITS {
            Grid::check_memory::<u16>(self.grid.area())?;
        }
        self.defined.push((name.into(), bindings));
        self.by_name.insert(name.into(), tile);
        Ok(tile)
    }

    /// Puts `tile` at `position`.
    ///
    /// # Panics
    /// If `position` is off the map.
    pub fn set(&mut self, position: Position, tile: Tile) -> &mut Self {
        assert!(self.grid.contains(position), "{position} is off the map");
        self.grid.set(position, tile);
        self
    }

    /// Adds a walker. Walkers added here replace the rule set's own start.
    pub fn start(&mut self, position: Position) -> &mut Self {
        self.parts.starts.push(position);
        self
    }

    /// Makes `position` the place to reach, instead of the one that the rule set asks for.
    pub fn goal(&mut self, position: Position) -> &mut Self {
        self.parts.goal = Some(position);
        self
    }

    /// Adds `count` of the key, counter or slot called `item` to what is held at the start.
    pub fn hold(&mut self, item: &str, count: u32) -> &mut Self {
        self.held.push((item.into(), count));
        self
    }

    /// Cuts the rows into `count` floors of equal height, the first at the top.
    pub fn floors(&mut self, count: u32) -> &mut Self {
        self.parts.floors = count;
        self
    }

    /// Sets the most that a route may cost.
    pub fn limit(&mut self, cost: u64) -> &mut Self {
        self.parts.limit = Some(cost);
        self
    }

    /// Sets one of the rule set's [header numbers](RuleSet::header_numbers). Each is 0 until then.
    ///
    /// # Errors
    /// If there is none of this name.
    pub fn header_number(&mut self, name: &str, value: u32) -> Result<&mut Self, Error> {
        let Some(index) = self.rules.header_numbers().position(|known| known == name) else {
            return Err(Error::unknown("header number", name, self.rules.header_numbers()));
        };
        self.parts.numbers.resize(self.rules.header_numbers().count(), 0);
        self.parts.numbers[index] = value.into();
        Ok(self)
    }

    /// Names the level.
    pub fn name(&mut self, name: impl Into<String>) -> &mut Self {
        self.origin.name = Some(name.into());
        self
    }

    /// Sets how reports name cells.
    pub fn position_names(&mut self, names: impl PositionNames) -> &mut Self {
        self.origin.position_names = Some(Arc::new(names));
        self
    }

    /// Tells the user of something that was passed over or assumed.
    pub fn warn(&mut self, warning: impl Into<String>) -> &mut Self {
        self.origin.warnings.push(warning.into());
        self
    }

    /// Tells the user of something in the file that was not understood, and that the level therefore
    /// leaves out. It is a [warning](Self::warn), and a check reports it as a finding of the kind
    /// [`Unmatched`](crate::check::Kind::Unmatched) at those of `cells` that are on the map.
    pub fn unmatched(
        &mut self,
        message: impl Into<String>,
        cells: impl IntoIterator<Item = Position>,
    ) -> &mut Self {
        let cells = cells.into_iter().filter(|&cell| self.grid.contains(cell)).collect();
        self.leave_out(Unmatched { message: message.into(), cells, is_exit: false })
    }

    /// As [`Self::unmatched`], for an exit that a wall covers. If the level has no other exit, a
    /// check gives `message` as the reason why it cannot be won.
    pub fn exit_in_wall(&mut self, message: impl Into<String>, cell: Position) -> &mut Self {
        let cells = Vec::from_iter(self.grid.contains(cell).then_some(cell));
        self.leave_out(Unmatched { message: message.into(), cells, is_exit: true })
    }

    fn leave_out(&mut self, thing: Unmatched) -> &mut Self {
        self.origin.warnings.push(thing.message.clone());
        self.origin.unmatched.push(thing);
        self
    }

    /// Says that it was drawn on a canvas that ends at `rim`, and that the start and the goal given
    /// beside the file are already in their places.
    #[cfg(any(feature = "tiled", feature = "ldtk"))]
    pub(crate) fn drawn_in_editor(&mut self, rim: Vec<Position>) -> &mut Self {
        (self.origin.rim, self.origin.has_marks) = (rim, true);
        self
    }

    /// Builds the handlers of the defined tiles and checks the level.
    ///
    /// # Errors
    /// If a binding is faulty, a held item is unknown, or the start or goal is missing or off the map.
    pub fn build(mut self) -> Result<Level, Error> {
        let has_new_tiles = self.defined.len() > self.rules.0.defined.len();
        let rules = if has_new_tiles { self.rules.with_tiles(&self.defined)? } else { self.rules };
        for (name, count) in &self.held {
            let unknown = || {
                Error::unknown("item", name, rules.0.legend.items().map(|info| info.name.as_str()))
            };
            self.parts.held.push((rules.item(name).ok_or_else(unknown)?, *count));
        }
        let level =
            Level::assemble(&rules, self.grid, self.parts).map_err(|misfit| misfit.error)?;
        self.origin.warnings.extend_from_slice(level.warnings());
        Ok(Level { origin: Some(Arc::new(self.origin)), ..level })
    }
}

impl fmt::Debug for LevelBuilder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("LevelBuilder")
            .field("rules", &self.rules)
            .field("parts", &self.parts)
            .finish_non_exhaustive()
    }
}
