//! The answers that only `general` and `plain` give, and the levels that `general` must see
//! through.

mod common;

use fastrand::Rng;
use keygrid::{Budget, Level, Registry, RuleSet, Solution, Solver, Status, Strategy, Verdict};

fn dungeon(fields: &str) -> RuleSet {
    Registry::builtin().parse(&format!("format = 1\nextends = 'dungeon'\n{fields}")).unwrap()
}

/// The solution of `strategy` within `states`. Its route, if it has one, must achieve its answer.
fn solve_within(strategy: Strategy, level: &Level, states: u64) -> Solution {
    let solver = Solver::new().with_route(true).with_budget(Budget::new().with_max_states(states));
    let solution = solver.solve_by(strategy, level).unwrap();
    if let Some(route) = &solution.route {
        let verdict = solver.replay(level, route);
        let Verdict::Wins { cost, collected, .. } = verdict else { panic!("{route}: {verdict:?}") };
        assert_eq!(solution.number(), Some(collected.unwrap_or(cost)), "{route}");
    }
    solution
}

/// The text of the answer, on which `general` and `plain` must agree.
#[track_caller]
fn answer(fields: &str, text: &str) -> String {
    let rules = dungeon(fields);
    let level = rules.level(text).unwrap();
    let [general, plain] = [Strategy::General, Strategy::Plain]
        .map(|strategy| solve_within(strategy, &level, 100_000).text(&rules, 1));
    assert_eq!(general, plain, "{fields}\n{text}");
    general
}

/// A map with each of `always` and most of `often`.
fn random_map(random: &mut Rng, width: usize, height: usize, always: &str, often: &str) -> String {
    let mut cells: Vec<char> = often.chars().filter(|_| random.u8(..10) < 7).collect();
    cells.extend(always.chars());
    cells.resize(width * height, '.');
    random.shuffle(&mut cells);
    Vec::from_iter(cells.chunks(width).map(String::from_iter)).join("\n")
}

#[test]
fn the_highest_cost_takes_a_long_low_way() {
    let cells = "[cells]\n'3' = { rule = 'empty', cost = 3 }\n'5' = { rule = 'empty', cost = 5 }";
    let max = format!("goal = {{ reach = 'exit', answer = 'max' }}\n{cells}");
    assert_eq!(answer(cells, "@5!\n333"), "6");
    assert_eq!(answer(&max, "@5!\n333"), "3");
    assert_eq!(answer(&max, "@5!\n3#3"), "5");
    assert_eq!(answer(&max, "@#!"), "-1");
}

#[test]
fn the_most_keys_counts_those_that_open_nothing() {
    let keys = "goal = { answer = 'keys' }\ncells.z = 'key'";
    assert_eq!(answer(keys, "za@Ab.Cc"), "3");
    // Each ledge is a way of no return, so only one side can be had.
    assert_eq!(answer(keys, "ab<@>c"), "2");
}

#[test]
fn changed_cells_are_counted_at_one_moment() {
    let changed = "goal = { answer = 'cells-changed' }";
    assert_eq!(answer(changed, "@%..."), "2");
    assert_eq!(answer(changed, "$a@kKK"), "4");
    let entering = format!("{changed}\nstart = {{ at = 'top-left', enters = true }}");
    assert_eq!(answer(&entering, "$.$"), "2");
}

#[test]
fn a_cell_that_is_slid_over_is_reached_but_has_no_cost() {
    let ice = "cells._ = 'ice'";
    assert_eq!(answer(&format!("goal = {{ answer = 'cells-reached' }}\n{ice}"), "~@__.#."), "4");
    let each = format!("goal = {{ answer = 'each-cell' }}\n{ice}");
    assert_eq!(answer(&each, "~@__.#."), "-1 0 -1 -1 1 -1 -1");
    let limited = "goal = { answer = 'cells-reached' }\nmovement.limit = 2";
    assert_eq!(answer(&format!("{limited}\n{ice}"), "...@..__."), "5");
}

