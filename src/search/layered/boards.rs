//! Where the common classes of cell lie, patch by patch.

use super::patch::{Patch, SIDE, locate};
use super::plan::Plan;
use crate::bits::{lowest, members};
use crate::model::{Cells, Position};
use crate::simd::{ByteClassifier, Instructions, Kernel, Vectors, load_block};

/// The most classes that get a board of their own.
const MAX_COMMON: usize = 7;
/// A set of boards has bit `n` for the `n`th common class, and this one for all other cells.
pub(super) const RARE: u8 = 1 << MAX_COMMON;

pub(super) struct Boards {
    /// The classes that have one cell in 128 or more.
    pub(super) common: Vec<u8>,
    /// Each set of boards that has been asked for, with their union.
    unions: Vec<(u8, Vec<Patch>)>,
}

impl Boards {
    fn common(plan: &Plan) -> Vec<u8> {
        let (census, area) = (plan.level.board.tile_counts(), plan.level.grid().area());
        let count = |&class: &u8| census[plan.tiles[usize::from(class)].index()] as usize;
        let classes =
            (0..plan.tiles.len() - usize::from(plan.goal.is_some())).map(|class| class as u8);
        let mut common: Vec<u8> = classes.filter(|class| 128 * count(class) >= area).collect();
        common.sort_by_key(|class| std::cmp::Reverse(count(class)));
        common.truncate(MAX_COMMON);
        common
    }

    pub(super) fn bytes_at_first(plan: &Plan) -> usize {
        size_of::<Patch>() * plan.patches * (Self::common(plan).len() + 1)
    }

    pub(super) fn new(plan: &Plan) -> Self {
        let (common, grid) = (Self::common(plan), plan.level.grid());
        let sets = (0..common.len()).map(|place| 1 << place).chain([RARE]);
        let mut unions: Vec<_> =
            sets.map(|set| (set, vec![Patch::default(); plan.patches])).collect();
        match grid.cells() {
            Cells::Narrow(cells) => {
                Vectors::chosen().run(Survey { plan, cells, common: &common, unions: &mut unions })
            }
            Cells::Wide(_) => grid.iter().for_each(|(position, _)| {
                let (class, (patch, bit)) = (plan.class(position), locate(plan.cell(position)));
                let board = &mut unions
                    [common.iter().position(|&other| other == class).unwrap_or(common.len())]
                .1;
                board[patch] = board[patch] | Patch::only(bit);
            }),
        }
        if let Some((patch, bit)) = plan.goal.map(|(goal, _)| locate(plan.cell(goal))) {
            unions
                .iter_mut()
                .for_each(|(_, board)| board[patch] = board[patch] & !Patch::only(bit));
            let rare = &mut unions[common.len()].1[patch];
            *rare = *rare | Patch::only(bit);
        }
        Self { common, unions }
    }

    pub(super) fn bytes(&self) -> usize {
        self.unions.len() * size_of_val(&self.unions[0].1[..])
    }

    /// The number of the board that joins those of `set`.
    pub(super) fn join(&mut self, set: u8) -> u8 {
        let known = self.unions.iter().position(|&(other, _)| other == set);
        known.unwrap_or_else(|| {
            let mut union = vec![Patch::default(); self.unions[0].1.len()];
            for place in members(set.into()) {
                let board = &self.unions[place.min(self.common.len())].1;
                union.iter_mut().zip(board).for_each(|(all, cells)| *all = *all | *cells);
            }
            self.unions.push((set, union));
            self.unions.len() - 1
        }) as u8
    }

    #[inline]
    pub(super) fn get(&self, number: u8) -> &[Patch] {
        &self.unions[usize::from(number)].1
    }
}

/// Fills the first boards from tiles that fit in a byte.
struct Survey<'a> {
    plan: &'a Plan<'a>,
    cells: &'a [u8],
    common: &'a [u8],
    unions: &'a mut [(u8, Vec<Patch>)],
}

impl Kernel for Survey<'_> {
    type Output = ();

    #[inline(always)]
    fn run(self, instructions: impl Instructions) {
        let Self { plan, cells, common, unions } = self;
        let (height, width) = (plan.level.grid().height(), plan.level.grid().width());
        let mut sieve =
            ByteClassifier::<MAX_COMMON>::new(0, std::array::from_fn(|place| 1 << place));
        for (place, &class) in common.iter().enumerate() {
            sieve.set(plan.tiles[usize::from(class)].index(), 1 << place);
        }
        let (mut spare, stride) = ([0; 64], plan.stride as usize);
        for (row, left) in
            (0..height).flat_map(|row| (0..width).step_by(64).map(move |left| (row, left)))
        {
            let (start, columns) =
                (row as usize * width as usize + left as usize, 64.min((width - left) as usize));
            let found = instructions.classify(load_block(cells, start, &mut spare), &sieve);
            let (patch, mut rest) =
                (locate(plan.cell(Position::new(row, left))).0, lowest(columns));
            for (place, (_, board)) in unions.iter_mut().enumerate() {
                let cells = if place < common.len() { found[place] & rest } else { rest };
                for strip in 0..columns.div_ceil(SIDE) {
                    board[patch + strip * stride]
                        .add_row(row as usize % SIDE, (cells >> (SIDE * strip)) as u16);
                }
                rest ^= cells;
            }
        }
    }
}
