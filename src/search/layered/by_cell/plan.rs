//! The expansion of a node, compiled so that trying a move is one addition and the test of one byte.

use super::marks::Mask;
use crate::search::layered::table::NodeId;

/// An edge, compiled.
#[derive(Clone, Copy)]
pub(super) struct Step {
    /// What to add to a cell's number to get the place of the mark, in wrapping arithmetic.
    pub(super) to_mark: usize,
    pub(super) offset: u32,
    /// Where its row begins in the table's entries.
    pub(super) row_start: usize,
    pub(super) mask: Mask,
}

/// Steps whose marks lie within eight bytes, so that one test can show that none of them is new.
#[derive(Clone)]
pub(super) struct Span {
    /// As [`Step::to_mark`], for the first of the bytes.
    to_marks: usize,
    /// The bits of the steps, in those bytes read as a little-endian word.
    bits: u64,
    pub(super) steps: Vec<Step>,
}

impl Span {
    /// Groups `steps`, unless that would not halve their number or some have ranks for marks.
    pub(super) fn group(steps: &[Step]) -> Option<Box<[Self]>> {
        let mut sorted = steps.to_vec();
        sorted.sort_by_key(|step| step.to_mark as isize);
        let mut spans: Vec<Self> = Vec::new();
        for step in sorted {
            let bit = u64::from(step.mask.as_bit()?);
            match spans.last_mut().filter(|span| step.to_mark.wrapping_sub(span.to_marks) < 8) {
                Some(span) => {
                    span.bits |= bit << (8 * step.to_mark.wrapping_sub(span.to_marks));
                    span.steps.push(step);
                }
                None => spans.push(Self { to_marks: step.to_mark, bits: bit, steps: vec![step] }),
            }
        }
        (2 * spans.len() < steps.len()).then(|| spans.into())
    }

    #[inline(always)]
    pub(super) fn is_all_marked(&self, cell: u32, marks: &[u8]) -> bool {
        let bytes = marks[self.to_marks.wrapping_add(cell as usize)..].first_chunk();
        bytes.is_some_and(|&bytes| u64::from_le_bytes(bytes) & self.bits == self.bits)
    }
}

/// An expansion, compiled. Its steps are either all in `steps` or all in `spans`.
#[derive(Clone)]
pub(super) struct Plan {
    pub(super) steps: Box<[Step]>,
    pub(super) spans: Box<[Span]>,
    pub(super) next_stage: Option<(u32, NodeId)>,
}
