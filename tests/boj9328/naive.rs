//! Random buildings, and a solver that floods again from nothing until no new key turns up.

use std::collections::HashSet;

#[derive(Clone, Debug)]
pub(crate) struct Building {
    pub(crate) rows: Vec<Vec<u8>>,
    pub(crate) keys: Vec<u8>,
}

impl Building {
    pub(crate) fn random(
        random: &mut fastrand::Rng,
        height: usize,
        width: usize,
        letters: u8,
    ) -> Self {
        let (walls, doors) = (random.u8(5..45), random.u8(1..30));
        let rare_keys = random.bool();
        let mut cell = |is_border: bool| match random.u8(..100) {
            _ if is_border && random.u8(..10) < 7 => b'*',
            roll if roll < walls => b'*',
            roll if roll < walls + doors => b'A' + random.u8(..letters),
            roll if roll > 88 => b'$',
            roll if roll > 80 && (!rare_keys || random.usize(..height * width) < 300) => {
                b'a' + random.u8(..letters)
            }
            _ => b'.',
        };
        let mut row = |row| {
            (0..width)
                .map(|column| {
                    cell(
                        row % height.max(2).saturating_sub(1) == 0
                            || column == 0
                            || column + 1 == width,
                    )
                })
                .collect()
        };
        let rows = (0..height).map(&mut row).collect();
        Self { rows, keys: (b'a'..b'a' + letters).filter(|_| random.u8(..8) == 0).collect() }
    }

    /// Solid wall, dug through by a walk whose legs are up to `leg` cells long and which keeps to odd columns.
    pub(crate) fn corridors(
        random: &mut fastrand::Rng,
        height: usize,
        width: usize,
        leg: usize,
    ) -> Self {
        let (mut rows, mut row, mut column) = (vec![vec![b'*'; width]; height], 0, 1);
        for _ in 0..height * width / leg / 3 {
            let (down, right) =
                [(1, 0), (-1, 0), (1, 0), (-1, 0), (0, 1), (0, -1)][random.usize(..6)];
            for _ in 0..if right == 0 { random.usize(1..=leg) } else { 2 } {
                rows[row][column] = match random.u8(..200) {
                    0 => b'A' + random.u8(..8),
                    1 | 2 => b'a' + random.u8(..7),
                    3..20 => b'$',
                    _ => b'.',
                };
                row = row.saturating_add_signed(down).clamp(1, height - 2);
                column = column.saturating_add_signed(right).clamp(1, (width - 3) | 1);
            }
        }
        Self { rows, keys: b"ab".into() }
    }

    pub(crate) fn text(&self) -> String {
        let line = |bytes: &[u8]| String::from_utf8(bytes.to_vec()).unwrap() + "\n";
        let rows: String = self.rows.iter().map(|row| line(row)).collect();
        format!(
            "{} {}\n{rows}{}",
            self.rows.len(),
            self.rows[0].len(),
            line(if self.keys.is_empty() { b"0" } else { &self.keys })
        )
    }

    pub(crate) fn documents(&self) -> u64 {
        let (height, width) = (self.rows.len() + 2, self.rows[0].len() + 2);
        let at = |row: usize, column: usize| {
            *self
                .rows
                .get(row.wrapping_sub(1))
                .and_then(|row| row.get(column.wrapping_sub(1)))
                .unwrap_or(&b'.')
        };
        let mut keys: HashSet<u8> = self.keys.iter().copied().collect();
        loop {
            let (mut seen, mut stack, known, mut documents) =
                (vec![vec![false; width]; height], vec![(0, 0)], keys.clone(), 0);
            while let Some((row, column)) = stack.pop() {
                let glyph = at(row, column);
                let is_shut = glyph == b'*'
                    || (glyph.is_ascii_uppercase() && !known.contains(&glyph.to_ascii_lowercase()));
                if row >= height
                    || column >= width
                    || is_shut
                    || std::mem::replace(&mut seen[row][column], true)
                {
                    continue;
                }
                documents += u64::from(glyph == b'$');
                keys.extend(glyph.is_ascii_lowercase().then_some(glyph));
                stack.extend([
                    (row + 1, column),
                    (row.wrapping_sub(1), column),
                    (row, column + 1),
                    (row, column.wrapping_sub(1)),
                ]);
            }
            if keys == known {
                return documents;
            }
        }
    }
}
