//! The general strategy beside the `pathfinding` crate's breadth-first search over the same states.
//!
//! No level has an exit in reach, so both visit every state. The crate searches twice: with
//! keygrid's own states and moves, and with a (cell, key mask) pair written for this puzzle alone.

mod common;

use std::cell::Cell;

use common::{geometric_mean, timed};
use keygrid::{Budget, Direction, Level, RuleSet, Solver, Status, Strategy, Walk};
use pathfinding::prelude::bfs;

/// A walled square of `side` cells with `keys` keys, their doors and a quarter of wall.
fn building(side: usize, keys: u8) -> Vec<Vec<u8>> {
    let mut random = fastrand::Rng::with_seed(side as u64);
    let mut cell = |is_border: bool| match random.u16(..1000) {
        _ if is_border => b'#',
        ..250 => b'#',
        250..270 => b'A' + random.u8(..keys),
        _ => b'.',
    };
    let mut rows: Vec<Vec<u8>> = (0..side)
        .map(|row| {
            (0..side)
                .map(|column| cell(row % (side - 1) == 0 || column % (side - 1) == 0))
                .collect()
        })
        .collect();
    rows[side / 2][1..side - 1].fill(b'.');
    rows[side / 2 + 1][1..side - 1].fill(b'.');
    rows[side / 2][1] = b'@';
    (0..keys).for_each(|key| {
        rows[side / 2][3 + usize::from(key) * (side - 4) / usize::from(keys)] = b'a' + key
    });
    rows
}

/// Returns how many states it expanded.
fn by_hand(rows: &[Vec<u8>]) -> u64 {
    let (grid, side, expanded) = (rows.concat(), rows.len() as u32, Cell::new(0));
    let successors = |&(cell, keys): &(u32, u32)| {
        expanded.set(expanded.get() + 1);
        let grid = &grid;
        [cell - side, cell + side, cell - 1, cell + 1].into_iter().filter_map(
            move |next| match grid[next as usize] {
                b'#' => None,
                door @ b'A'..=b'Z' if keys >> (door - b'A') & 1 == 0 => None,
                key @ b'a'..=b'z' => Some((next, keys | 1 << (key - b'a'))),
                _ => Some((next, keys)),
            },
        )
    };
    assert!(
        bfs(&(side / 2 * side + 1, 0), successors, |&(cell, _)| grid[cell as usize] == b'!')
            .is_none()
    );
    expanded.get()
}

/// A game that is told from another by its state alone.
#[derive(Clone)]
struct Game<'a>(Walk<'a>);

impl PartialEq for Game<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.0.state() == other.0.state()
    }
}

impl Eq for Game<'_> {}

impl std::hash::Hash for Game<'_> {
    fn hash<H: std::hash::Hasher>(&self, hasher: &mut H) {
        self.0.state().hash(hasher);
    }
}

/// Returns how many states it expanded.
fn by_walks<'a>(level: &'a Level) -> u64 {
    let expanded = Cell::new(0);
    let successors = |game: &Game<'a>| {
        expanded.set(expanded.get() + 1);
        let moved = Direction::ORTHOGONAL.map(|way| {
            let mut next = game.clone();
            next.0.step(way).is_ok().then_some(next)
        });
        moved.into_iter().flatten()
    };
    assert!(
        bfs(&Game(Walk::new(level)), successors, |game| game.0.state().fate()
            == keygrid::Fate::Won)
        .is_none()
    );
    expanded.get()
}

/// The least budget of memory, to a twentieth, within which the search ends.
fn bytes_needed(level: &Level, states: u64) -> f64 {
    let ends = |bytes: &f64| {
        let solver = Solver::new()
            .with_budget(Budget::default().with_max_memory((bytes * states as f64) as u64));
        solver.solve_by(Strategy::Plain, level).unwrap().status == Status::Unsolvable
    };
    std::iter::successors(Some(11.0), |bytes| Some(bytes * 1.05)).find(ends).unwrap()
}

fn main() {
    let rules = "format = 1\nstart.glyph = '@'\ngoal = 'exit'\n[cells]\n'#' = 'wall'\n'.' = 'empty'\n'A-Z' = 'door'\n'a-z' = { rule = 'key', stays = true }";
    let (rules, mut ratios): (RuleSet, _) =
        (keygrid::Registry::builtin().parse(rules).unwrap(), Vec::new());
    for (side, keys) in [(50, 6), (30, 12), (200, 6), (1000, 2)] {
        let rows = building(side, keys);
        let level = rules.level(&String::from_utf8(rows.join(&b'\n')).unwrap()).unwrap();
        let (states, ours) =
            timed(|| Solver::new().solve_by(Strategy::Plain, &level).unwrap().states);
        let [walks, hand] =
            [timed(|| by_walks(&level)), timed(|| by_hand(&rows))].map(|(expanded, theirs)| {
                assert_eq!(expanded, states);
                theirs / ours
            });
        let (nanoseconds, bytes) = (1e9 * ours / states as f64, bytes_needed(&level, states));
        println!(
            "{side:4}², {keys:2} keys, {states:7} states   general {nanoseconds:3.0} ns and {bytes:2.0} bytes a state   \
             {walks:4.1}x pathfinding on keygrid's moves   {hand:3.1}x on hand-written ones"
        );
        ratios.push([walks, hand]);
    }
    let [walks, hand] = [0, 1].map(|rival| geometric_mean(ratios.iter().map(|pair| pair[rival])));
    println!("geometric mean: {walks:.1}x on keygrid's moves, {hand:.1}x on hand-written ones");
}
