//! The cells that are one move from a front, found a patch at a time.
//!
//! The front is written into a bitmap whose rows follow each other down each strip. A move down by
//! some rows is then a load from that many rows back, and a move sideways is a shift of two such
//! loads, a strip apart. No move leaves the frame, so nothing runs from one strip into the next.

use super::front::PatchList;
use crate::bits::members;
use crate::collections::IndexMap;
use crate::search::layered::frame::Displacement;
use crate::search::layered::patch::{Patch, Row, SIDE, Tiling};

/// A move, as a patch sees it.
#[derive(Clone, Copy)]
struct Shift {
    /// How many rows back in [`Dilation::rows`] its cells come from.
    back: isize,
    /// How many columns they then go right. The gap is filled from one strip further back.
    right: u32,
}

impl Shift {
    fn new(by: Displacement, rows_in_strip: usize) -> Self {
        let strips = by.columns.div_euclid(SIDE as i32) as isize;
        let back = strips * rows_in_strip as isize + by.rows as isize;
        Self { back, right: by.columns.rem_euclid(SIDE as i32) as u32 }
    }
}

/// Some moves that are made together.
pub(super) struct Stencil {
    shifts: Vec<Shift>,
    /// Whether they are just up, down, left and right, which have a faster form.
    is_cross: bool,
}

pub(super) struct Dilation {
    /// Each other patch that a move can lead to, by what it adds to a patch's number, with the
    /// cells from which one does.
    spills: IndexMap<isize, Patch>,
    rows_in_strip: usize,
    /// The unused patches before the first and after the last, so that no load needs a test.
    padding: usize,
    /// The front, by patch and with the padding.
    rows: Vec<Row>,
    /// By patch, with the padding.
    is_listed: Vec<bool>,
    /// The front's own patches, then the others that it reaches, and room for one more.
    list: Vec<u32>,
    own_count: usize,
    listed_count: usize,
}

impl Dilation {
    /// No move may go farther than `longest`, in rows or in columns.
    pub(super) fn new(tiling: Tiling, longest: Displacement) -> Self {
        let strip_length = tiling.strip_length as usize;
        let strips = longest.columns as usize / SIDE + 2;
        let padding = strips * strip_length + longest.rows as usize / SIDE + 2;
        Self {
            spills: IndexMap::default(),
            rows_in_strip: SIDE * strip_length,
            padding,
            rows: vec![[0; 2]; SIDE * (tiling.patch_count + 2 * padding)],
            is_listed: vec![false; tiling.patch_count + 2 * padding],
            list: vec![0; tiling.patch_count + 1],
            own_count: 0,
            listed_count: 0,
        }
    }

    /// The stencil of `moves`. From now on, the patches that they can reach are listed too.
    pub(super) fn stencil(&mut self, moves: &[Displacement]) -> Stencil {
        let strip_length = (self.rows_in_strip / SIDE) as isize;
        let shifts: Vec<_> = moves.iter().map(|&by| Shift::new(by, self.rows_in_strip)).collect();
        for shift in &shifts {
            let staying = u16::MAX >> shift.right;
            for row in 0..SIDE {
                let patch = (shift.back + row as isize).div_euclid(SIDE as isize);
                for (offset, columns) in [(patch, staying), (patch + strip_length, !staying)] {
                    if offset != 0 && columns != 0 {
                        self.spills.entry(offset).or_default().add_row(row, columns);
                    }
                }
            }
        }
        let cross = [(-1, 0), (1, 0), (0, -1), (0, 1)];
        let has = |&(rows, columns)| moves.contains(&Displacement { rows, columns });
        Stencil { shifts, is_cross: moves.len() == cross.len() && cross.iter().all(has) }
    }

    pub(super) fn bytes(&self) -> usize {
        size_of_val(&self.rows[..]) + self.is_listed.len() + size_of_val(&self.list[..])
    }

    /// Takes `front` in place of the last one, and lists the patches that it can reach.
    #[inline(always)]
    pub(super) fn start_from(&mut self, front: &PatchList) {
        let padding = self.padding;
        let patches = self.rows[SIDE * padding..].as_chunks_mut::<SIDE>().0;
        let list = &mut self.list[..];
        let is_listed = &mut self.is_listed[..];
        for &index in &list[..self.own_count] {
            patches[index as usize] = [[0; 2]; SIDE];
        }
        for &index in &list[..self.listed_count] {
            is_listed[padding + index as usize] = false;
        }

        let mut count = 0;
        for (index, cells) in front.iter() {
            (Patch::load(&patches[index]) | cells).store(&mut patches[index]);
            list[count] = index as u32;
            count += usize::from(!std::mem::replace(&mut is_listed[padding + index], true));
        }
        self.own_count = count;

        let (own, others) = list.split_at_mut(count);
        for (&offset, &leaving) in &self.spills {
            let beside = |index: u32| (padding + index as usize).wrapping_add_signed(offset);
            // Whether a patch spills cannot be predicted, so 64 answers are gathered in a word.
            for group in own.chunks(64) {
                let mut fresh = 0;
                for (place, &index) in group.iter().enumerate() {
                    let spills = (Patch::load(&patches[index as usize]) & leaving).has_any();
                    fresh |= u64::from(spills & !is_listed[beside(index)]) << place;
                }
                for place in members(fresh) {
                    is_listed[beside(group[place])] = true;
                    others[count - own.len()] = (beside(group[place]) - padding) as u32;
                    count += 1;
                }
            }
        }
        self.listed_count = count;
    }

    /// The numbers of the patches that the front may reach.
    #[inline(always)]
    pub(super) fn patches(&self) -> &[u32] {
        &self.list[..self.listed_count]
    }

    /// The cells of one of those patches that the front reaches by `stencil`.
    #[inline(always)]
    pub(super) fn reached(&self, index: usize, stencil: &Stencil) -> Patch {
        let strip = self.rows_in_strip;
        let top = SIDE * (self.padding + index);
        if stencil.is_cross {
            let rows = &self.rows[top - strip..][..2 * strip + SIDE];
            let from_above = &rows[strip - 1..][..SIDE + 2];
            let left = Patch::load(rows);
            let own = Patch::load(&from_above[1..]);
            let right = Patch::load(&rows[2 * strip..]);
            let sideways = own.shifted(left, 1) | right.shifted(own, 15);
            return sideways | Patch::load(from_above) | Patch::load(&from_above[2..]);
        }
        let mut reached = Patch::default();
        for shift in &stencil.shifts {
            let rows = &self.rows[top.wrapping_add_signed(-shift.back) - strip..];
            reached = reached | Patch::load(&rows[strip..]).shifted(Patch::load(rows), shift.right);
        }
        reached
    }
}
