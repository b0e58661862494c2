//! When `landmarks` runs, when it declines, and levels too large for any other strategy.

use std::time::Duration;

use keygrid::{
    Budget, Level, OutOfBudget, Position, Registry, RuleSet, Solver, Status, Strategy, Verdict,
};

fn vault(text: &str) -> Level {
    RuleSet::load("aoc2019-18").unwrap().level(text).unwrap()
}

fn extended(fields: &str) -> RuleSet {
    Registry::builtin().parse(&format!("format = 1\nextends = \"aoc2019-18\"\n{fields}")).unwrap()
}

/// The answer of `landmarks`, whose route must replay at that cost.
fn answer(level: &Level) -> Option<u64> {
    let solver = Solver::new().with_route(true);
    let solution = solver.solve_by(Strategy::Landmarks, level).unwrap();
    match &solution.route {
        Some(route) => {
            let verdict = solver.replay(level, route);
            assert!(
                matches!(verdict, Verdict::Wins { cost, .. } if Some(cost) == solution.number()),
                "{verdict:?}"
            );
        }
        None => assert_eq!(solution.status, Status::Unsolvable),
    }
    solution.number()
}

fn refusal(level: &Level) -> String {
    Solver::new().solve_by(Strategy::Landmarks, level).unwrap_err().to_string()
}

/// A room with `keys` scattered over it, and the walkers in a row.
fn room(side: usize, walkers: usize, keys: &str) -> String {
    let (mut cells, mut rng) = (vec!['.'; side * side], fastrand::Rng::with_seed(1));
    cells.iter_mut().zip(keys.chars()).for_each(|(cell, key)| *cell = key);
    rng.shuffle(&mut cells[..side * (side - 1)]);
    cells[side * (side - 1)..][..walkers].fill('@');
    cells.chunks(side).flat_map(|row| row.iter().chain(&['\n'])).collect()
}

#[test]
fn it_is_chosen_for_many_keys_several_walkers_or_counted_things() {
    let chosen = |level: &Level| keygrid::solve(level).strategy;
    assert_eq!(chosen(&vault("abc@def")), Strategy::Layered);
    assert_eq!(chosen(&vault("abc@defg")), Strategy::Landmarks);
    assert_eq!(chosen(&vault("a@@b")), Strategy::Landmarks);
    let gems =
        extended("goal = { holding = { documents = \"all\" } }\ncells = { \"$\" = \"document\" }");
    assert_eq!(chosen(&gems.level("$.@$").unwrap()), Strategy::Landmarks);
}

#[test]
fn a_shut_door_on_the_shortest_path_is_walked_round() {
    assert_eq!(answer(&vault(include_str!("../examples/vaults/detour.txt"))), Some(16));
    assert_eq!(answer(&vault("bA@......a\n...#######")), Some(15));
}

#[test]
fn the_examples_agree_with_the_general_search() {
    for text in [
        include_str!("../examples/vaults/relay.txt"),
        include_str!("../examples/vaults/cellars.txt"),
    ] {
        let expected = Solver::new().solve_by(Strategy::General, &vault(text)).unwrap().number();
        assert!(expected.is_some());
        assert_eq!(answer(&vault(text)), expected);
    }
}

#[test]
fn walkers_take_turns_in_the_route() {
    let solution = Solver::new().with_route(true).solve(&vault("a.@Bc\n#####\n@.A.b"));
    assert_eq!(solution.route.unwrap().to_string(), "LL2:RRRR1:RRRR");
}

#[test]
fn sixty_three_keys_are_solved_and_more_are_declined() {
    let glyphs: Vec<char> = ('\u{4e00}'..).take(64).collect();
    let cells: String = glyphs.iter().map(|glyph| format!("\"{glyph}\" = \"key\"\n")).collect();
    let rules = extended(&format!("[cells]\n{cells}"));
    // A comb: each key is at the end of a tooth of its own.
    let comb = |keys: usize| {
        let teeth: String = glyphs[..keys].iter().flat_map(|&glyph| ['#', glyph]).collect();
        rules.level(&format!("@{}\n{teeth}", ".".repeat(2 * keys - 1))).unwrap()
    };
    assert_eq!(answer(&comb(63)), Some(4 * 63 - 2));
    assert!(refusal(&comb(64)).contains("more than 63 things to pick up"));
}

