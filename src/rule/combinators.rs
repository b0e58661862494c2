//! Handlers made of other handlers, behind the fields that every binding accepts.
//!
//! They leave it to [`Step::record`] to combine the answers of their parts.

use std::sync::Arc;

use super::{CellRule, Description, Number, Outcome, Properties, Role, Step, Usage};
use crate::collections::IndexSet;
use crate::model::{Direction, Sides};

/// Several handlers in one cell, asked in order until one stops the walker.
pub(crate) struct Stack(pub(crate) Vec<Arc<dyn CellRule>>);

impl CellRule for Stack {
    fn enter(&self, step: &mut Step) -> Outcome {
        for rule in &self.0 {
            let outcome = rule.enter(step);
            if outcome.stops() {
                return outcome;
            }
            step.record(outcome);
        }
        Outcome::Pass
    }

    fn leave(&self, step: &mut Step) -> Outcome {
        for rule in &self.0 {
            let outcome = rule.leave(step);
            if outcome.stops() {
                return outcome;
            }
            // Any other answer to leaving means that the walker may pass.
            step.record(Outcome::Pass);
        }
        Outcome::Pass
    }

    /// A walker who is offered several jumps takes the cheapest.
    fn jump_cost(&self, step: &Step) -> Option<u32> {
        self.0.iter().filter_map(|rule| rule.jump_cost(step)).min()
    }

    fn act(&self, action: &str, step: &mut Step) -> Outcome {
        let mut outcomes = self.0.iter().map(|rule| rule.act(action, step));
        outcomes.find(|&outcome| outcome != Outcome::Blocked).unwrap_or(Outcome::Blocked)
    }

    fn after_move(&self, step: &mut Step) -> Outcome {
        let kills = self.0.iter().any(|rule| rule.after_move(step) == Outcome::Die);
        if kills { Outcome::Die } else { Outcome::Pass }
    }

    fn properties(&self) -> Properties {
        self.0.iter().fold(Properties::all(), |shared, rule| shared & rule.properties())
    }

    /// The first part that looks like something gives the look; all give their items.
    fn describe(&self) -> Description {
        let parts: Vec<Description> = self.0.iter().map(|rule| rule.describe()).collect();
        let face = parts
            .iter()
            .find(|part| !matches!(part.role, Role::Other | Role::Floor))
            .or(parts.first());
        let mut face = face.cloned().unwrap_or_default();
        if !face.sides.is_empty() {
            face.sides = parts.iter().map(|part| part.sides).collect();
        }
        let needs: IndexSet<_> = parts.iter().flat_map(|part| part.needs.clone()).collect();
        Description {
            gives: parts.iter().flat_map(|part| part.gives.clone()).collect(),
            needs: needs.into_iter().collect(),
            ..face
        }
    }
}

/// A handler that stands on some sides of a cell, and is met by crossing one either way.
pub(crate) struct Sided(pub(crate) Sides, pub(crate) Arc<dyn CellRule>);

impl Sided {
    /// Whether a step that leads `outward` from the middle of the cell crosses one of the sides.
    fn is_crossed(&self, outward: Option<Direction>) -> bool {
        outward.is_some_and(|direction| direction.sides().intersects(self.0))
    }
}

impl CellRule for Sided {
    fn enter(&self, step: &mut Step) -> Outcome {
        let outward = step.direction().map(Direction::reversed);
        if self.is_crossed(outward) { self.1.enter(step) } else { Outcome::Pass }
    }

    /// A walker on the way out both leaves the handler's cell and meets the handler.
    fn leave(&self, step: &mut Step) -> Outcome {
        if !self.is_crossed(step.direction()) {
            return Outcome::Pass;
        }
        let leaving = self.1.leave(step);
        if leaving.stops() {
            return leaving;
        }
        step.record(Outcome::Pass);
        let meeting = self.1.enter(step);
        step.record(meeting);
        meeting
    }

    fn jump_cost(&self, step: &Step) -> Option<u32> {
        self.1.jump_cost(step)
    }

    fn act(&self, action: &str, step: &mut Step) -> Outcome {
        self.1.act(action, step)
    }

    fn after_move(&self, step: &mut Step) -> Outcome {
        self.1.after_move(step)
    }

    fn properties(&self) -> Properties {
        self.1.properties()
            & ((Properties::SIMPLE - Properties::UNDIRECTED) | Properties::NAMED_ITEMS)
    }

    fn describe(&self) -> Description {
        Description { sides: self.0, ..self.1.describe() }
    }
}

/// A handler whose cell has its own cost to enter.
pub(crate) struct Priced(pub(crate) Number, pub(crate) Arc<dyn CellRule>);

impl CellRule for Priced {
    fn enter(&self, step: &mut Step) -> Outcome {
        step.set_cost(step.value(self.0));
        self.1.enter(step)
    }

    fn leave(&self, step: &mut Step) -> Outcome {
        self.1.leave(step)
    }

    fn jump_cost(&self, step: &Step) -> Option<u32> {
        self.1.jump_cost(step)
    }

    fn act(&self, action: &str, step: &mut Step) -> Outcome {
        self.1.act(action, step)
    }

    fn after_move(&self, step: &mut Step) -> Outcome {
        self.1.after_move(step)
    }

    fn properties(&self) -> Properties {
        match self.1.properties() {
            wall if wall.contains(Properties::WALL) => wall,
            properties if self.0.constant().is_some() => {
                properties & (Properties::SIMPLE | Properties::NAMED_ITEMS | Properties::PUSHABLE)
            }
            properties => properties & (self.0.properties(Usage::Cost) | Properties::NAMED_ITEMS),
        }
    }

    fn describe(&self) -> Description {
        self.1.describe()
    }
}

/// A handler that acts only while a condition holds. At other times its cell is like floor.
pub(crate) struct Guarded(pub(crate) Number, pub(crate) Arc<dyn CellRule>);

impl Guarded {
    fn acts(&self, step: &Step) -> bool {
        step.value(self.0) > 0
    }
}

impl CellRule for Guarded {
    fn enter(&self, step: &mut Step) -> Outcome {
        if self.acts(step) { self.1.enter(step) } else { Outcome::Pass }
    }

    fn leave(&self, step: &mut Step) -> Outcome {
        if self.acts(step) { self.1.leave(step) } else { Outcome::Pass }
    }

    fn jump_cost(&self, step: &Step) -> Option<u32> {
        self.acts(step).then(|| self.1.jump_cost(step))?
    }

    fn act(&self, action: &str, step: &mut Step) -> Outcome {
        if self.acts(step) { self.1.act(action, step) } else { Outcome::Blocked }
    }

    fn after_move(&self, step: &mut Step) -> Outcome {
        if self.acts(step) { self.1.after_move(step) } else { Outcome::Pass }
    }

    fn properties(&self) -> Properties {
        let inner = self.1.properties();
        if inner.contains(Properties::WALL) {
            return self.0.properties(Usage::Obstacle) | Properties::NAMED_ITEMS;
        }
        // If what is held picks between the handler and the floor, either may be the better one.
        let allowed = self.0.properties(Usage::Cost) & self.0.properties(Usage::Gain);
        inner & (allowed | Properties::NAMED_ITEMS)
    }

    fn describe(&self) -> Description {
        self.1.describe()
    }
}
