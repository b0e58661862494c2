//! Six families of square buildings, from wide open to one long corridor.

use fastrand::Rng;

type Rows = Vec<Vec<u8>>;
type Family = fn(&mut Rng, usize) -> Rows;

pub(crate) const FAMILIES: [(&str, Family); 6] = [
    ("open", |random, side| sprinkled(random, side, [50, 10, 2, 5], 26)),
    ("noise", |random, side| sprinkled(random, side, [280, 20, 10, 40], 20)),
    ("dense", |random, side| sprinkled(random, side, [150, 150, 200, 300], 22)),
    ("maze", maze),
    ("rooms", rooms),
    ("corridor", corridor),
];

pub(crate) fn input(family: Family, cases: usize, side: usize) -> String {
    let (mut random, mut text) = (Rng::with_seed(9328), format!("{cases}\n").into_bytes());
    for _ in 0..cases {
        text.extend(format!("{side} {side}\n").bytes());
        text.extend(family(&mut random, side).join(&b'\n'));
        text.extend(b"\n0\n");
    }
    String::from_utf8(text).unwrap()
}

/// So many walls, documents, keys and doors in a thousand cells; only the first `keys` letters have keys.
fn sprinkled(random: &mut Rng, side: usize, shares: [usize; 4], keys: u8) -> Rows {
    let mut pool: Vec<usize> = (0..4).flat_map(|kind| vec![kind; shares[kind]]).collect();
    pool.resize(1000, 4);
    let mut cell = || {
        [b'*', b'$', b'a' + random.u8(..keys), b'A' + random.u8(..26), b'.']
            [pool[random.usize(..1000)]]
    };
    (0..side).map(|_| (0..side).map(|_| cell()).collect()).collect()
}

fn rooms(random: &mut Rng, side: usize) -> Rows {
    let mut rows = sprinkled(random, side, [0, 10, 15, 0], 24);
    for (row, column) in (0..side).flat_map(|row| (0..side).map(move |column| (row, column))) {
        rows[row][column] = match (row % 11, column % 11) {
            (0, 5) | (5, 0) if random.u8(..4) == 0 => b'.',
            (0, 5) | (5, 0) => b'A' + random.u8(..26),
            (0, _) | (_, 0) => b'*',
            _ => continue,
        };
    }
    rows
}

fn maze(random: &mut Rng, side: usize) -> Rows {
    let (mut dug, mut stack, mut is_dug) =
        (vec![(1, 1)], vec![(1usize, 1usize)], vec![vec![false; side]; side]);
    while let Some(&(row, column)) = stack.last() {
        is_dug[row][column] = true;
        let mut ahead = [
            (row + 2, column),
            (row.wrapping_sub(2), column),
            (row, column + 2),
            (row, column.wrapping_sub(2)),
        ];
        random.shuffle(&mut ahead);
        match ahead
            .into_iter()
            .find(|&(row, column)| row.max(column) < side - 1 && !is_dug[row][column])
        {
            Some(next) => {
                dug.extend([((row + next.0) / 2, (column + next.1) / 2), next]);
                stack.push(next);
            }
            None => drop(stack.pop()),
        }
    }
    locked(random, side, &dug)
}

fn corridor(random: &mut Rng, side: usize) -> Rows {
    let mut dug = Vec::new();
    for column in (1..side - 2).step_by(2) {
        dug.extend(
            (1..side - 1).map(|row| (if column % 4 == 1 { row } else { side - 1 - row }, column)),
        );
        dug.push((dug[dug.len() - 1].0, column + 1));
    }
    locked(random, side, &dug)
}

/// The cells `dug`, with each key some way before its door in that order.
fn locked(random: &mut Rng, side: usize, dug: &[(usize, usize)]) -> Rows {
    let mut rows = vec![vec![b'*'; side]; side];
    dug.iter().for_each(|&(row, column)| {
        rows[row][column] = if random.u8(..30) == 0 { b'$' } else { b'.' }
    });
    for (index, stretch) in dug.chunks_exact(dug.len() / 52).take(52).enumerate() {
        let (row, column) = stretch[random.usize(..stretch.len())];
        rows[row][column] = [b'a', b'A'][index % 2] + index as u8 / 2;
    }
    rows[0][1] = b'.';
    rows
}
