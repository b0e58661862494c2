//! Vaults in the shape of the puzzle's: four square mazes that meet in the middle.

use fastrand::Rng;

const SIDE: usize = 81;
const MIDDLE: usize = SIDE * SIDE / 2;

#[derive(Clone, Copy)]
pub(crate) struct Shape {
    pub(crate) keys: u8,
    /// The first keys, nearest the middle, have doors. Fewer doors leave more orders to choose from.
    pub(crate) doors: usize,
    /// Whether each quarter is closed, with a walker of its own.
    pub(crate) is_split: bool,
    /// How many walls in a hundred are knocked out.
    pub(crate) loops: u32,
}

fn is_in_a_quarter(cell: usize) -> bool {
    [cell / SIDE, cell % SIDE].iter().all(|line| line % (SIDE / 2) != 0)
}

/// Digs the quarter of `corner` depth first, and notes the way back from each cell.
fn dig(cells: &mut [u8], parents: &mut [Option<usize>], corner: usize, rng: &mut Rng) {
    let mut trail = vec![corner];
    cells[corner] = b'.';
    while let Some(&cell) = trail.last() {
        let walls = [cell - SIDE, cell + SIDE, cell - 1, cell + 1].into_iter();
        let fresh: Vec<usize> =
            walls.filter(|&wall| is_in_a_quarter(wall) && cells[2 * wall - cell] == b'#').collect();
        let Some(wall) = rng.choice(fresh) else {
            trail.pop();
            continue;
        };
        let next = 2 * wall - cell;
        (cells[wall], cells[next], parents[wall], parents[next]) =
            (b'.', b'.', Some(cell), Some(wall));
        trail.push(next);
    }
}

/// It can be won: each door is on the way to a later key, and to no earlier one.
pub(crate) fn generate(shape: Shape, seed: u64) -> String {
    let (mut rng, mut cells, mut parents) =
        (Rng::with_seed(seed), vec![b'#'; SIDE * SIDE], vec![None; SIDE * SIDE]);
    let corners = [MIDDLE - SIDE - 1, MIDDLE - SIDE + 1, MIDDLE + SIDE - 1, MIDDLE + SIDE + 1];
    corners.iter().for_each(|&corner| dig(&mut cells, &mut parents, corner, &mut rng));
    let way_to = |cell| std::iter::successors(Some(cell), |&cell: &usize| parents[cell]);
    let mut keys: Vec<usize> = (0..cells.len()).filter(|&cell| parents[cell].is_some()).collect();
    rng.shuffle(&mut keys);
    keys.truncate(shape.keys.into());
    keys.sort_by_key(|&key| way_to(key).count());
    keys.iter().zip(b'a'..).for_each(|(&key, letter)| cells[key] = letter);
    let mut must_stay_open = vec![false; cells.len()];
    for (number, &key) in keys.iter().enumerate().take(shape.doors) {
        way_to(key).for_each(|cell| must_stay_open[cell] = true);
        let is_free =
            |&cell: &usize| !must_stay_open[cell] && cells[cell] == b'.' && parents[cell].is_some();
        let spots: Vec<usize> =
            keys[number + 1..].iter().flat_map(|&later| way_to(later)).filter(is_free).collect();
        rng.choice(spots).into_iter().for_each(|door| cells[door] = b'A' + number as u8);
    }
    for cell in (0..cells.len()).filter(|&cell| cell % 2 == 1 && is_in_a_quarter(cell)) {
        if cells[cell] == b'#' && rng.u32(..100) < shape.loops {
            cells[cell] = b'.';
        }
    }
    if shape.is_split {
        corners.iter().for_each(|&corner| cells[corner] = b'@');
    } else {
        [MIDDLE - SIDE, MIDDLE + SIDE, MIDDLE - 1, MIDDLE + 1]
            .iter()
            .for_each(|&cell| cells[cell] = b'.');
        cells[MIDDLE] = b'@';
    }
    cells
        .chunks(SIDE)
        .flat_map(|row| row.iter().map(|&cell| char::from(cell)).chain(['\n']))
        .collect()
}
