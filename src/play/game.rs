//! A game with its history, apart from any screen or keyboard.

use super::oracle::{Outlook, Question};
use crate::budget::Budget;
use crate::graph::Walk;
use crate::model::{Action, Direction, Fate, Move, Position};
use crate::ruleset::{Level, WinPlace};
use crate::view::{Looks, Spot, capitalized, spot};
use crate::words::counted;

/// One moment, to which undo can return.
#[derive(Clone)]
struct Moment<'a> {
    walk: Walk<'a>,
    /// Where a walker who is outside is shown. Going round the outside is no move.
    porch: Spot,
    outlook: Option<Outlook>,
}

/// How urgent a message is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Tone {
    Plain,
    Good,
    Bad,
}

pub(super) struct Game<'a> {
    pub(super) looks: Looks<'a>,
    budget: Budget,
    past: Vec<Moment<'a>>,
    now: Moment<'a>,
    question: Option<Question>,
    /// The search from the start, which moving on does not call off if the goal is the most of
    /// something: later moments are measured against it.
    benchmark: Option<Question>,
    most: Option<u64>,
    /// The walker that the keys move.
    pub(super) walker: usize,
    pub(super) refusal: Option<String>,
    pub(super) wants_hint: bool,
    /// The moves to choose from, with the chosen one first.
    pub(super) menu: Vec<Move>,
}

impl<'a> Game<'a> {
    pub(super) fn new(level: &'a Level, budget: Budget) -> Self {
        let walk = Walk::new(level);
        let entrance = level
            .topology()
            .has_outside()
            .then(|| walk.moves().into_iter().find_map(|next| porch(level, next.action)));
        Self {
            looks: Looks::new(level),
            past: Vec::new(),
            now: Moment { walk, porch: entrance.flatten().unwrap_or((0, -1)), outlook: None },
            question: Some(Question::ask(level.clone(), &budget)),
            benchmark: level.goal.most.map(|_| Question::ask(level.clone(), &budget)),
            budget,
            most: None,
            walker: 0,
            refusal: None,
            wants_hint: false,
            menu: Vec::new(),
        }
    }

