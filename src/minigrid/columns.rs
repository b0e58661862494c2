//! An environment's `grid`, kept in one list however many columns it has.

use std::fmt;

use serde::Deserialize;
use serde::de::{Deserializer, Error as _, SeqAccess, Visitor};

use super::piece::GridPiece;

#[derive(Default)]
pub(super) struct Columns {
    pub(super) width: u32,
    pub(super) height: u32,
    /// Column by column.
    pub(super) pieces: Vec<GridPiece>,
}

impl Columns {
    pub(super) fn get_mut(&mut self, x: u32, y: u32) -> Option<&mut GridPiece> {
        (x < self.width && y < self.height)
            .then(|| &mut self.pieces[(x * self.height + y) as usize])
    }
}

impl<'de> Deserialize<'de> for Columns {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_seq(Self::default())
    }
}

impl<'de> Visitor<'de> for Columns {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list of columns")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut list: A) -> Result<Self, A::Error> {
        while let Some(column) = list.next_element::<Vec<GridPiece>>()? {
            let x = self.width;
            let height = column.len() as u32;
            if x > 0 && height != self.height {
                return Err(A::Error::custom(format!(
                    "column {x} is {height} high, but column 0 is {}",
                    self.height
                )));
            }
            self.width += 1;
            self.height = height;
            self.pieces.extend(column);
        }
        Ok(self)
    }
}
