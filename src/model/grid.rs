use super::Position;
use crate::error::Error;

/// A kind of cell: one glyph of a rule set, or one kind that a reader defined.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Tile(pub(crate) u16);

impl Tile {
    /// An ASCII glyph is its own tile number, so that clean rows are stored without translation.
    pub(crate) const ASCII: usize = 128;

    /// The most kinds beside the ASCII glyphs. One more number goes to bare floor.
    pub(crate) const MAX_OTHERS: usize = u16::MAX as usize - Self::ASCII - 1;

    pub(crate) fn too_many() -> Error {
        Error::new(format!(
            "there are more kinds of cell than the limit of {} beside the ASCII glyphs",
            Self::MAX_OTHERS
        ))
    }

    pub(crate) fn index(self) -> usize {
        self.0.into()
    }
}

/// Tiles in reading order, one byte each while they all fit in one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Cells {
    Narrow(Vec<u8>),
    Wide(Vec<u16>),
}

impl Cells {
    pub(crate) fn len(&self) -> usize {
        match self {
            Self::Narrow(tiles) => tiles.len(),
            Self::Wide(tiles) => tiles.len(),
        }
    }

    pub(crate) fn push(&mut self, tile: Tile) {
        match (&mut *self, u8::try_from(tile.0)) {
            (Self::Narrow(tiles), Ok(byte)) => tiles.push(byte),
            _ => self.widen().push(tile.0),
        }
    }

    pub(crate) fn resize(&mut self, length: usize, tile: Tile) {
        match self {
            Self::Narrow(tiles) => tiles.truncate(length),
            Self::Wide(tiles) => tiles.truncate(length),
        }
        (self.len()..length).for_each(|_| self.push(tile));
    }

    fn set(&mut self, index: usize, tile: Tile) {
        match (&mut *self, u8::try_from(tile.0)) {
            (Self::Narrow(tiles), Ok(byte)) => tiles[index] = byte,
            _ => self.widen()[index] = tile.0,
        }
    }

    fn widen(&mut self) -> &mut Vec<u16> {
        match self {
            Self::Wide(tiles) => tiles,
            Self::Narrow(tiles) => {
                *self = Self::Wide(tiles.iter().copied().map(u16::from).collect());
                self.widen()
            }
        }
    }
}

/// A rectangle of tiles.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Grid {
    height: u32,
    width: u32,
    cells: Cells,
}

impl Grid {
    /// The most cells that a grid can have, so that a cell's number fits in 31 bits.
    pub(crate) const MAX_CELLS: u64 = 2_000_000_000;

    /// Asks the system for a `T` for each of so many `cells`, so that a refusal is an error and no abort.
    pub(crate) fn check_memory<T>(cells: usize) -> Result<(), Error> {
        let mut probe = Vec::<T>::new();
        probe.try_reserve_exact(cells).map_err(|_| Self::lack_of_memory(cells))?;
        // An allocation that nothing uses would be optimised away.
        std::hint::black_box(probe);
        Ok(())
    }

    pub(crate) fn lack_of_memory(cells: usize) -> Error {
        Error::new(format!("there is not enough memory for a grid of {cells} cells"))
    }

    pub(crate) fn new(width: u32, cells: Cells) -> Self {
        Self { height: (cells.len() / width as usize) as u32, width, cells }
    }

    pub(crate) fn filled(height: u32, width: u32, tile: Tile) -> Self {
        let area = height as usize * width as usize;
        let cells = match u8::try_from(tile.0) {
            Ok(byte) => Cells::Narrow(vec![byte; area]),
            Err(_) => Cells::Wide(vec![tile.0; area]),
        };
        Self { height, width, cells }
    }

    /// The number of rows.
    pub fn height(&self) -> u32 {
        self.height
    }

    /// The number of columns.
    pub fn width(&self) -> u32 {
        self.width
    }

    /// The tile at `position`, if that is on the grid.
    pub fn get(&self, position: Position) -> Option<Tile> {
        self.contains(position).then(|| self.tile(self.index(position)))
    }

