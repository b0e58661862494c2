//! Snapshots of the screen after keys are pressed.

use ratatui::Terminal;
use ratatui::backend::TestBackend;
use ratatui::crossterm::event::{KeyCode, KeyEvent, KeyModifiers};

use super::game::Game;
use super::{controls, messages, screen};
use crate::{Budget, Direction, Level, RuleSet};

fn level(rules: &str, text: &str) -> Level {
    RuleSet::load(rules).unwrap().level(text).unwrap()
}

/// A level of the dungeon's rules with `more` added.
fn extended(more: &str, text: &str) -> Level {
    let file = format!("format = 1\nextends = 'dungeon'\n{more}");
    crate::Registry::builtin().parse(&file).unwrap().level(text).unwrap()
}

fn settle(game: &mut Game) {
    while game.is_searching() {
        game.poll_searches();
        std::thread::yield_now();
    }
}

/// The lines that are not blank, once `keys` are pressed and every search has ended.
fn after(level: &Level, budget: Budget, keys: &str) -> Vec<String> {
    let mut game = Game::new(level, budget);
    settle(&mut game);
    for key in keys.chars() {
        let code = match key {
            '\n' => KeyCode::Enter,
            '\t' => KeyCode::Tab,
            _ => KeyCode::Char(key),
        };
        let shift = if key.is_uppercase() { KeyModifiers::SHIFT } else { KeyModifiers::NONE };
        assert!(controls::press(&mut game, KeyEvent::new(code, shift)).is_continue());
        settle(&mut game);
    }
    let mut terminal = Terminal::new(TestBackend::new(80, 14)).unwrap();
    terminal.draw(|frame| screen::draw(&game, false, frame)).unwrap();
    let rows = terminal.backend().buffer().content.chunks(80);
    let lines = rows.map(|row| {
        String::from_iter(row.iter().map(|cell| cell.symbol())).trim().replace('\u{a0}', " ")
    });
    lines.filter(|line| !line.is_empty()).collect()
}

fn shows(level: &Level, keys: &str, wanted: &str) {
    let screen = after(level, Budget::default(), keys).join("\n");
    assert!(screen.contains(wanted), "no {wanted:?} after {keys:?} in\n{screen}");
}

#[test]
fn a_refused_move_is_explained() {
    let expected = [
        "dungeon  Reach an exit",
        "a   @ A !",
        "0 moves  holding nothing",
        "It can still be won.",
        "The door `A` at row 1, column 4: needs `a`.",
        "arrows move  h hint  u undo  r restart  q quit",
    ];
    assert_eq!(after(&level("dungeon", "a.@A!"), Budget::default(), "d"), expected);
}

#[test]
fn hints_win_and_undo_and_restart_go_back() {
    let level = level("dungeon", "a.@A!");
    shows(&level, "h", "Hint: go left (6 moves to go)");
    shows(&level, "h\n\n\n\n\n\n", "You won in 6 moves.");
    shows(&level, "aa", "@     A/!\n2 moves  holding [a]");
    shows(&level, "aau", "a @   A !\n1 move  holding nothing");
    shows(&level, "aaruu", "a   @ A !\n0 moves");
}

#[test]
fn a_dead_end_is_told_at_once() {
    let ledge = level("dungeon", "a.@>.A!");
    shows(&ledge, "dd", "The level can no longer be won.");
    shows(&ledge, "ddu", "It can still be won.");
    shows(&level("dungeon", "@A!"), "", "This level cannot be won.");
    shows(&level("dungeon", "~@!"), "a", "You died.");
}

#[test]
fn a_move_made_before_the_first_verdict_is_not_blamed() {
    let level = level("dungeon", "@.A!");
    let mut game = Game::new(&level, Budget::default());
    game.go(Direction::RIGHT);
    settle(&mut game);
    assert!(messages::status(&game).1.starts_with("The level cannot be won from here."));
}

#[test]
fn a_search_that_gives_up_claims_nothing() {
    let level = level("dungeon", &format!("@.%{}!", ".".repeat(2000)));
    let screen = after(&level, Budget::default().with_max_states(1), "dh").join("\n");
    assert!(
        screen.contains("Unknown whether it can still be won") && screen.contains("No hint"),
        "{screen}"
    );
}

#[test]
fn the_outside_jumps_and_other_walkers_are_within_reach() {
    let building = level("boj9328", "1\n2 3\n*$*\n*.$\n0\n");
    shows(&building, "h\n\n\n", "You hold all that can be had.");
    shows(&building, "m\n", "1 move");
    shows(&level("abc184e", "1 6\nSq#.qG\n"), "dm\nd", "You won in 3 moves.");
    shows(&level("aoc2019-18", "a@#@b"), "a\td", "You won in 2 moves.");
}

#[test]
fn a_plugins_own_actions_have_keys() {
    let text = r#"{"grid": [[[5,4,0]], [[1,0,0]], [[4,4,2]], [[8,1,0]]], "agent_pos": [1,0], "agent_dir": 2}"#;
    shows(&level("minigrid", text), "", "1 pickup  2 drop  3 toggle");
    shows(&level("minigrid", text), "1aa3ww", "You won in 6 moves.");
}

#[test]
fn a_long_map_scrolls_with_the_walker() {
    let level = level("dungeon", &format!("@{}!", ".".repeat(200)));
    shows(&level, "", "\n@\n");
    shows(&level, &"d".repeat(199), "\n@   !\n");
}

#[test]
fn things_move_while_the_walker_waits() {
    let more = "movement.wait = true\ncells.F = { rule = 'pit', spreads-over = '.' }";
    let level = extended(more, "F..@!");
    shows(&level, "", "F     @ !\n");
    shows(&level, "", "space wait");
    shows(&level, "  ", "F F F @ !\n2 moves");
    shows(&level, "  u", "F F   @ !\n1 move");
    shows(&level, " a", "You died.");
}

#[test]
fn shift_turns_in_place() {
    let level = extended(
        "start = { glyph = '@', heading = 'right' }\nmovement = { turn-in-place = true, turn-cost = 1 }",
        "!.@",
    );
    shows(&level, "", "!   @→\n");
    shows(&level, "W", "!   @↑\n1 move");
    shows(&level, "w", "!   @→\n0 moves");
}

#[test]
fn a_named_move_has_a_digit_and_a_walk_can_be_stopped() {
    let level = extended("[[move]]\nname = 'dash'\ndirections = ['right']", "@.!");
    shows(&level, "", "1 dash right");
    shows(&level, "11", "You won in 2 moves.");
    let level = extended("goal = { reach = 'exit', most = 'treasure', stops = false }", "@!$");
    shows(&level, "x", "The goal is not met here.");
    shows(&level, "ddax", "You won in 4 moves.");
}

#[test]
fn stairs_change_the_floor_and_other_floors_can_be_seen() {
    let level = extended("cells.S = 'stairs'\ninput.layout = ['{any * grid}']", "@S\n\n!S\n");
    shows(&level, "", "floor 1 (1/2)  Reach an exit\n@ S\n");
    shows(&level, "]", "floor 2 (2/2)  Reach an exit\n! S\n");
    shows(&level, "+", "Nothing here leads to the next floor.");
    shows(&level, "d+", "floor 2 (2/2)  Reach an exit\n! @\n");
    shows(&level, "d+a", "You won in 3 moves.");
}
