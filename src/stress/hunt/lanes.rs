//! Which input comes next. Each class of size is a lane with a stream of its own and a share of the
//! time, so that large inputs cannot crowd out the small ones on which most faults show.

use std::time::{Duration, Instant};

use super::referee::{Answered, Referee, Unfit};
use crate::random::Random;
use crate::stress::case::Size;
use crate::stress::paint::Style;
use crate::stress::problem::Problem;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Lane {
    Tiny,
    Small,
    Medium,
    Large,
    /// As many cases as can be, all of the largest size.
    Full,
}

/// The lanes in the order of their numbers, each with its share of the time.
const SHARES: [(Lane, u32); 5] =
    [(Lane::Tiny, 7), (Lane::Small, 6), (Lane::Medium, 3), (Lane::Large, 3), (Lane::Full, 1)];
/// The first runs, which no clock decides.
const OPENING: [Lane; 8] = [
    Lane::Tiny,
    Lane::Tiny,
    Lane::Tiny,
    Lane::Small,
    Lane::Small,
    Lane::Medium,
    Lane::Large,
    Lane::Large,
];

pub(super) const TINY_CELLS: u32 = 16;

pub(super) struct Lanes<'a> {
    referee: &'a Referee<'a>,
    seed: u64,
    largest: Size,
    most_cases: u32,
    /// The inputs made and the time taken, by lane.
    turns: [u64; 5],
    spent: [Duration; 5],
    current: Option<(Lane, Instant)>,
}

/// A size of at most 16 cells, as far as the limits allow.
pub(super) fn tiny(problem: &Problem, random: &mut Random) -> Size {
    let short =
        random.one_of([1, 2, 2, 3, 3, 3, 4, 4]).max(problem.height.min.min(problem.width.min));
    let long =
        random.between(short, TINY_CELLS / short).max(random.between(short, TINY_CELLS / short));
    problem.fit(if random.percent(50) { (short, long) } else { (long, short) })
}

impl<'a> Lanes<'a> {
    const MAX_DRAWS: u32 = 48;
    /// The states that keygrid may search in vain for one input before it makes do with fewer cases.
    const MAX_WASTE: u64 = 1_000_000;

    pub(super) fn new(referee: &'a Referee, seed: u64, largest: Size, most_cases: u32) -> Self {
        let mut spent = [Duration::ZERO; 5];
        // One full input can take a slow program seconds, so the others get the first two fifths of the time.
        spent[Lane::Full as usize] = referee.hunt.duration / 50;
        Self { referee, seed, largest, most_cases, turns: [0; 5], spent, current: None }
    }

    pub(super) fn is_opening(&self) -> bool {
        self.turns.iter().sum::<u64>() < OPENING.len() as u64
    }

    /// The cases of the next run, or none if too few could be made. The time since the last call goes to that one's lane.
    pub(super) fn next_input(&mut self, skipped: &mut u64) -> Vec<Answered> {
        if let Some((lane, began)) = self.current {
            self.spent[lane as usize] += began.elapsed();
        }
        let neediest =
            SHARES.into_iter().min_by_key(|&(lane, share)| self.spent[lane as usize] / share);
        let opening = OPENING.get(self.turns.iter().sum::<u64>() as usize).copied();
        let lane = opening.or(neediest.map(|(lane, _)| lane)).unwrap_or(Lane::Tiny);
        self.current = Some((lane, Instant::now()));
        let turn = self.turns[lane as usize];
        self.turns[lane as usize] += 1;

        let mut random = Random::new(self.seed, turn << 8 | lane as u64);
        let fewest = self.referee.problem.cases.min as usize;
        let (mut cases, mut waste) = (Vec::new(), 0);
        for _ in 0..self.count(lane, turn, &mut random) {
            if self.referee.is_cancelled() || (waste > Self::MAX_WASTE && cases.len() >= fewest) {
                break;
            }
            cases.extend(self.case(lane, turn, &mut random, skipped, &mut waste));
        }
        if cases.len() < fewest { Vec::new() } else { cases }
    }

    fn count(&self, lane: Lane, turn: u64, random: &mut Random) -> u32 {
        let problem = self.referee.problem;
        let largest = self.largest.0 * self.largest.1;
        let count = match lane {
            Lane::Tiny | Lane::Large if turn == 0 => 1,
            Lane::Tiny | Lane::Small if turn > 3 && random.percent(5) => random.between(1, 3),
            Lane::Tiny | Lane::Small | Lane::Medium => 10_000,
            Lane::Large => 50_000 / largest,
            // With no count in the rule file, a judge's time limit says nothing about a great many cases.
            Lane::Full if problem.cases.max.is_none() && self.referee.hunt.cases.is_none() => {
                100_000 / largest
            }
            Lane::Full => 4_000_000 / largest,
        };
        problem.cases.clamp(count.min(self.most_cases))
    }

    fn shape(&self, lane: Lane, turn: u64, draw: u32, random: &mut Random) -> (Size, Style) {
        let (problem, (tallest, widest)) = (self.referee.problem, self.largest);
        let mut within =
            |low: u32, high: u32| (random.between(low, high), random.between(low, high));
        let size = match lane {
            // The very smallest grid, which grows only if the promises need more room.
            Lane::Tiny if turn == 0 => (1 + draw / 12, 1 + draw / 4),
            Lane::Tiny => tiny(problem, random),
            Lane::Small if turn % 8 == 7 => within(1, 3),
            Lane::Small => within(3, 8),
            Lane::Medium => within(6, 24),
            Lane::Large if turn >= 2 => {
                let any = (random.between(1, tallest), random.between(1, widest));
                random.one_of([
                    self.largest,
                    self.largest,
                    self.largest,
                    (tallest, 1),
                    (1, widest),
                    any,
                    any,
                ])
            }
            Lane::Large | Lane::Full => self.largest,
        };
        let is_worst = match lane {
            Lane::Large if turn < 2 => turn == 1,
            Lane::Large | Lane::Full => random.percent(40),
            _ => random.percent(4),
        };
        (
            problem.fit((size.0.min(tallest), size.1.min(widest))),
            if is_worst { Style::Worst } else { Style::any(random) },
        )
    }

    fn case(
        &self,
        lane: Lane,
        turn: u64,
        random: &mut Random,
        skipped: &mut u64,
        waste: &mut u64,
    ) -> Option<Answered> {
        let mut lost = 0;
        for draw in 0..Self::MAX_DRAWS {
            let (size, style) = self.shape(lane, turn, draw, random);
            let Some(case) = self.referee.problem.draw(random, size, style, lost + draw / 8) else {
                continue;
            };
            let allowed = case.states_allowed();
            match self.referee.answer(case) {
                Ok(answered) => return Some(answered),
                Err(_) if self.referee.is_cancelled() => break,
                Err(Unfit::Invalid) => {}
                Err(Unfit::OutOfBudget) => {
                    (lost, *skipped, *waste) = (lost + 2, *skipped + 1, *waste + allowed)
                }
            }
            if lost > 6 {
                break;
            }
        }
        None
    }
}
