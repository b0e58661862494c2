//! Ordinary steps, made in bulk from a table.
//!
//! An ordinary step costs 1, stays in its plane of layers, and ends at rest on a cell that needs no
//! second look. Whether it finds a new cell cannot be predicted, so the inner loop neither branches
//! on that nor stores to a place that depends on it: it gathers the answers in a mask.

use super::plan::Plan;
use super::visited::{LAYERS_PER_PLANE, Mark, Visited};

/// A bit that the inner loop sees as set in every visited word.
const ALWAYS: u16 = 1 << LAYERS_PER_PLANE;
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
    plan: &'a Plan,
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
        self.table[row * self.plan.tiles.len() + usize::from(class)] = match to.map(|to| to as usize) {
            None => REFUSED,
            Some(to) if to / LAYERS_PER_PLANE == layer as usize / LAYERS_PER_PLANE => visited.marks[to],
            Some(_) => UNUSUAL,
        };
    }

    /// Makes room for new layers, which may be the betters of older ones in their plane.
    fn admit(&mut self, visited: &Visited) {
        let (known, layers) = (self.front.cells.len(), visited.marks.len());
        if known == layers {
            return;
        }
        let (first, per_layer) = (known - known % LAYERS_PER_PLANE, self.plan.offsets.len() * self.plan.tiles.len());
        for mark in self.table[first * per_layer..].iter_mut().filter(|mark| mark.bit != 0) {
            *mark = visited.marks[first + mark.bit.trailing_zeros() as usize];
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
            let (cells, first) = (&mut front.cells[layer as usize], layer - layer % LAYERS_PER_PLANE as u32);
            let plane = &mut visited.planes[layer as usize / LAYERS_PER_PLANE][..];
            let rows = table[layer as usize * plan.offsets.len() * plan.tiles.len()..].chunks_exact(plan.tiles.len());
            for group in cells.chunks(u64::BITS as usize) {
                for (direction, (&offset, row)) in plan.offsets.iter().zip(rows.clone()).enumerate() {
                    let mut hits = step(group, offset, row, &plan.classes, plane);
                    while hits != 0 {
                        let from = group[hits.trailing_zeros() as usize];
                        let cell = from.wrapping_add_signed(offset);
                        match row[usize::from(plan.class(cell))].bit {
                            0 => unusual.push((Spot { cell: from, layer }, direction)),
                            bit => ahead.push(Spot { cell, layer: first + bit.trailing_zeros() }),
                        }
                        hits &= hits - 1;
                    }
                }
            }
            cells.clear();
        }
        std::mem::swap(front, ahead);
        let found: usize = front.layers.iter().map(|&layer| front.cells[layer as usize].len()).sum();
        *widest = found.max(*widest);
        found
    }
}

/// Steps from each cell of `group` by `offset`; bit `n` says whether the `n`th needs a second look.
#[inline(never)]
fn step(group: &[u32], offset: i32, row: &[Mark], classes: &[u8], plane: &mut [u16]) -> u64 {
    let (mut hits, plane) = (0u64, &mut plane[..classes.len()]);
    for &from in group.iter().rev() {
        let cell = from.wrapping_add_signed(offset) as usize;
        let (mark, word) = (row[usize::from(classes[cell])], plane[cell]);
        plane[cell] = word | mark.bit;
        hits = 2 * hits + u64::from((word | ALWAYS) & mark.betters == 0);
    }
    hits
}
