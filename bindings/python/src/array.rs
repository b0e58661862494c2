//! A level from the bytes of a two-dimensional array of integers.

use std::collections::{BTreeMap, HashMap};

use keygrid::{Error, LevelBuilder, Position, RuleSet, Tile};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;

use crate::error::to_python;

/// The attributes of a `keygrid._grid.Grid`, which documents them.
#[derive(FromPyObject)]
pub(crate) struct Array {
    height: u32,
    width: u32,
    data: PyBackedBytes,
    is_signed: bool,
    is_big_endian: bool,
    glyph_of: Py<PyAny>,
    starts: Vec<(u32, u32)>,
    goal: Option<(u32, u32)>,
    holds: BTreeMap<String, u32>,
    numbers: BTreeMap<String, u32>,
}

impl Array {
    pub(crate) fn to_builder(&self, py: Python, rules: &RuleSet) -> PyResult<LevelBuilder> {
        let mut builder = rules.level_builder(self.height, self.width).map_err(to_python)?;
        let row_bytes = self.data.len() / self.height as usize;
        // Most maps use only small values, which are looked up without hashing.
        let mut small: [Option<Tile>; 256] = [None; 256];
        let mut large: HashMap<i128, Option<Tile>> = HashMap::new();
        for (row, cells) in (0..).zip(self.data.chunks_exact(row_bytes)) {
            for (column, bytes) in (0..).zip(cells.chunks_exact(row_bytes / self.width as usize)) {
                let position = Position::new(row, column);
                let value = self.decode(bytes);
                let known = match u8::try_from(value) {
                    Ok(byte) => &mut small[usize::from(byte)],
                    Err(_) => large.entry(value).or_default(),
                };
                let tile = match *known {
                    Some(tile) => tile,
                    None => *known.insert(self.tile(py, rules, value, position)?),
                };
                builder.set(position, tile);
            }
        }
        self.add_header(rules, &mut builder).map_err(to_python)?;
        Ok(builder)
    }

    fn decode(&self, bytes: &[u8]) -> i128 {
        let append = |value: u64, &byte: &u8| value << 8 | u64::from(byte);
        let value = if self.is_big_endian {
            bytes.iter().fold(0, append)
        } else {
            bytes.iter().rfold(0, append)
        };
        let unused_bits = 64 - 8 * bytes.len();
        if self.is_signed {
            ((value << unused_bits) as i64 >> unused_bits).into()
        } else {
            value.into()
        }
    }

    fn tile(&self, py: Python, rules: &RuleSet, value: i128, at: Position) -> PyResult<Tile> {
        let glyph: Option<String> = self.glyph_of.bind(py).call1((value,))?.extract()?;
        let message = match glyph {
            Some(glyph) => match rules.tile(&glyph) {
                Some(tile) => return Ok(tile),
                None => format!("unknown glyph `{glyph}`"),
            },
            None => format!("the legend has no glyph for {value}"),
        };
        Err(to_python(Error::new(message).at_line(at.row as usize + 1, at.column as usize + 1, "")))
    }

    /// Adds what an input file would give beside the grid.
    fn add_header(&self, rules: &RuleSet, builder: &mut LevelBuilder) -> Result<(), Error> {
        for (name, &value) in &self.numbers {
            builder.header_number(name, value)?;
        }
        if let Some(name) = rules.header_numbers().find(|&name| !self.numbers.contains_key(name)) {
            let error = Error::new(format!("these rules need the header number `{name}`"));
            return Err(error.with_help(format!("pass numbers={{\"{name}\": ...}}")));
        }
        for &(row, column) in &self.starts {
            builder.start(Position::new(row, column));
        }
        if let Some((row, column)) = self.goal {
            builder.goal(Position::new(row, column));
        }
        for (item, &count) in &self.holds {
            builder.hold(item, count);
        }
        Ok(())
    }
}
