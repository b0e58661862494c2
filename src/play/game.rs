//! A game with its history, apart from any screen or keyboard.

use super::outlook::{BackgroundSearch, Outlook};
use crate::budget::Budget;
use crate::graph::Walk;
use crate::model::{Action, Direction, Move, Position};
use crate::ruleset::Level;
use crate::view::{Looks, Square};

/// One moment, to which undo can return.
#[derive(Clone)]
struct Snapshot<'a> {
    walk: Walk<'a>,
    /// Where a walker who is outside is shown. Going round the outside is no move.
    outside: Square,
    outlook: Option<Outlook>,
}

pub(super) struct Game<'a> {
    pub(super) looks: Looks<'a>,
    budget: Budget,
    past: Vec<Snapshot<'a>>,
    now: Snapshot<'a>,
    /// The search for the outlook of `now`.
    search: Option<BackgroundSearch>,
    /// The search for `most`, which goes on while the player moves.
    search_from_start: Option<BackgroundSearch>,
    /// Where the goal is the most of an item: how much could be had at the start.
    pub(super) most: Option<u64>,
    /// The walker that the keys move.
    pub(super) walker: usize,
    /// Why the last key did nothing.
    pub(super) refusal: Option<String>,
    pub(super) wants_hint: bool,
    /// The moves to choose from, with the chosen one first.
    pub(super) menu: Vec<Move>,
    /// The floor at which the player is looking, if that is not the walker's.
    pub(super) viewed_floor: Option<u32>,
}

impl<'a> Game<'a> {
    pub(super) fn new(level: &'a Level, budget: Budget) -> Self {
        let looks = Looks::new(level);
        let walk = Walk::new(level);
        let mut outside = (0, -1);
        if level.topology().has_outside()
            && let Some(Action::Enter(direction, cell)) = walk.moves().first().map(|by| by.action)
        {
            outside =
                looks.plan.clamp_to_ring(beside(looks.plan.square(cell), direction.reversed()));
        }
        let search = || BackgroundSearch::start(level.clone(), &budget);
        Self {
            looks,
            past: Vec::new(),
            now: Snapshot { walk, outside, outlook: None },
            search: Some(search()),
            search_from_start: level.goal.most.map(|_| search()),
            budget,
            most: None,
            walker: 0,
            refusal: None,
            wants_hint: false,
            menu: Vec::new(),
            viewed_floor: None,
        }
    }

    pub(super) fn walk(&self) -> &Walk<'a> {
        &self.now.walk
    }

    pub(super) fn outlook(&self) -> Option<&Outlook> {
        self.now.outlook.as_ref()
    }

    pub(super) fn outlook_at_start(&self) -> Option<&Outlook> {
        self.past.first().unwrap_or(&self.now).outlook.as_ref()
    }

    pub(super) fn moves_made(&self) -> usize {
        self.past.len()
    }

    pub(super) fn square_of(&self, walker: usize) -> Square {
        match self.walk().state().walkers[walker] {
            Position::OUTSIDE => self.now.outside,
            cell => self.looks.plan.square(cell),
        }
    }

    /// The square that a hint or the menu aims at.
    pub(super) fn aim(&self) -> Option<Square> {
        self.target(self.menu.first().copied().or(self.hint())?)
    }

    /// The floor to draw.
    pub(super) fn shown_floor(&self) -> u32 {
        let plan = &self.looks.plan;
        // A hint to take the stairs leaves the walker in view.
        let chosen = self.aim().filter(|_| !self.menu.is_empty());
        let cell = chosen.and_then(|aim| plan.cell(aim)).or(plan.cell(self.square_of(self.walker)));
        self.viewed_floor.unwrap_or(cell.map_or(0, |cell| plan.floor_of(cell)))
    }

    pub(super) fn is_searching(&self) -> bool {
        self.search.is_some() || self.search_from_start.is_some()
    }

    /// Takes in what the searches have found, and says whether there was anything.
    pub(super) fn poll_searches(&mut self) -> bool {
        let mut has_news = false;
        if let Some(outlook) = self.search_from_start.as_ref().and_then(BackgroundSearch::result) {
            if let Outlook::Open { answer, .. } = outlook {
                self.most = answer;
            }
            self.search_from_start = None;
            has_news = true;
        }
        if let Some(outlook) = self.search.as_ref().and_then(BackgroundSearch::result) {
            self.now.outlook = Some(outlook);
            self.search = None;
            has_news = true;
        }
        has_news
    }

    pub(super) fn make(&mut self, next: Move) {
        let mut after = self.now.clone();
        let trail = match after.walk.step(next) {
            Ok(trail) => trail,
            Err(refusal) => {
                self.refusal = Some(refusal.reason);
                return;
            }
        };
        if let Action::Go(direction) | Action::Named(_, direction) | Action::Enter(direction, _) =
            next.action
            && after.walk.state().walkers[next.walker] == Position::OUTSIDE
        {
            let plan = &self.looks.plan;
            let last = trail.last().map_or(self.square_of(next.walker), |&cell| plan.square(cell));
            after.outside = plan.clamp_to_ring(beside(last, direction));
        }
        after.outlook = after.outlook.and_then(|outlook| outlook.after(next));
        self.past.push(std::mem::replace(&mut self.now, after));
        self.walker = next.walker;
        self.search_if_needed();
    }

    /// Walks, enters the map, or goes round its outside.
    pub(super) fn go(&mut self, direction: Direction) {
        if self.walk().state().walkers[self.walker] != Position::OUTSIDE {
            self.make(Move::new(self.walker, Action::Go(direction)));
            return;
        }
        if direction.floors() != 0 {
            self.refusal = Some("the walker is outside".into());
            return;
        }
        let to = self.looks.plan.clamp_to_ring(beside(self.now.outside, direction));
        match self.looks.plan.cell(to) {
            Some(cell) => self.make(Move::new(self.walker, Action::Enter(direction, cell))),
            None => self.now.outside = to,
        }
    }

    /// Goes back to after the first `moves`.
    pub(super) fn rewind(&mut self, moves: usize) {
        if let Some(snapshot) = self.past.drain(moves..).next() {
            self.now = snapshot;
        }
        self.search_if_needed();
    }

    fn search_if_needed(&mut self) {
        self.search = match self.now.outlook {
            Some(_) => None,
            None => Some(BackgroundSearch::start(self.walk().remainder(), &self.budget)),
        };
    }

    /// The next move of a best route, once it is asked for and known.
    pub(super) fn hint(&self) -> Option<Move> {
        self.outlook().filter(|_| self.wants_hint)?.rest().first().copied()
    }

    /// The square that `next` aims at.
    fn target(&self, next: Move) -> Option<Square> {
        match next.action {
            Action::Go(direction) | Action::Named(_, direction) | Action::Turn(direction) => {
                let from = self.looks.plan.cell(self.square_of(next.walker))?;
                match self.looks.level.topology().neighbor(from, direction) {
                    Some(cell) => Some(self.looks.plan.square(cell)),
                    None => Some(beside(self.looks.plan.square(from), direction)),
                }
            }
            Action::Enter(_, cell) | Action::Jump(cell) => Some(self.looks.plan.square(cell)),
            Action::Own(_) | Action::Wait | Action::Stop => None,
        }
    }
}

fn beside((x, y): Square, direction: Direction) -> Square {
    (x + direction.columns(), y + direction.rows())
}