#[test]
fn an_exit_behind_twenty_six_doors() {
    let rules = extended("goal = \"exit\"\ncells = { \"!\" = \"exit\" }");
    let teeth: String = ('a'..='z').flat_map(|key| ['#', key]).collect();
    let text =
        format!("@{}{}!\n{teeth}{}", ".".repeat(51), String::from_iter('A'..='Z'), "#".repeat(27));
    assert_eq!(answer(&rules.level(&text).unwrap()), Some(78 + 2 * 26));
}

#[test]
fn hundreds_of_doors_are_searched_among_the_junctions() {
    let level = vault(&room(30, 1, &format!("abcde{}", "ABC".repeat(90))));
    let expected = Solver::new().solve_by(Strategy::General, &level).unwrap().number();
    assert!(expected.is_some());
    assert_eq!(answer(&level), expected);
}

#[test]
fn a_large_tangled_map() {
    let level = vault(&room(400, 1, &format!("{}{}", "abAB".repeat(8), "#".repeat(52_000))));
    let expected = Solver::new().solve_by(Strategy::Layered, &level).unwrap().number();
    assert!(expected.is_some());
    assert_eq!(answer(&level), expected);
}

#[test]
fn a_level_that_cannot_be_won_takes_no_search() {
    let level = vault(&format!(
        "{}{}\nZz{}",
        room(20, 4, "abcdefghijklmnopqrstuvwxy"),
        "Z".repeat(20),
        "#".repeat(18)
    ));
    let solution = keygrid::solve(&level);
    assert_eq!(
        (solution.status, solution.strategy, solution.states),
        (Status::Unsolvable, Strategy::Landmarks, 0)
    );
}

#[test]
fn each_budget_ends_in_unknown() {
    let level = vault(&room(40, 4, "abcdefghijklmnopqrstuvwxyz"));
    for (budget, cause) in [
        (Budget::default().with_max_states(5), OutOfBudget::States),
        (Budget::default().with_max_memory(20_000), OutOfBudget::Memory),
        (Budget::default().with_timeout(Duration::from_nanos(1)), OutOfBudget::Time),
    ] {
        let solution = Solver::new().with_budget(budget).solve(&level);
        assert_eq!(
            (solution.status, solution.strategy),
            (Status::Unknown(cause), Strategy::Landmarks)
        );
    }
}

#[test]
fn what_it_cannot_do_exactly_is_declined_and_still_answered() {
    let door_and_key = "cells = { \"+\" = [{ rule = \"door\", opened-by = \"a\" }, { rule = \"key\", item = \"b\" }] }";
    let staying = door_and_key.replace("item = \"b\"", "item = \"b\", stays = true");
    for (fields, text, reason, expected) in [
        ("carry-limit = 9", "a@@b", "carrying limit", 2),
        ("inventory = { a = \"spent\" }", "a@@b.A", "the door `A` can use something up", 2),
        ("movement = { directions = [\"R\"] }", "@a@b", "cannot be undone", 2),
        ("cells = { \"~\" = { rule = \"empty\", cost = 0 } }", "a~@@", "for free", 1),
        (
            "cells = { \"~\" = { rule = \"empty\", cost = 2000000000 } }",
            "a~@@",
            "costs too much",
            2_000_000_001,
        ),
        (door_and_key, "a@@+", "is not STAYS", 2),
        (&staying, "a@@+b", "both asks for something and hands something out", 2),
        ("", "a@@@@@@@@@", "more than 8 walkers", 1),
        ("", &format!("@@{}", "a".repeat(300)), "more than 256", 1),
    ] {
        let level = extended(fields).level(text).unwrap();
        assert!(refusal(&level).contains(reason), "{}", refusal(&level));
        assert_eq!(keygrid::solve(&level).number(), Some(expected), "{fields}");
    }
}

#[test]
fn a_start_on_a_key_is_declined() {
    let rules = RuleSet::load("aoc2019-18").unwrap();
    let mut builder = rules.level_builder(1, 2).unwrap();
    builder
        .set(Position::new(0, 0), rules.tile("a").unwrap())
        .set(Position::new(0, 1), rules.tile(".").unwrap());
    builder.start(Position::new(0, 0));
    assert!(refusal(&builder.build().unwrap()).contains("has a walker on it"));
}
