//! What each key does.

use std::ops::ControlFlow;

use ratatui::crossterm::event::{KeyCode, KeyEvent, KeyModifiers};

use super::game::Game;
use crate::model::{Action, Direction, Move};
use crate::rule::{Probe, Properties};

/// The movement's own actions that an arrow stands for, if it has no step that way.
const STEERING: [(Direction, &str); 4] = [
    (Direction::UP, "forward"),
    (Direction::DOWN, "backward"),
    (Direction::LEFT, "left"),
    (Direction::RIGHT, "right"),
];

pub(super) fn press(game: &mut Game, key: KeyEvent) -> ControlFlow<()> {
    let code = if let KeyCode::Char(c) = key.code {
        KeyCode::Char(c.to_ascii_lowercase())
    } else {
        key.code
    };
    let way = match code {
        KeyCode::Char('c' | 'd') if key.modifiers.contains(KeyModifiers::CONTROL) => {
            return ControlFlow::Break(());
        }
        KeyCode::Up | KeyCode::Char('w') => Some(Direction::UP),
        KeyCode::Down | KeyCode::Char('s') => Some(Direction::DOWN),
        KeyCode::Left | KeyCode::Char('a') => Some(Direction::LEFT),
        KeyCode::Right | KeyCode::Char('d') => Some(Direction::RIGHT),
        _ => None,
    };
    let (mut menu, hint) = (std::mem::take(&mut game.menu), game.hint());
    game.refusal = None;
    // Hints go on for as long as they are followed.
    game.wants_hint = code == KeyCode::Char('h') || code == KeyCode::Enter && game.wants_hint;
    match (code, way) {
        (_, Some(way)) if !menu.is_empty() => {
            if way.rows() + way.columns() > 0 {
                menu.rotate_left(1)
            } else {
                menu.rotate_right(1)
            }
            game.menu = menu;
        }
        (_, Some(way)) => steer(game, way),
        (KeyCode::Enter, _) => {
            menu.first().copied().or(hint).into_iter().for_each(|next| game.make(next))
        }
        (KeyCode::Esc | KeyCode::Char('m'), _) if !menu.is_empty() => {}
        (KeyCode::Esc | KeyCode::Char('q'), _) => return ControlFlow::Break(()),
        (KeyCode::Char('m'), _) => open_menu(game),
        (KeyCode::Char('u' | 'z') | KeyCode::Backspace, _) => {
            game.rewind(game.moves_made().saturating_sub(1))
        }
        (KeyCode::Char('r'), _) => game.rewind(0),
        (KeyCode::Tab, _) => game.walker = (game.walker + 1) % game.walk().state().walkers.len(),
        (KeyCode::Char(digit @ '1'..='9'), _) => {
            match numbered(game).get(digit as usize - '1' as usize) {
                Some(&Action::Go(way)) => game.go(way),
                Some(&action) => game.make(Move::new(game.walker, action)),
                None => {}
            }
        }
        _ => {}
    }
    ControlFlow::Continue(())
}

/// The keys that do something on this level, each with what it does.
pub(super) fn help(game: &Game) -> Vec<(String, String)> {
    let (level, numbered) = (game.looks.level, numbered(game));
    let may_jump = level.board.tiles_on_grid().any(|tile| {
        !level.legend().tile(tile).properties.contains(Properties::UNDIRECTED)
            && Probe::new(&level.board, game.walk().state().inventory().clone())
                .jump(tile)
                .gets_through()
    });
    let keys = [
        ("arrows", "move", true),
        ("tab", "walker", game.walk().state().walkers.len() > 1),
        ("m", "more moves", may_jump || level.topology().has_outside() || numbered.len() > 9),
        ("h", "hint", true),
        ("u", "undo", true),
        ("r", "restart", true),
        ("q", "quit", true),
    ];
    let name = |action| match action {
        Action::Go(way) => way.in_words(),
        other => other.to_string().replace(['{', '}'], ""),
    };
    let digits =
        numbered.into_iter().zip(1..=9).map(|(action, digit)| (digit.to_string(), name(action)));
    keys.into_iter()
        .filter(|key| key.2)
        .map(|(key, does, _)| (key.into(), does.into()))
        .chain(digits)
        .collect()
}

fn steer(game: &mut Game, way: Direction) {
    match STEERING.into_iter().find(|&(arrow, name)| arrow == way && is_steered(game, arrow, name))
    {
        Some((_, name)) => game.make(Move::new(game.walker, Action::Own(name))),
        None => game.go(way),
    }
}

fn is_steered(game: &Game, arrow: Direction, name: &str) -> bool {
    let movement = game.looks.level.movement();
    !movement.directions().contains(&arrow) && movement.actions().contains(&name)
}

/// The steps and actions that no arrow makes.
fn numbered(game: &Game) -> Vec<Action> {
    let movement = game.looks.level.movement();
    let has_arrow = |name: &str| {
        STEERING.iter().any(|&(arrow, own)| own == name && is_steered(game, arrow, own))
    };
    let actions =
        movement.actions().iter().filter(|name| !has_arrow(name)).map(|&name| Action::Own(name));
    let steps = movement.directions().iter().filter(|way| !Direction::ORTHOGONAL.contains(way));
    actions.chain(steps.map(|&way| Action::Go(way))).collect()
}

fn open_menu(game: &mut Game) {
    let has_arrow =
        |action| matches!(action, Action::Go(way) if Direction::ORTHOGONAL.contains(&way));
    game.menu = game
        .walk()
        .moves()
        .into_iter()
        .filter(|next| next.walker == game.walker && !has_arrow(next.action))
        .collect();
    game.refusal = game.menu.is_empty().then(|| "there is no other move from here".into());
}
