//! The meaning of the generated rule sets, written out again with no code of keygrid's: whole
//! states in a hash set, and Dijkstra.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap, HashSet};

use crate::puzzle::{Goal, Puzzle, Start};

type Cell = (i32, i32);

#[derive(Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
struct State {
    /// `None` is outside.
    walkers: Vec<Option<Cell>>,
    rows: Vec<Vec<char>>,
    keys: BTreeSet<char>,
    small_keys: u32,
    documents: u32,
    switch: bool,
    won: bool,
}

enum Next {
    Rest,
    Exit,
    Die,
    Go(Cell, u64),
    Warp(Cell),
}

/// The answer as a number, `Some(0)` for yes; or `Err` if there are too many states to tell.
pub(crate) fn solve(puzzle: &Puzzle) -> Result<Option<u64>, ()> {
    let walkers = match puzzle.start {
        Start::Outside => vec![None],
        Start::Corner => vec![Some((0, 0))],
        Start::Glyphs(_) => puzzle.cells_of('@').into_iter().map(Some).collect(),
    };
    let mut start = State {
        walkers,
        rows: puzzle.rows.clone(),
        keys: BTreeSet::new(),
        small_keys: puzzle.small_keys,
        documents: 0,
        switch: false,
        won: false,
    };
    start.won = puzzle.is_won(&start, false);
    let (mut queue, mut seen, mut most) =
        (BinaryHeap::from([Reverse((0, start))]), HashSet::new(), None);
    while let Some(Reverse((cost, state))) = queue.pop() {
        if cost > puzzle.limit.unwrap_or(u64::MAX) || !seen.insert(state.clone()) {
            continue;
        }
        match puzzle.goal {
            _ if seen.len() > 1500 => return Err(()),
            Goal::Most => most = most.max(Some(state.documents.into())),
            Goal::MostThenExit if state.won => most = most.max(Some(state.documents.into())),
            _ if state.won => return Ok(Some(if puzzle.yes_no { 0 } else { cost })),
            _ => {}
        }
        if !state.won {
            queue.extend(
                puzzle
                    .successors(&state)
                    .into_iter()
                    .map(|(more, next)| Reverse((cost + more, next))),
            );
        }
    }
    Ok(most)
}

impl Puzzle {
    fn cells_of(&self, glyph: char) -> Vec<Cell> {
        self.all_cells()
            .filter(|&(row, column)| self.rows[row as usize][column as usize] == glyph)
            .collect()
    }

    fn size(&self) -> Cell {
        (self.rows.len() as i32, self.rows[0].len() as i32)
    }

    fn all_cells(&self) -> impl Iterator<Item = Cell> + use<> {
        let (height, width) = self.size();
        (0..height).flat_map(move |row| (0..width).map(move |column| (row, column)))
    }

    fn beside(&self, (row, column): Cell, (down, right): Cell) -> Option<Cell> {
        let ((height, width), row, column) = (self.size(), row + down, column + right);
        let is_inside = (0..height).contains(&row) && (0..width).contains(&column);
        (is_inside || self.wrap).then(|| (row.rem_euclid(height), column.rem_euclid(width)))
    }

    fn move_cost(&self, (down, right): Cell) -> u64 {
        if down != 0 && right != 0 { self.diagonal_cost } else { 1 }
    }

    fn is_won(&self, state: &State, at_exit: bool) -> bool {
        let (height, width) = self.size();
        let small_keys = self.cells_of('k').len() as u32;
        match self.goal {
            Goal::Most => false,
            Goal::Exit | Goal::MostThenExit => at_exit,
            Goal::ExitHolding => at_exit && state.keys.contains(&'a'),
            Goal::Corner => state.walkers.contains(&Some((height - 1, width - 1))),
            Goal::EveryKey => {
                state.small_keys >= small_keys
                    && "abc"
                        .chars()
                        .all(|key| self.cells_of(key).is_empty() || state.keys.contains(&key))
            }
        }
    }

    fn successors(&self, state: &State) -> Vec<(u64, State)> {
        let mut found = Vec::new();
        for (walker, &at) in state.walkers.iter().enumerate() {
            for &way in &self.ways {
                let firsts = match at {
                    Some(_) => vec![self.walk(state, walker, way, self.move_cost(way))],
                    None => {
                        let edge = self
                            .all_cells()
                            .filter(|&cell| self.beside(cell, (-way.0, -way.1)).is_none());
                        edge.map(|cell| {
                            self.enter(state, walker, cell, Some(way), self.move_cost(way))
                        })
                        .collect()
                    }
                };
                found.extend(
                    firsts.into_iter().flatten().filter_map(|first| self.ride(walker, first)),
                );
            }
            for pad in self.cells_of('j').into_iter().filter(|&pad| {
                at.is_some_and(|at| at != pad && state.rows[at.0 as usize][at.1 as usize] == 'j')
            }) {
                let mut next = state.clone();
                next.walkers[walker] = Some(pad);
                found.extend(self.ride(walker, (next, 2, Next::Rest)));
            }
        }
        found
    }

