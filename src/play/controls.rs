//! What each key does.

use std::ops::ControlFlow;

use ratatui::crossterm::event::{KeyCode, KeyEvent, KeyModifiers};

use super::game::Game;
use crate::model::{Action, Direction, Move};
use crate::rule::{Probe, Properties};
use crate::ruleset::Level;

/// The movement's own actions that an arrow stands for, if it has no step that way.
const ARROW_ACTIONS: [(Direction, &str); 4] = [
    (Direction::UP, "forward"),
    (Direction::DOWN, "backward"),
    (Direction::LEFT, "left"),
    (Direction::RIGHT, "right"),
];

pub(super) fn press(game: &mut Game, key: KeyEvent) -> ControlFlow<()> {
    let code = match key.code {
        KeyCode::Char(c) => KeyCode::Char(c.to_ascii_lowercase()),
        other => other,
    };
    if key.modifiers.contains(KeyModifiers::CONTROL) && matches!(code, KeyCode::Char('c' | 'd')) {
        return ControlFlow::Break(());
    }
    let level = game.looks.level;
    let hint = game.hint();
    let shown_floor = game.shown_floor();
    // Most keys close the menu, and bring the walker back into view.
    let mut menu = std::mem::take(&mut game.menu);
    game.viewed_floor = None;
    game.refusal = None;
    // Hints go on for as long as they are followed.
    game.wants_hint = code == KeyCode::Char('h') || code == KeyCode::Enter && game.wants_hint;
    if let Some(direction) = arrow(code) {
        let is_shifted = key.modifiers.contains(KeyModifiers::SHIFT);
        if menu.is_empty() {
            act(game, arrow_action(level, direction, is_shifted));
        } else if matches!(direction, Direction::DOWN | Direction::RIGHT) {
            menu.rotate_left(1);
        } else {
            menu.rotate_right(1);
        }
        game.menu = menu;
        return ControlFlow::Continue(());
    }
    match code {
        KeyCode::Enter => {
            if let Some(next) = menu.first().copied().or(hint) {
                game.make(next);
            }
        }
        KeyCode::Esc | KeyCode::Char('m') if !menu.is_empty() => {}
        KeyCode::Esc | KeyCode::Char('q') => return ControlFlow::Break(()),
        KeyCode::Char('m') => open_menu(game),
        KeyCode::Char('u' | 'z') | KeyCode::Backspace => {
            game.rewind(game.moves_made().saturating_sub(1));
        }
        KeyCode::Char('r') => game.rewind(0),
        KeyCode::Tab => game.walker = (game.walker + 1) % game.walk().state().walkers.len(),
        KeyCode::Char(' ' | '.') => act(game, Action::Wait),
        KeyCode::Char('x') => act(game, Action::Stop),
        KeyCode::Char('+' | '=' | '>') => act(game, Action::Go(Direction::NEXT_FLOOR)),
        KeyCode::Char('-' | '<') => act(game, Action::Go(Direction::PREVIOUS_FLOOR)),
        KeyCode::Char(']') => game.viewed_floor = Some((shown_floor + 1).min(level.floors() - 1)),
        KeyCode::Char('[') => game.viewed_floor = Some(shown_floor.saturating_sub(1)),
        KeyCode::Char(digit @ '1'..='9') => {
            if let Some(&action) = numbered(level).get(digit as usize - '1' as usize) {
                act(game, action);
            }
        }
        _ => {}
    }
    ControlFlow::Continue(())
}

/// The keys that do something on this level, each with what it does.
pub(super) fn help(game: &Game) -> Vec<(String, String)> {
    let level = game.looks.level;
    let state = game.walk().state();
    let numbered = numbered(level);
    let mut probe = Probe::new(&level.board, state.inventory().clone());
    let may_jump = level.board.tiles_on_grid().any(|tile| {
        !level.legend().tile(tile).properties.contains(Properties::UNDIRECTED)
            && probe.jump(tile).gets_through()
    });
    let can_turn = options(level).any(|action| matches!(action, Action::Turn(_)));
    let can_climb = options(level).any(|it| matches!(it, Action::Go(way) if way.floors() != 0));
    let keys = [
        ("arrows", "move", true),
        ("shift+arrows", "turn", can_turn),
        ("space", "wait", is_option(level, Action::Wait)),
        ("+/-", "change floor", can_climb),
        ("[/]", "see floors", level.floors() > 1),
        ("x", "stop", !level.goal.stops),
        ("tab", "walker", state.walkers.len() > 1),
        ("m", "more moves", may_jump || level.topology().has_outside() || numbered.len() > 9),
        ("h", "hint", true),
        ("u", "undo", true),
        ("r", "restart", true),
        ("q", "quit", true),
    ];
    let mut help = Vec::new();
    for (key, does, is_offered) in keys {
        if is_offered {
            help.push((key.into(), does.into()));
        }
    }
    for (digit, action) in (1..=9).zip(numbered) {
        let does = match action {
            Action::Go(direction) => direction.in_words(),
            Action::Named(name, direction) => format!("{name} {}", direction.in_words()),
            Action::Own(name) => name.into(),
            other => other.to_string(),
        };
        help.push((digit.to_string(), does));
    }
    help
}

fn arrow(code: KeyCode) -> Option<Direction> {
    match code {
        KeyCode::Up | KeyCode::Char('w') => Some(Direction::UP),
        KeyCode::Down | KeyCode::Char('s') => Some(Direction::DOWN),
        KeyCode::Left | KeyCode::Char('a') => Some(Direction::LEFT),
        KeyCode::Right | KeyCode::Char('d') => Some(Direction::RIGHT),
        _ => None,
    }
}

fn act(game: &mut Game, action: Action) {
    match action {
        Action::Go(direction) => game.go(direction),
        other => game.make(Move::new(game.walker, other)),
    }
}

/// What a walker may try on any cell.
fn options(level: &Level) -> impl Iterator<Item = Action> {
    let own = level.movement().actions().iter().map(|&name| Action::Own(name));
    own.chain(level.board.moves().iter().map(|option| option.action))
}

fn is_option(level: &Level, action: Action) -> bool {
    options(level).any(|option| option == action)
}

/// What the arrow for `direction` does.
fn arrow_action(level: &Level, direction: Direction, is_shifted: bool) -> Action {
    let turn = is_shifted.then_some(Action::Turn(direction));
    let own = ARROW_ACTIONS.iter().find(|(arrow, _)| *arrow == direction);
    let wanted = [turn, Some(Action::Go(direction)), own.map(|&(_, name)| Action::Own(name))];
    let offered = wanted.into_iter().flatten().find(|&action| is_option(level, action));
    offered.unwrap_or(Action::Go(direction))
}

/// The actions that have no key of their own.
fn numbered(level: &Level) -> Vec<Action> {
    let on_arrows = Direction::ORTHOGONAL.map(|direction| arrow_action(level, direction, false));
    let has_key = |action: &Action| match action {
        Action::Wait | Action::Turn(_) => true,
        Action::Go(direction) if direction.floors() != 0 => true,
        other => on_arrows.contains(other),
    };
    options(level).filter(|action| !has_key(action)).collect()
}

fn open_menu(game: &mut Game) {
    let is_plain_step =
        |action| matches!(action, Action::Go(way) if Direction::ORTHOGONAL.contains(&way));
    game.menu = game.walk().moves();
    game.menu.retain(|next| next.walker == game.walker && !is_plain_step(next.action));
    if game.menu.is_empty() {
        game.refusal = Some("there is no other move from here".into());
    }
}