    pub(super) fn walk(&self) -> &Walk<'a> {
        &self.now.walk
    }

    pub(super) fn moves_made(&self) -> usize {
        self.past.len()
    }

    pub(super) fn spot_of(&self, walker: usize) -> Spot {
        self.walk().state().walkers().nth(walker).flatten().map_or(self.now.porch, spot)
    }

    pub(super) fn is_thinking(&self) -> bool {
        self.question.is_some() || self.benchmark.is_some()
    }

    /// Takes in what the searches found, and says whether there was anything.
    pub(super) fn listen(&mut self) -> bool {
        let take = |question: &mut Option<Question>| {
            question.as_ref()?.answer().inspect(|_| *question = None)
        };
        let (start, now) = (take(&mut self.benchmark), take(&mut self.question));
        let heard = start.is_some() || now.is_some();
        if let Some(Outlook::Open { answer, .. }) = start {
            self.most = answer;
        }
        self.now.outlook = now.or(self.now.outlook.take());
        heard
    }

    pub(super) fn make(&mut self, next: Move) {
        let mut after = self.now.clone();
        let trail = match after.walk.step(next) {
            Ok(trail) => trail,
            Err(refusal) => return self.refusal = Some(refusal.reason),
        };
        if let Action::Go(way) | Action::Enter(way, _) = next.action {
            let (x, y) = trail.last().map_or(self.spot_of(next.walker), |&at| spot(at));
            after.porch = on_ring(self.looks.level, (x + way.columns(), y + way.rows()))
                .unwrap_or(after.porch);
        }
        after.outlook = after.outlook.and_then(|outlook| outlook.after(next));
        self.past.push(std::mem::replace(&mut self.now, after));
        self.walker = next.walker;
        self.consult();
    }

    /// Walks, enters the map, or goes round its outside.
    pub(super) fn go(&mut self, way: Direction) {
        if self.walk().state().walkers[self.walker] != Position::OUTSIDE {
            return self.make(Move::new(self.walker, Action::Go(way)));
        }
        let (x, y) = (self.now.porch.0 + way.columns(), self.now.porch.1 + way.rows());
        match Position::new(y as u32, x as u32) {
            cell if self.looks.level.grid().contains(cell) => {
                self.make(Move::new(self.walker, Action::Enter(way, cell)))
            }
            _ => self.now.porch = on_ring(self.looks.level, (x, y)).unwrap_or(self.now.porch),
        }
    }

    /// Goes back to after the first `moves`.
    pub(super) fn rewind(&mut self, moves: usize) {
        if let Some(moment) = self.past.drain(moves..).next() {
            self.now = moment;
        }
        self.consult();
    }

    fn consult(&mut self) {
        self.question = self
            .now
            .outlook
            .is_none()
            .then(|| Question::ask(self.walk().remainder(), &self.budget));
    }

    /// The next move of a best route, once it is asked for and known.
    pub(super) fn hint(&self) -> Option<Move> {
        self.now.outlook.as_ref().filter(|_| self.wants_hint)?.rest().first().copied()
    }

    /// The cell that `next` aims at.
    pub(super) fn target(&self, next: Move) -> Option<Spot> {
        let (x, y) = self.spot_of(next.walker);
        match next.action {
            Action::Go(way) => Some((x + way.columns(), y + way.rows())),
            Action::Enter(_, cell) | Action::Jump(cell) => Some(spot(cell)),
            _ => None,
        }
    }

    pub(super) fn in_words(&self, next: Move) -> String {
        let words = match next.action {
            Action::Go(way) => format!("go {}", way.in_words()),
            Action::Enter(_, cell) => {
                format!("enter at {}", self.looks.level.describe_position(cell))
            }
            Action::Jump(cell) => format!("jump to {}", self.looks.level.describe_position(cell)),
            Action::Own(name) => name.into(),
            other => other.to_string(),
        };
        if self.walk().state().walkers.len() > 1 {
            format!("walker {}: {words}", next.walker + 1)
        } else {
            words
        }
    }

    /// How the game stands.
    pub(super) fn standing(&self) -> (Tone, String) {
        const WAY_BACK: &str = "Undo with u, or restart with r.";
        let (level, moves) = (self.looks.level, counted(self.moves_made(), "move"));
        let shortfall =
            |answer: &Option<u64>| answer.zip(self.most).filter(|(now, most)| now < most);
        match (self.walk().state().fate(), &self.now.outlook) {
            (Fate::Dead, _) => (Tone::Bad, format!("You died. {WAY_BACK}")),
            (_, Some(Outlook::Lost)) => match self.past.first().unwrap_or(&self.now).outlook {
                Some(Outlook::Lost) => (Tone::Bad, "This level cannot be won.".into()),
                Some(Outlook::Open { .. }) => {
                    (Tone::Bad, format!("The level can no longer be won. {WAY_BACK}"))
                }
                // The player moved before it was known whether the level ever could be won.
                _ => (Tone::Bad, format!("The level cannot be won from here. {WAY_BACK}")),
            },
            (_, Some(Outlook::Open { answer, .. })) if shortfall(answer).is_some() => {
                let (now, most) = shortfall(answer).unwrap_or_default();
                (Tone::Bad, format!("Only {now} of {most} can still be had. {WAY_BACK}"))
            }
            (Fate::Won, _) => (Tone::Good, format!("You won in {moves}.")),
            _ if level.goal.place == WinPlace::NoWin && self.holds_the_most() => {
                (Tone::Good, "You hold all that can be had.".into())
            }
            (_, Some(Outlook::Unknown(cause))) => {
                (Tone::Plain, format!("Unknown whether it can still be won: {cause}."))
            }
            _ if self.is_thinking() => (Tone::Plain, "Searching...".into()),
            _ if level.goal.most.is_some() && self.most.is_none() => {
                (Tone::Plain, "Unknown whether the most can still be had.".into())
            }
            _ => (Tone::Plain, "It can still be won.".into()),
        }
    }

    fn holds_the_most(&self) -> bool {
        let (level, held) = (self.looks.level, self.walk().state().inventory());
        level.goal.most.is_some_and(|item| Some(held.count(item).into()) == self.most)
    }

    /// The answer to the last key, if it needs one.
    pub(super) fn reply(&self) -> Option<String> {
        if let Some(&chosen) = self.menu.first() {
            let count = counted(self.menu.len(), "choice");
            return Some(format!(
                "{}? Enter does it; arrows go through {count}.",
                capitalized(&self.in_words(chosen))
            ));
        }
        match (&self.refusal, self.hint(), &self.now.outlook) {
            (Some(reason), ..) => Some(format!("{}.", capitalized(reason))),
            (_, Some(next), Some(outlook)) => Some(format!(
                "Hint: {} ({} to go). Enter does it.",
                self.in_words(next),
                counted(outlook.rest().len(), "move")
            )),
            _ if !self.wants_hint => None,
            (.., None) => Some("Hint: still searching.".into()),
            (.., Some(Outlook::Unknown(_))) => Some("No hint: the search gave up.".into()),
            _ => Some("No hint: no move helps now.".into()),
        }
    }
}

/// `(x, y)`, if it lies in the ring of cells round the map.
fn on_ring(level: &Level, (x, y): Spot) -> Option<Spot> {
    let (width, height) = (level.grid().width() as i32, level.grid().height() as i32);
    let is_inside = (0..width).contains(&x) && (0..height).contains(&y);
    (!is_inside).then_some((x.clamp(-1, width), y.clamp(-1, height)))
}

fn porch(level: &Level, action: Action) -> Option<Spot> {
    let Action::Enter(way, cell) = action else { return None };
    on_ring(level, (spot(cell).0 - way.columns(), spot(cell).1 - way.rows()))
}