    /// Every cell with its tile, in reading order.
    pub fn iter(&self) -> impl Iterator<Item = (Position, Tile)> + '_ {
        let positions = (0..self.height)
            .flat_map(|row| (0..self.width).map(move |column| Position { row, column }));
        positions.enumerate().map(|(index, position)| (position, self.tile(index)))
    }

    pub(crate) fn area(&self) -> usize {
        self.cells.len()
    }

    pub(crate) fn cells(&self) -> &Cells {
        &self.cells
    }

    #[inline]
    pub(crate) fn contains(&self, position: Position) -> bool {
        position.row < self.height && position.column < self.width
    }

    #[inline]
    pub(crate) fn index(&self, position: Position) -> usize {
        position.row as usize * self.width as usize + position.column as usize
    }

    #[inline]
    pub(crate) fn position(&self, index: usize) -> Position {
        Position::new(index as u32 / self.width, index as u32 % self.width)
    }

    #[inline]
    pub(crate) fn tile(&self, index: usize) -> Tile {
        match &self.cells {
            Cells::Narrow(tiles) => Tile(tiles[index].into()),
            Cells::Wide(tiles) => Tile(tiles[index]),
        }
    }

    pub(crate) fn set(&mut self, position: Position, tile: Tile) {
        self.cells.set(self.index(position), tile);
    }

    /// The cells that hold `tile`, in reading order.
    pub(crate) fn find(&self, tile: Tile) -> Vec<Position> {
        match (&self.cells, u8::try_from(tile.0)) {
            (Cells::Narrow(tiles), Ok(byte)) => {
                memchr::memchr_iter(byte, tiles).map(|at| self.position(at)).collect()
            }
            _ => self
                .iter()
                .filter(|&(_, other)| other == tile)
                .map(|(position, _)| position)
                .collect(),
        }
    }

    /// How many cells hold each of `kinds` tiles.
    pub(crate) fn tile_counts(&self, kinds: usize) -> Vec<u32> {
        let mut counts = vec![0; kinds];
        match &self.cells {
            Cells::Wide(tiles) => tiles.iter().for_each(|&tile| counts[usize::from(tile)] += 1),
            Cells::Narrow(tiles) => {
                for (count, found) in counts.iter_mut().zip(histogram(tiles)) {
                    *count = found;
                }
            }
        }
        counts
    }
}

/// How often each byte occurs in `bytes`.
fn histogram(bytes: &[u8]) -> [u32; 256] {
    /// Up to so many values, a vector scan for each is quicker than counting byte by byte.
    const FEW: usize = 12;
    // Neighbours are mostly alike, and one counter would wait on its own last store.
    let mut lanes = [[0u32; 256]; 4];
    let total = |lanes: &[[u32; 256]], byte: usize| lanes.iter().map(|it| it[byte]).sum::<u32>();
    let mut seen = Vec::new();
    let (fours, rest) = bytes.as_chunks::<4>();
    for chunk in fours.chunks(512) {
        if seen.len() <= FEW {
            let mut found = [0; FEW];
            for (count, &byte) in found.iter_mut().zip(&seen) {
                *count = memchr::memchr_iter(byte, chunk.as_flattened()).count();
            }
            if found.iter().sum::<usize>() == size_of_val(chunk) {
                for (&byte, count) in seen.iter().zip(found) {
                    lanes[0][usize::from(byte)] += count as u32;
                }
                continue;
            }
        }
        for four in chunk {
            for (lane, &byte) in lanes.iter_mut().zip(four) {
                lane[usize::from(byte)] += 1;
            }
        }
        if seen.len() <= FEW && bytes.len() > size_of_val(chunk) + rest.len() {
            seen = (0..=u8::MAX).filter(|&byte| total(&lanes, byte.into()) != 0).collect();
        }
    }
    for &byte in rest {
        lanes[0][usize::from(byte)] += 1;
    }
    std::array::from_fn(|byte| total(&lanes, byte))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_histogram_is_right_as_new_values_turn_up() {
        let mut random = fastrand::Rng::with_seed(1);
        for length in [0, 3, 2047, 2048, 2049, 50_001] {
            for values in [1, 5, 13, 255] {
                let byte = |index| random.u8(..=(values * index / length) as u8);
                let bytes = Vec::from_iter((0..length).map(byte));
                let count = |value| bytes.iter().filter(|&&it| usize::from(it) == value).count();
                assert_eq!(histogram(&bytes), std::array::from_fn(|value| count(value) as u32));
            }
        }
    }
}