#[test]
fn each_cell_is_a_table_in_the_text_and_in_the_json() {
    let fields = "goal = { answer = 'each-cell', plus = 1 }\noutput.unsolvable = 'x'";
    assert_eq!(answer(fields, "@Aa\n..#"), "1 x x\n2 3 x");
    let level = dungeon(fields).level("..\n#@").unwrap();
    let solution = keygrid::solve(&level);
    assert_eq!(solution.number(), Some(3));
    assert_eq!(solution.cells, Some(vec![vec![Some(3), Some(2)], vec![None, Some(1)]]));
    let json = keygrid::report::Reporter::new(&level).solution_json(&solution);
    assert!(json.contains(r#""answer":3,"cells":[[3,2],[null,1]]"#), "{json}");
}

#[test]
fn the_most_within_a_limit_may_cross_the_goal_only_if_that_does_not_stop_the_walk() {
    let fields = |stops: bool| {
        format!(
            "goal = {{ reach = 'exit', most = 'treasure', stops = {stops} }}\nmovement.limit = 6"
        )
    };
    assert_eq!(answer(&fields(true), "@$!$$$"), "1");
    assert_eq!(answer(&fields(false), "@$!$$$"), "3");
}

#[test]
fn dominance_reaches_the_same_cells_as_the_plain_search() {
    let rules = dungeon(
        "goal = { answer = 'cells-reached' }\n\
         movement.directions = ['up']\n\
         move = [{ directions = ['left', 'right'], spend = 'fuel' }, \
                 { directions = 'down', spend = 'rope' }]\n\
         inventory = { fuel.start = 4, rope.start = 3 }",
    );
    let mut random = Rng::with_seed(1);
    let mut spared = 0;
    for _ in 0..150 {
        let text = random_map(&mut random, 6, 5, "@", "########aAA~");
        let level = rules.level(&text).unwrap();
        let general = solve_within(Strategy::General, &level, 100_000);
        let plain = solve_within(Strategy::Plain, &level, 100_000);
        assert_eq!(general.number().unwrap(), plain.number().unwrap(), "{text}");
        spared += usize::from(general.states < plain.states);
    }
    assert!(spared > 100, "{spared}");
}

#[test]
fn the_push_bound_gives_the_plain_answer() {
    let mut random = Rng::with_seed(1);
    let mut solved = 0;
    let mut spared = 0;
    for (movement, block, always, often) in [
        ("", "", "@%T", "##TTaA"),
        ("", "", "@%*TT", "#TT"),
        ("movement.cost = 0", ", cost = 1", "@%TT", "###,,~"),
        ("movement.cost = 0", ", cost = 2", "@%%TTT", "#TT"),
        ("movement = { wrap = true, limit = 5 }", "", "@%T", "#####"),
        ("movement = { directions = 8, cost = 2, diagonal-cost = 3 }", "", "@%T", "####T"),
    ] {
        let rules = dungeon(&format!(
            "goal = {{ blocks-on = 'T' }}\n{movement}\n[cells]\nT = 'target'\n\
             ',' = {{ rule = 'empty', cost = 3 }}\n\
             '%' = {{ rule = 'block'{block} }}\n'*' = {{ rule = 'block', under = 'T'{block} }}"
        ));
        for _ in 0..50 {
            let text = random_map(&mut random, 5, 4, always, often);
            let level = rules.level(&text).unwrap();
            let general = solve_within(Strategy::General, &level, 100_000);
            let plain = solve_within(Strategy::Plain, &level, 100_000);
            assert_eq!((general.status, general.answer), (plain.status, plain.answer), "{text}");
            solved += usize::from(plain.status == Status::Solved);
            spared += usize::from(general.states < plain.states);
        }
    }
    assert!(solved > 60 && spared > 240, "{solved} solved, {spared} with fewer states");
}

/// Two rows, with 30 small keys along the upper one and then `end`.
fn spare_keys(end: &str) -> String {
    format!("@{}{end}\n{}{}", ".k".repeat(30), ".".repeat(61), "#".repeat(end.len()))
}

/// A room with idle blocks on its left, and `end` in the middle of its right wall.
fn idle_blocks(end: &str) -> String {
    let wall = "#".repeat(end.len());
    let row = |left: &str, right: &str| format!("{left:.<30}{right}\n");
    [row("", &wall), row(".%.%", &wall), row("..@", end), row(".%", &wall), row("", &wall)].concat()
}

/// A Minigrid room with four balls, a locked door to the goal, and `corner` in one corner.
fn minigrid_room(corner: &str) -> String {
    let cell = |x: usize, y: usize| match (x, y) {
        (0, 0) => corner,
        (1, 1) => "[6, 1, 0]",
        (3, 1) => "[6, 2, 0]",
        (1, 3) => "[6, 3, 0]",
        (4, 2) => "[6, 4, 0]",
        (5, 2) => "[4, 0, 2]",
        (5, _) => "[2, 5, 0]",
        (6, 4) => "[8, 1, 0]",
        _ => "[1, 0, 0]",
    };
    let column = |x| format!("[{}]", Vec::from_iter((0..5).map(|y| cell(x, y))).join(", "));
    let grid = Vec::from_iter((0..7).map(column)).join(", ");
    format!(r#"{{"grid": [{grid}], "agent_pos": [2, 2], "agent_dir": 0}}"#)
}

#[test]
fn what_cannot_matter_is_not_enumerated() {
    let treasure = dungeon("goal = { reach = 'exit', most = 'treasure' }\nmovement.limit = 500");
    for (rules, text, expected) in [
        (&dungeon(""), spare_keys("K!"), Some(62)),
        (&dungeon(""), spare_keys("KKK!"), Some(64)),
        (&dungeon(""), spare_keys("KA!"), None),
        (&dungeon(""), idle_blocks("!"), Some(28)),
        (&dungeon(""), idle_blocks("A!"), None),
        (&treasure, idle_blocks("A$!"), None),
        (&RuleSet::load("minigrid").unwrap(), minigrid_room("[1, 0, 0]"), None),
    ] {
        let level = rules.level(&text).unwrap();
        let solution = solve_within(Strategy::General, &level, 20_000);
        let status = if expected.is_some() { Status::Solved } else { Status::Unsolvable };
        assert_eq!((solution.status, solution.number()), (status, expected), "{text}");
        let plain = solve_within(Strategy::Plain, &level, 20_000);
        assert!(matches!(plain.status, Status::Unknown(_)), "too easy:\n{text}");
    }
}

#[test]
fn a_key_that_could_be_dropped_anywhere_is_still_fetched_from_where_it_lies() {
    let level = RuleSet::load("minigrid").unwrap().level(&minigrid_room("[5, 0, 0]")).unwrap();
    // The plain search finds the same answer after 1.5 million states.
    assert_eq!(solve_within(Strategy::General, &level, 10_000).number(), Some(25));
}

#[cfg(target_os = "linux")]
#[test]
fn the_default_budget_gives_way_to_a_limit_of_the_process() {
    let script = r#"ulimit -d 48000 && exec "$0" solve --rules dungeon --strategy plain"#;
    let mut shell = std::process::Command::new("sh");
    let run = common::run(shell.args(["-c", script, common::KEYGRID]), spare_keys("K!"));
    assert_eq!((run.code, run.out.as_str()), (3, "unknown\n"), "{}", run.err);
    assert!(run.err.contains("memory"), "{}", run.err);
}
