//! The expansion of a node, compiled so that trying a move is one addition and the test of one byte.

use super::marks::{Field, Mask};
use crate::collections::Appender;
use crate::search::layered::table::{Entry, RowId};

/// So many steps are tried with no loop, whose length would be hard to predict.
pub(super) const UNROLLED: usize = 4;

/// A row on a cell, packed as `row << 32 | cell`.
#[derive(Clone, Copy, Default)]
pub(super) struct Attempt(u64);

impl Attempt {
    #[inline(always)]
    pub(super) fn unpack(self) -> (RowId, u32) {
        ((self.0 >> 32) as RowId, self.0 as u32)
    }
}

/// An edge, compiled. Both sums wrap.
#[derive(Clone, Copy)]
pub(super) struct Step {
    /// What to add to a cell's number to get the place of the mark.
    to_mark: usize,
    /// What to add to it to get the [`Attempt`].
    to_attempt: u64,
    mask: Mask,
}

impl Step {
    pub(super) fn new(offset: u32, row: RowId, field: Field) -> Self {
        let offset = offset as i32;
        Self {
            to_mark: field.plane.wrapping_add_signed(offset as isize),
            to_attempt: (u64::from(row) << 32).wrapping_add_signed(offset.into()),
            mask: field.mask,
        }
    }

    #[inline(always)]
    fn attempt<const HAS_RANKS: bool>(
        &self,
        from: u32,
        marks: &mut [u8],
        new: &mut Appender<Attempt>,
    ) {
        let is_new =
            self.mask.mark::<HAS_RANKS>(&mut marks[self.to_mark.wrapping_add(from as usize)]);
        new.push_if(Attempt(self.to_attempt.wrapping_add(from.into())), is_new);
    }
}

/// Steps whose marks lie within eight bytes, so that one test can show that none of them is new.
#[derive(Clone)]
struct Span {
    /// As [`Step::to_mark`], for the first of the bytes.
    to_marks: usize,
    /// The bits of the steps, in those bytes read as a little-endian word.
    bits: u64,
    steps: Vec<Step>,
}

impl Span {
    /// Groups `steps`, unless that would not halve their number or some have ranks for marks.
    fn group(steps: &[Step]) -> Option<Box<[Self]>> {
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
    fn is_all_marked(&self, cell: u32, marks: &[u8]) -> bool {
        let bytes = marks[self.to_marks.wrapping_add(cell as usize)..].first_chunk();
        bytes.is_some_and(|&bytes| u64::from_le_bytes(bytes) & self.bits == self.bits)
    }
}

/// An expansion, compiled. Its steps are either all in `spans`, or in `first` and `rest`.
#[derive(Clone, Default)]
pub(super) struct Plan {
    /// If there are too few, it is filled up with steps that are never new.
    first: Option<[Step; UNROLLED]>,
    rest: Box<[Step]>,
    spans: Box<[Span]>,
    /// The way to the next stage. It needs no mark, since it is taken once for each visit.
    pub(super) delay: Option<Entry>,
}

impl Plan {
    /// The visits of a stage come in runs, so the length of its plan is easy to predict.
    pub(super) fn new(mut steps: Vec<Step>, is_stage: bool, delay: Option<Entry>) -> Self {
        let mut plan = Self { delay, ..Self::default() };
        if steps.len() > UNROLLED
            && let Some(spans) = Span::group(&steps)
        {
            plan.spans = spans;
        } else if let Some(&last) = steps.last().filter(|_| !is_stage || steps.len() >= UNROLLED) {
            steps.resize(steps.len().max(UNROLLED), Step { mask: Mask::NONE, ..last });
            plan.first = steps.first_chunk().copied();
            plan.rest = steps[UNROLLED..].into();
        } else {
            plan.rest = steps.into();
        }
        plan
    }

    /// Marks the attempts from the cell `from`, and appends those that are `new`.
    #[inline(always)]
    pub(super) fn attempt<const HAS_RANKS: bool>(
        &self,
        from: u32,
        marks: &mut [u8],
        new: &mut Appender<Attempt>,
    ) {
        if let Some(first) = &self.first {
            for step in first {
                step.attempt::<HAS_RANKS>(from, marks, new);
            }
        }
        for step in &self.rest {
            step.attempt::<HAS_RANKS>(from, marks, new);
        }
        for span in &self.spans {
            if !span.is_all_marked(from, marks) {
                for step in &span.steps {
                    step.attempt::<HAS_RANKS>(from, marks, new);
                }
            }
        }
    }
}
