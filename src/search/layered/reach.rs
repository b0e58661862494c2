//! The cells that are one move from a front, found a patch at a time.

use std::collections::BTreeMap;

use super::automaton::{EVERY_WAY, Ways};
use super::front::Parts;
use super::patch::{Patch, Row, SIDE, locate};
use super::plan::Plan;
use crate::bits::members;
use crate::model::Direction;

/// A move as a patch sees it: how far back its cells come from in [`Reach::sources`], and how many
/// columns they then go right. The columns that this leaves empty come from one strip further back.
type Shift = (isize, u32);

pub(super) struct Reach {
    /// Each other patch that a move can lead to, by what it adds to the number, with the cells that do.
    spills: Vec<(isize, Patch)>,
    shifts: Vec<Shift>,
    /// Whether they are the four plain directions, which are spelt out.
    is_plain: bool,
    /// Rows in a strip.
    strip: usize,
    /// The rows of the front's patches, inside a second margin: patches of the first are reached too.
    sources: Vec<Row>,
    first_row: usize,
    is_listed: Vec<bool>,
    /// The front's own patches, then the others that it reaches; and room for one more.
    list: Vec<u32>,
    own: usize,
    listed: usize,
}

impl Reach {
    pub(super) fn bytes(plan: &Plan) -> usize {
        (size_of::<Patch>() + 5) * (plan.patches + 2 * Self::margin(plan))
    }

    fn margin(plan: &Plan) -> usize {
        (plan.origin + plan.stride) as usize
    }

    pub(super) fn new(plan: &Plan) -> Self {
        let (ways, patches) = (plan.level.movement().directions(), plan.patches);
        let (side, strip) = (SIDE as i32, SIDE * plan.stride as usize);
        let shift = |way: &Direction| {
            let strips = way.columns().div_euclid(side) as isize;
            (strips * strip as isize + way.rows() as isize, way.columns().rem_euclid(side) as u32)
        };
        let mut spills = BTreeMap::<isize, Patch>::new();
        for (way, row) in ways.iter().flat_map(|way| (0..SIDE).map(move |row| (way, row))) {
            let ((back, right), staying) = (shift(way), u16::MAX >> shift(way).1);
            let patch = (back + row as isize).div_euclid(SIDE as isize);
            spills.entry(patch).or_default().add_row(row, staying);
            if right > 0 {
                spills.entry(patch + plan.stride as isize).or_default().add_row(row, !staying);
            }
        }
        Self {
            spills: spills.into_iter().filter(|&(offset, _)| offset != 0).collect(),
            shifts: ways.iter().map(shift).collect(),
            is_plain: Direction::are_orthogonal(ways),
            strip,
            sources: vec![[0; 2]; SIDE * (patches + 2 * Self::margin(plan))],
            first_row: SIDE * Self::margin(plan),
            is_listed: vec![false; patches],
            list: vec![0; patches + 1],
            own: 0,
            listed: 0,
        }
    }

    /// Takes `front` in place of the last one.
    #[inline(always)]
    pub(super) fn start_from(&mut self, front: &Parts) {
        let sources = self.sources[self.first_row..].as_chunks_mut::<SIDE>().0;
        let (list, is_listed) = (&mut self.list[..], &mut self.is_listed[..]);
        list[..self.own].iter().for_each(|&index| sources[index as usize] = [[0; 2]; SIDE]);
        list[..self.listed].iter().for_each(|&index| is_listed[index as usize] = false);
        let mut listed = 0;
        for (index, cells) in front.iter() {
            (Patch::load(&sources[index]) | cells).store(&mut sources[index]);
            list[listed] = index as u32;
            listed += usize::from(!std::mem::replace(&mut is_listed[index], true));
        }
        self.own = listed;
        let (own, others) = list.split_at_mut(listed);
        for (&(offset, leaving), group) in
            self.spills.iter().flat_map(|spill| own.chunks(64).map(move |group| (spill, group)))
        {
            let (beside, mut fresh) =
                (|index: u32| (index as usize).wrapping_add_signed(offset), 0);
            for (place, &index) in group.iter().enumerate() {
                let spills = (Patch::load(&sources[index as usize]) & leaving).has_any();
                fresh |= u64::from(spills & !is_listed[beside(index)]) << place;
            }
            for index in members(fresh).map(|place| beside(group[place])) {
                (others[listed - own.len()], is_listed[index]) = (index as u32, true);
                listed += 1;
            }
        }
        self.listed = listed;
    }

    pub(super) fn is_source(&self, cell: u32) -> bool {
        let (index, bit) = locate(cell);
        Patch::load(&self.sources[self.first_row + SIDE * index..]).contains(bit)
    }

    /// The numbers of the patches that the front may reach.
    #[inline(always)]
    pub(super) fn patches(&self) -> &[u32] {
        &self.list[..self.listed]
    }

    /// The cells of one of those that it does. They may lie off the map.
    #[inline(always)]
    pub(super) fn cells(&self, index: usize) -> Patch {
        if !self.is_plain {
            return self.cells_by(index, EVERY_WAY);
        }
        let rows =
            &self.sources[self.first_row + SIDE * index - self.strip..][..2 * self.strip + SIDE];
        let (column, right) =
            (&rows[self.strip - 1..][..SIDE + 2], Patch::load(&rows[2 * self.strip..]));
        let (left, own) = (Patch::load(rows), Patch::load(&column[1..]));
        own.shifted(left, 1)
            | right.shifted(own, 15)
            | Patch::load(column)
            | Patch::load(&column[2..])
    }

    /// As [`Self::cells`], by some of the moves only.
    #[inline(always)]
    pub(super) fn cells_by(&self, index: usize, ways: Ways) -> Patch {
        let (top, mut reached) = (self.first_row + SIDE * index, Patch::default());
        for (place, &(back, right)) in self.shifts.iter().enumerate() {
            if ways >> place.min(Ways::BITS as usize - 1) & 1 == 0 {
                continue;
            }
            let rows = &self.sources[top.wrapping_add_signed(-back) - self.strip..];
            reached = reached | Patch::load(&rows[self.strip..]).shifted(Patch::load(rows), right);
        }
        reached
    }
}
