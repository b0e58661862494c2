//! The phrases that several outputs share.

use crate::model::{Action, Move};
use crate::ruleset::Level;
use crate::words::printable;

/// The goal as a heading: "Reach an exit".
pub(crate) fn goal_heading(level: &Level) -> String {
    capitalized(&printable(&level.goal_in_words()))
}

/// "go left", or "walker 2: go left" where there are several walkers.
pub(crate) fn move_in_words(level: &Level, by: Move) -> String {
    let words = match by.action {
        Action::Go(direction) => format!("go {}", direction.in_words()),
        Action::Enter(_, cell) => format!("enter at {}", level.describe_position(cell)),
        Action::Jump(cell) => format!("jump to {}", level.describe_position(cell)),
        Action::Named(name, direction) => format!("{name} {}", direction.in_words()),
        Action::Turn(direction) => format!("face {}", direction.in_words()),
        Action::Wait => "wait".into(),
        Action::Stop => "stop".into(),
        Action::Own(name) => name.into(),
    };
    if level.start().walkers().len() > 1 {
        format!("walker {}: {}", by.walker + 1, printable(&words))
    } else {
        printable(&words).into()
    }
}

/// `text` without the backticks round its names. A name may itself be a backtick.
pub(super) fn unquoted(text: &str) -> String {
    let mut plain = String::new();
    let mut chars = text.chars();
    while let Some(c) = chars.next() {
        if c == '`' {
            plain.extend(chars.next());
            plain.extend(chars.by_ref().take_while(|&c| c != '`'));
        } else {
            plain.push(c);
        }
    }
    plain
}

pub(crate) fn capitalized(text: &str) -> String {
    let mut chars = text.chars();
    chars.next().into_iter().flat_map(char::to_uppercase).chain(chars).collect()
}
