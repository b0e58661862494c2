//! Ordinary steps, made in bulk from a table.
//!
//! An ordinary step costs 1, stays in its plane of layers, and ends at rest on a cell that needs no
//! second look. Whether it finds a new cell cannot be predicted, so the inner loop neither branches
//! nor stores: it gathers the answers for 64 cells in a mask, and only the hits are handled.

use super::plan::{ALWAYS, Plan};
use super::visited::{Mark, Visited};

/// Never finds a new cell.
const REFUSED: Mark = Mark { bit: 0, betters: ALWAYS };
/// Always seems to, and is then told apart by its lack of a bit.
const UNUSUAL: Mark = Mark { bit: 0, betters: 0 };

/// A cell in a layer.
#[derive(Clone, Copy)]
pub(super) struct Spot {
    pub(super) cell: u32,
    pub(super) layer: u32,
}

/// Cells by layer.
#[derive(Default)]
struct Front {
    cells: Vec<Vec<u32>>,
    /// The layers that have any.
    layers: Vec<u32>,
}

impl Front {
    #[inline]
    fn push(&mut self, Spot { cell, layer }: Spot) {
        let cells = &mut self.cells[layer as usize];
        if cells.is_empty() {
            self.layers.push(layer);
        }
        cells.push(cell);
    }
}

pub(super) struct Bulk<'a> {
    plan: &'a Plan<'a>,
    /// By layer, then direction, then class entered: the mark of the layer that the step leads to.
    table: Vec<Mark>,
    /// The visited spots of the current cost, and those of the next while they are found.
    front: Front,
    ahead: Front,
    /// How many spots the front has had at the most.
    widest: usize,
}

impl<'a> Bulk<'a> {
    pub(super) fn new(plan: &'a Plan) -> Self {
        Self { plan, table: Vec::new(), front: Front::default(), ahead: Front::default(), widest: 0 }
    }

    pub(super) fn bytes(&self) -> usize {
        size_of::<Mark>() * self.table.len() + 96 * self.front.cells.len() + 16 * self.widest
    }

    pub(super) fn is_idle(&self) -> bool {
        self.front.layers.is_empty()
    }

    /// Adds a visited spot to the front.
    pub(super) fn push(&mut self, spot: Spot, visited: &Visited) {
        self.admit(visited);
        self.front.push(spot);
    }

    /// Records that a step from `layer` onto `class` is ordinary and leads to `to`, or is refused.
    pub(super) fn learn(&mut self, layer: u32, direction: usize, class: u8, to: Option<u32>, visited: &Visited) {
        let row = layer as usize * self.plan.offsets.len() + direction;
        self.table[row << self.plan.class_bits | usize::from(class)] = match to.map(|to| visited.marks[to as usize]) {
            None => REFUSED,
            Some((plane, mark)) if plane == visited.marks[layer as usize].0 => mark,
            Some(_) => UNUSUAL,
        };
    }

    /// Makes room for new layers, which may be the betters of older ones in their plane.
    fn admit(&mut self, visited: &Visited) {
        let (plan, known, layers) = (self.plan, self.front.cells.len(), visited.marks.len());
        if known == layers {
            return;
        }
        let (first, per_layer) =
            (known - known % plan.layers_per_plane() as usize, plan.offsets.len() << plan.class_bits);
        for mark in self.table[first * per_layer..].iter_mut().filter(|mark| mark.bit != 0) {
            *mark = visited.marks[first + (mark.bit.ilog2() - plan.class_bits) as usize].1;
        }
        self.table.resize(layers * per_layer, UNUSUAL);
        self.front.cells.resize_with(layers, Vec::new);
        self.ahead.cells.resize_with(layers, Vec::new);
    }

    /// Moves the front on by one, and returns how many new spots it has. Each step that the table
    /// does not know as ordinary is left in `unusual`, with the number of its direction.
    pub(super) fn advance(&mut self, visited: &mut Visited, unusual: &mut Vec<(Spot, usize)>) -> usize {
        self.admit(visited);
        let Self { plan, table, front, ahead, widest } = self;
        // Where items are spent, earlier layers are the better ones, and going first spares the others.
        front.layers.sort_unstable();
        for layer in front.layers.drain(..) {
            let (cells, (plane, own)) = (&mut front.cells[layer as usize], visited.marks[layer as usize]);
            let (plane, mut staying) =
                (&mut visited.planes[plane][..], std::mem::take(&mut ahead.cells[layer as usize]));
            let was_listed = !staying.is_empty();
            let rows =
                table[(layer as usize * plan.offsets.len()) << plan.class_bits..].chunks_exact(1 << plan.class_bits);
            for group in cells.chunks(u64::BITS as usize) {
                for (direction, (&offset, row)) in plan.offsets.iter().zip(rows.clone()).enumerate() {
                    let (hits, stays) = look(group, offset, row, own.bit, plane);
                    staying.extend(members(hits & stays).map(|index| {
                        let cell = group[index].wrapping_add_signed(offset);
                        plane[cell as usize] |= own.bit;
                        cell
                    }));
                    for from in members(hits & !stays).map(|index| group[index]) {
                        let cell = from.wrapping_add_signed(offset);
                        let word = &mut plane[cell as usize];
                        match row[usize::from(*word) & (row.len() - 1)].bit {
                            0 => unusual.push((Spot { cell: from, layer }, direction)),
                            bit => {
                                *word |= bit;
                                ahead.push(Spot {
                                    cell,
                                    layer: layer + bit.trailing_zeros() - own.bit.trailing_zeros(),
                                });
                            }
                        }
                    }
                }
            }
            ahead.layers.extend((!was_listed && !staying.is_empty()).then_some(layer));
            ahead.cells[layer as usize] = staying;
            cells.clear();
        }
        std::mem::swap(front, ahead);
        let found: usize = front.layers.iter().map(|&layer| front.cells[layer as usize].len()).sum();
        *widest = found.max(*widest);
        found
    }
}

/// Looks one step from each cell of `group`. Bit `n` of the first mask says whether the `n`th step
/// finds something new, and of the second whether it stays in the layer of bit `own`.
#[inline(never)]
fn look(group: &[u32], offset: i32, row: &[Mark], own: u16, plane: &[u16]) -> (u64, u64) {
    let Some(class_mask) = row.len().checked_sub(1) else { return (0, 0) };
    group.iter().rev().fold((0, 0), |(hits, stays), from| {
        let word = plane[from.wrapping_add_signed(offset) as usize];
        let mark = row[usize::from(word) & class_mask];
        (2 * hits + u64::from(word & mark.betters == 0), 2 * stays + u64::from(mark.bit == own))
    })
}

/// The places of the bits of `mask`.
#[inline]
fn members(mut mask: u64) -> impl ExactSizeIterator<Item = usize> {
    (0..mask.count_ones()).map(move |_| {
        let place = mask.trailing_zeros() as usize;
        mask &= mask - 1;
        place
    })
}
