//! Where the classes of cell lie, as bitmaps of patches.
//!
//! Each *common* class has a bitmap of its own, and all *rare* classes share one. Unions of those
//! are made when they are first asked for, and kept.

use std::cmp::Reverse;

use crate::bits::{lowest, members};
use crate::collections::IndexMap;
use crate::search::layered::class_grid::{Class, ClassGrid, MARGIN};
use crate::search::layered::patch::{Patch, SIDE, Tiling};
use crate::simd::{ByteClassifier, Instructions, Kernel, Vectors, load_block};

const MAX_COMMON: usize = 8;

/// A class is common if it has at least one cell in so many.
const RARITY: usize = 128;

/// Bit `n` stands for the `n`th common class, and [`RARE`] for all others.
pub(super) type ClassSet = u16;
pub(super) const RARE: ClassSet = 1 << MAX_COMMON;

pub(super) struct Bitmaps {
    pub(super) common: Vec<Class>,
    unions: IndexMap<ClassSet, Vec<Patch>>,
    patch_count: usize,
}

impl Bitmaps {
    /// The most memory that [`Self::new`] takes.
    pub(super) fn bytes_at_first(tiling: Tiling) -> usize {
        size_of::<Patch>() * tiling.patch_count * (MAX_COMMON + 1)
    }

    pub(super) fn new(grid: &ClassGrid, tiling: Tiling) -> Self {
        let is_common = |&class: &Class| RARITY * grid.count(class) >= grid.classes.len();
        let mut common: Vec<Class> = grid.all_classes().filter(is_common).collect();
        common.sort_by_key(|&class| (class == MARGIN, Reverse(grid.count(class))));
        common.truncate(MAX_COMMON);
        let bitmaps = Vectors::chosen().run(Classify { grid, tiling, common: &common });
        let sets = (0..common.len()).map(|place| 1 << place).chain([RARE]);
        Self { unions: sets.zip(bitmaps).collect(), common, patch_count: tiling.patch_count }
    }

    pub(super) fn bytes(&self) -> usize {
        size_of::<Patch>() * self.patch_count * self.unions.len()
    }

    /// The number of the bitmap of all cells whose class is in `set`.
    pub(super) fn union(&mut self, set: ClassSet) -> usize {
        if let Some(number) = self.unions.get_index_of(&set) {
            return number;
        }
        let mut union = vec![Patch::default(); self.patch_count];
        for place in members(set.into()) {
            let part: ClassSet = 1 << place;
            for (all, &cells) in union.iter_mut().zip(&self.unions[&part]) {
                *all = *all | cells;
            }
        }
        self.unions.insert_full(set, union).0
    }

    #[inline]
    pub(super) fn get(&self, number: usize) -> &[Patch] {
        &self.unions[number]
    }
}

/// Makes a bitmap for each common class, and a last one for the rest, 64 cells at a time.
struct Classify<'a> {
    grid: &'a ClassGrid<'a>,
    tiling: Tiling,
    common: &'a [Class],
}

impl Kernel for Classify<'_> {
    type Output = Vec<Vec<Patch>>;

    #[inline(always)]
    fn run(self, instructions: impl Instructions) -> Vec<Vec<Patch>> {
        let Self { grid, tiling, common } = self;
        let masks = std::array::from_fn(|place| 1 << place);
        let mut classifier = ByteClassifier::<MAX_COMMON>::new(0, masks);
        for (&class, mask) in common.iter().zip(masks) {
            classifier.set(class.into(), mask);
        }
        let mut bitmaps = vec![vec![Patch::default(); tiling.patch_count]; common.len() + 1];
        let mut spare = [0; 64];
        let width = grid.frame.width;
        let strip_length = tiling.strip_length as usize;
        for row in 0..grid.frame.height {
            for left in (0..width).step_by(64) {
                let block = load_block(&grid.classes, row * width + left, &mut spare);
                let found = instructions.classify(block, &classifier);
                let columns = 64.min(width - left);
                let first_patch = left / SIDE * strip_length + row / SIDE;
                let mut rest = lowest(columns);
                for (place, bitmap) in bitmaps.iter_mut().enumerate() {
                    let cells = if place < common.len() { found[place] & rest } else { rest };
                    for strip in 0..columns.div_ceil(SIDE) {
                        let patch = &mut bitmap[first_patch + strip * strip_length];
                        patch.add_row(row % SIDE, (cells >> (SIDE * strip)) as u16);
                    }
                    rest ^= cells;
                }
            }
        }
        bitmaps
    }
}
