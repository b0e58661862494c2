//! What the game tells the player.

use super::game::Game;
use super::outlook::Outlook;
use crate::model::Fate;
use crate::ruleset::WinPlace;
use crate::view::{capitalized, move_in_words};
use crate::words::counted;

/// Whether a message is good news.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Tone {
    Plain,
    Good,
    Bad,
}

/// How the game stands.
pub(super) fn status(game: &Game) -> (Tone, String) {
    if let Some(news) = bad_news(game) {
        return (Tone::Bad, news);
    }
    let goal = &game.looks.level.goal;
    let state = game.walk().state();
    if state.fate() == Fate::Won {
        return (Tone::Good, format!("You won in {}.", counted(game.moves_made(), "move")));
    }
    if let Some(item) = goal.most
        && goal.place == WinPlace::NoWin
        && game.most == Some(state.inventory().count(item).into())
    {
        return (Tone::Good, "You hold all that can be had.".into());
    }
    let words = match game.outlook() {
        Some(Outlook::Unknown(cause)) => format!("Unknown whether it can still be won: {cause}."),
        _ if goal.place == WinPlace::NoWin && goal.most.is_none() => {
            "These rules have no win.".into()
        }
        _ if game.is_searching() => "Searching...".into(),
        _ if goal.most.is_some() && game.most.is_none() => {
            "Unknown whether the most can still be had.".into()
        }
        _ => "It can still be won.".into(),
    };
    (Tone::Plain, words)
}

fn bad_news(game: &Game) -> Option<String> {
    let news = match game.outlook() {
        _ if game.walk().state().fate() == Fate::Dead => "You died.".into(),
        Some(Outlook::Lost) => match game.outlook_at_start() {
            Some(Outlook::Lost) => return Some("This level cannot be won.".into()),
            Some(Outlook::Open { .. }) => "The level can no longer be won.".into(),
            // The player moved before it was known whether the level ever could be won.
            _ => "The level cannot be won from here.".into(),
        },
        Some(Outlook::Open { answer, .. }) => {
            let (now, most) = answer.zip(game.most).filter(|(now, most)| now < most)?;
            format!("Only {now} of {most} can still be had.")
        }
        _ => return None,
    };
    Some(format!("{news} Undo with u, or restart with r."))
}

/// The answer to the last key, if it needs one.
pub(super) fn reply(game: &Game) -> Option<String> {
    let level = game.looks.level;
    if let Some(&chosen) = game.menu.first() {
        let chosen = capitalized(&move_in_words(level, chosen));
        let choices = counted(game.menu.len(), "choice");
        return Some(format!("{chosen}? Enter does it; arrows go through {choices}."));
    }
    if let Some(reason) = &game.refusal {
        return Some(format!("{}.", capitalized(reason)));
    }
    if !game.wants_hint {
        return None;
    }
    Some(match (game.outlook(), game.hint()) {
        (None, _) => "Hint: still searching.".into(),
        (Some(outlook), Some(next)) => {
            let to_go = counted(outlook.rest().len(), "move");
            format!("Hint: {} ({to_go} to go). Enter does it.", move_in_words(level, next))
        }
        (Some(Outlook::Unknown(_)), None) => "No hint: the search gave up.".into(),
        (Some(_), None) => "No hint: no move helps now.".into(),
    })
}
