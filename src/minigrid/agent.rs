//! How the agent moves, and when it has won.

use crate::{Direction, Goal, Item, Movement, Outcome, Setup, Step};

/// The slot that holds `agent_dir`.
pub(super) const HEADING: &str = "heading";

/// By `agent_dir`.
const COMPASS: [(Direction, &str); 4] = [
    (Direction::RIGHT, "east"),
    (Direction::DOWN, "south"),
    (Direction::LEFT, "west"),
    (Direction::UP, "north"),
];

pub(super) struct Agent {
    heading: Item,
}

impl Agent {
    pub(super) fn new(setup: &mut Setup) -> Self {
        Self { heading: setup.slot(HEADING) }
    }

    fn facing(&self, step: &Step) -> (Direction, &'static str) {
        COMPASS[step.count(self.heading) as usize % 4]
    }

    fn turn(&self, step: &mut Step, quarters_clockwise: u32) -> Outcome {
        step.set(self.heading, (step.count(self.heading) % 4 + quarters_clockwise) % 4);
        Outcome::Pass
    }
}

impl Movement for Agent {
    /// In the order of the numbers that `env.step` takes.
    fn actions(&self) -> &[&'static str] {
        &["left", "right", "forward", "pickup", "drop", "toggle"]
    }

    fn act(&self, action: &str, step: &mut Step) -> Outcome {
        let (ahead, _) = self.facing(step);
        match action {
            "left" => self.turn(step, 3),
            "right" => self.turn(step, 1),
            "forward" => Outcome::Carry(ahead),
            _ => step.neighbor(ahead).map_or(Outcome::Blocked, |cell| step.act_on(cell, action)),
        }
    }

    fn heading(&self, step: &Step) -> Option<Direction> {
        Some(self.facing(step).0)
    }

    fn notes(&self, step: &Step) -> Vec<String> {
        vec![format!("facing {}", self.facing(step).1)]
    }
}

/// Missions differ from level to level, so the cell that completes one answers [`Outcome::Exit`].
pub(super) struct Mission;

impl Goal for Mission {
    fn is_met(&self, step: &Step) -> bool {
        step.at_exit()
    }

    fn describe(&self) -> String {
        "complete the mission".into()
    }
}
