//! A case of a text input that is changed cell by cell, and written back in the rules' layout.

use std::fmt;

use super::{TextReader, write_input};
use crate::error::Error;
use crate::input::Input;
use crate::model::{Grid, Position, Tile};
use crate::ruleset::{Case, Field, RuleSet};
use crate::words::{counted, printable};

/// One case of a text input, for an editor to paint on. Unlike a level, it may lack a start or have
/// too many.
///
/// `Display` writes the whole input as `keygrid gen` would, so titles and comments are dropped.
///
/// ```
/// use keygrid::{Input, Position, RuleSet, Sketch};
///
/// let rules = RuleSet::load("boj1194")?;
/// let mut sketch = Sketch::read(&rules, Input::text("1 2\n0."), 0)?;
/// sketch.resize(2, 3, '#')?;
/// sketch.paint(Position::new(0, 2), '1')?;
/// assert_eq!(sketch.to_string(), "2 3\n0.1\n###\n");
/// # Ok::<(), keygrid::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Sketch {
    rules: RuleSet,
    cases: Vec<Case>,
    index: usize,
    max_cells: u64,
}

impl Sketch {
    /// The case at `index`, counted from 0.
    ///
    /// # Errors
    /// If the rules do not read a grid of text, or the input is faulty or has no such case.
    pub fn read(rules: &RuleSet, input: Input, index: usize) -> Result<Self, Error> {
        if rules.reader().is_some() || !rules.layout().has_grid() {
            return Err(Error::new("these rules do not read a grid of text"));
        }
        let max_cells = input.max_cells();
        let mut reader = TextReader::new(rules.clone(), input);
        let mut cases = Vec::new();
        while let Some(read) = reader.next_case()? {
            cases.push(read.case);
        }
        if index >= cases.len() {
            return Err(Error::new(format!("the input has only {}", counted(cases.len(), "case"))));
        }
        Ok(Self { rules: rules.clone(), cases, index, max_cells })
    }

    /// Its cells as the text has them. Floors lie one below the other.
    pub fn grid(&self) -> &Grid {
        &self.cases[self.index].grid
    }

    /// The glyph at `position`; `None` off the map, or where the cell is a number.
    pub fn glyph(&self, position: Position) -> Option<char> {
        self.rules.legend().tile(self.grid().get(position)?).glyph()
    }

    /// Puts `glyph` at `position`.
    ///
    /// # Errors
    /// If the rules have no such glyph, or the map has no such cell.
    pub fn paint(&mut self, position: Position, glyph: char) -> Result<(), Error> {
        let tile = self.tile(glyph)?;
        let case = &mut self.cases[self.index];
        if !case.grid.contains(position) {
            return Err(Error::new(format!("{position} is off the map")));
        }
        case.grid.set(position, tile);
        if let Some(value) = case.values.get_mut(case.grid.index(position)) {
            *value = 0;
        }
        Ok(())
    }

    /// Gives every floor this size, by adding or cutting at the bottom and the right. New cells
    /// get the glyph `fill`.
    ///
    /// # Errors
    /// If the layout or the input's limit on cells forbids that size, or a cell that the input names
    /// by its coordinates would be cut off. Nothing has changed then.
    pub fn resize(&mut self, height: u32, width: u32, fill: char) -> Result<(), Error> {
        let fill = self.tile(fill)?;
        self.check_size(height, width)?;
        let old = &self.cases[self.index];
        let old_height = old.floor_height();
        let moved = |cell: Position| {
            let (floor, row) = (cell.row / old_height, cell.row % old_height);
            let is_kept = row < height && cell.column < width;
            is_kept.then(|| Position::new(floor * height + row, cell.column))
        };

        let mut new = old.clone();
        let listed = new.lists.iter_mut().flatten().flat_map(|line| &mut line.cells);
        for cell in new.ends.iter_mut().flatten().chain(listed) {
            let cut_off = format!("the input names {cell}, which would be cut off");
            *cell = moved(*cell).ok_or_else(|| Error::new(cut_off))?;
        }
        new.grid = Grid::filled(height * old.floors, width, fill);
        if !old.values.is_empty() {
            new.values = vec![0; new.grid.area()];
        }
        for (from, tile) in old.grid.iter() {
            let Some(to) = moved(from) else { continue };
            new.grid.set(to, tile);
            if let Some(&value) = old.values.get(old.grid.index(from)) {
                new.values[new.grid.index(to)] = value;
            }
        }
        self.cases[self.index] = new;
        Ok(())
    }

    fn check_size(&self, height: u32, width: u32) -> Result<(), Error> {
        let layout = self.rules.layout();
        let floors = self.cases[self.index].floors;
        let cells = (u64::from(height) * u64::from(width)).saturating_mul(floors.into());
        let fault = match layout.size {
            Some([rows, columns]) if [rows, columns] != [height, width] => {
                format!("these rules fix the size of a map at {rows} by {columns}")
            }
            _ if layout.has_field(Field::Size) && height != width => {
                "these rules take only square maps".into()
            }
            _ if cells == 0 => "a map needs at least one row and one column".into(),
            _ if cells > self.max_cells => {
                format!("the map would have more cells than the limit of {}", self.max_cells)
            }
            _ => return Ok(()),
        };
        Err(Error::new(fault))
    }

    fn tile(&self, glyph: char) -> Result<Tile, Error> {
        let glyph = glyph.to_string();
        let unknown = || Error::new(format!("these rules have no glyph `{}`", printable(&glyph)));
        self.rules.tile(&glyph).ok_or_else(unknown)
    }
}

impl fmt::Display for Sketch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&write_input(&self.rules, &self.cases))
    }
}