    fn ride(
        &self,
        walker: usize,
        (mut state, mut total, mut next): (State, u64, Next),
    ) -> Option<(u64, State)> {
        for _ in 0..300 {
            let step = match next {
                Next::Die => return None,
                Next::Go(way, cost) => self.walk(&state, walker, way, cost),
                Next::Warp(cell) => self.enter(&state, walker, cell, None, 0),
                Next::Rest | Next::Exit => None,
            };
            let Some(step) = step else {
                state.won = self.is_won(&state, matches!(next, Next::Exit));
                return Some((total, state));
            };
            (state, total, next) = (step.0, total + step.1, step.2);
        }
        None
    }

    fn walk(
        &self,
        state: &State,
        walker: usize,
        way: Cell,
        cost: u64,
    ) -> Option<(State, u64, Next)> {
        let at = state.walkers[walker]?;
        match (state.rows[at.0 as usize][at.1 as usize], self.beside(at, way)) {
            ('_', _) if way.0 > 0 => None,
            ('|', _) if way.1 > 0 && !state.keys.contains(&'a') => None,
            (_, Some(cell)) => self.enter(state, walker, cell, Some(way), cost),
            (_, None) if self.start == Start::Outside => {
                Some((State { walkers: vec![None], ..state.clone() }, cost, Next::Rest))
            }
            (_, None) => None,
        }
    }

    fn enter(
        &self,
        before: &State,
        walker: usize,
        cell: Cell,
        way: Option<Cell>,
        mut cost: u64,
    ) -> Option<(State, u64, Next)> {
        let (mut state, mut next) = (before.clone(), Next::Rest);
        let (row, column) = (cell.0 as usize, cell.1 as usize);
        let (glyph, holds) = (state.rows[row][column], |key| before.keys.contains(&key));
        let has_room = self
            .carry_limit
            .is_none_or(|limit| before.keys.len() as u32 + before.small_keys < limit);
        let floor = if self.rows[row][column] == '@' { '@' } else { '.' };
        match glyph {
            '#' => return None,
            'A'..='C' if !holds(glyph.to_ascii_lowercase()) => return None,
            'D' if !holds('a') && !holds('b') => return None,
            'E' if !holds('b') || !holds('c') => return None,
            'S' if holds('a') => return None,
            'K' | 'W' if state.small_keys == 0 => return None,
            'N' if state.small_keys < 2 => return None,
            'G' if state.documents < 2 => return None,
            'o' | 'x' if state.switch == (glyph == 'o') => return None,
            '>' if way.is_some_and(|way| way != (0, 1)) => return None,
            '_' if way.is_some_and(|way| way.0 < 0) => return None,
            '|' if way.is_some_and(|way| way.1 < 0) && !holds('a') => return None,
            'a'..='c' if has_room || holds(glyph) => {
                (_, state.rows[row][column]) = (state.keys.insert(glyph), floor)
            }
            'k' if has_room => {
                (state.small_keys, state.rows[row][column]) = (state.small_keys + 1, floor)
            }
            'K' => (state.small_keys, state.rows[row][column]) = (state.small_keys - 1, floor),
            'W' => state.small_keys -= 1,
            '$' => (state.documents, state.rows[row][column]) = (state.documents + 1, floor),
            '&' => (state.documents, state.rows[row][column]) = (state.documents + 3, floor),
            'L' => drop(state.keys.remove(&'a')),
            '?' => state.switch = !state.switch,
            'f' => state.rows[row][column] = '~',
            'm' => cost = 3,
            'z' => cost = 0,
            '!' => next = Next::Exit,
            '~' => next = Next::Die,
            'F' if !holds('b') => next = Next::Die,
            'i' => next = way.map_or(Next::Rest, |way| Next::Go(way, 0)),
            'I' => next = way.map_or(Next::Rest, |way| Next::Go(way, self.move_cost(way))),
            'v' => next = Next::Go((1, 0), 0),
            '^' => next = Next::Go((-1, 0), 1),
            't' if way.is_some() => {
                let pads = self.cells_of('t');
                next = Next::Warp(*pads.iter().find(|&&pad| pad > cell).unwrap_or(&pads[0]));
            }
            '%' => {
                let beyond = self
                    .beside(cell, way?)
                    .filter(|&beyond| !state.walkers.contains(&Some(beyond)))?;
                let target = &mut state.rows[beyond.0 as usize][beyond.1 as usize];
                *target = ".@".contains(*target).then_some('%')?;
                state.rows[row][column] = floor;
            }
            _ => {}
        }
        state.walkers[walker] = Some(cell);
        Some((state, cost, next))
    }
}
