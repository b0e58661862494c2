//! What a binding needs of the library, with no command line and no disk.

use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use keygrid::check::{Kind, Policy, check};
use keygrid::report::{RuleTests, Summary};
use keygrid::{
    Budget, Direction, Fate, FileSystem, OutOfBudget, Registry, RuleSet, Solver, Verdict, Walk,
};
use serde_json::{Value, json};

#[test]
fn rule_files_in_memory_extend_each_other_and_never_reach_the_disk() {
    let opened = Arc::new(Mutex::new(Vec::new()));
    let record = opened.clone();
    let files = FileSystem::in_memory([
        ("game/rules.toml", "format = 1\nextends = '../common/./base'"),
        ("common/base.toml", "format = 1\nextends = 'far/away/dropped.toml'"),
        ("dropped.toml", "format = 1\nextends = 'dungeon'"),
        ("a/loop.toml", "format = 1\nextends = '../a/loop.toml'"),
    ]);
    let files = files.with_watcher(move |path| record.lock().unwrap().push(path.to_owned()));
    let registry = Registry::builtin().with_file_system(files);

    let level = registry.load("game/rules.toml").unwrap().level("a.@A!").unwrap();
    assert_eq!(keygrid::solve(&level).number(), Some(6));
    let names: Vec<PathBuf> =
        opened.lock().unwrap().iter().map(|path| path.file_name().unwrap().into()).collect();
    assert_eq!(names, ["rules.toml", "base.toml", "dropped.toml"].map(PathBuf::from));

    let error = registry.load("a/loop.toml").unwrap_err();
    assert!(error.message().contains("cycle") && error.file() == Some("a/loop.toml"), "{error}");
    let on_disk = concat!(env!("CARGO_MANIFEST_DIR"), "/rules/dungeon.toml");
    assert!(registry.load(on_disk).unwrap_err().message().ends_with("no such file was supplied"));
}

#[test]
fn a_walk_can_outlive_the_code_that_read_its_level() {
    fn begin() -> Walk<'static> {
        Walk::owning(RuleSet::load("dungeon").unwrap().level("@!").unwrap())
    }
    let mut walk = begin();
    walk.step(Direction::RIGHT).unwrap();
    assert_eq!((walk.state().fate(), walk.level().grid().width()), (Fate::Won, 2));
}

#[test]
fn a_policy_moves_kinds_between_errors_and_warnings() {
    let report = check(&RuleSet::load("dungeon").unwrap().level("ba.@>.A!").unwrap());
    let lenient = Policy::new().with_allowed(Kind::SoftLock).with_allowed(Kind::SoftLock);
    assert_eq!(Policy::new().passes(&report), Some(false));
    assert_eq!(lenient.passes(&report), Some(true));
    assert_eq!(lenient.with_denied(Kind::KeyWithoutDoor).passes(&report), Some(false));
    assert_eq!(lenient.with_denied(Kind::SoftLock), Policy::new());
}

#[test]
fn the_json_of_a_rule_set_gives_its_palette_and_its_failures() {
    let text = "format = 1\nextends = 'dungeon'\n[[example]]\ninput = '@.!'\noutput = '3'";
    let rules = Registry::builtin().parse(text).unwrap();
    let summary: Value = serde_json::from_str(&Summary::new(&rules).unwrap().json()).unwrap();
    let cell = |glyph: &str| {
        summary["cells"].as_array().unwrap().iter().find(|cell| cell["glyph"] == glyph).unwrap()
    };
    assert_eq!((&cell("A")["role"], &cell("@")["start"]), (&json!("door"), &json!(true)));
    assert_eq!(summary["strategy"], "general");

    let tests = RuleTests::run(&rules, &Solver::new());
    assert_eq!(tests.passed(), Some(false));
    let tests: Value = serde_json::from_str(&tests.json()).unwrap();
    let failures = tests["examples"][0]["failures"].as_array().unwrap();
    assert!(failures.contains(&json!("general: expected `3`, got `2`")), "{tests}");
}

#[test]
fn the_summary_and_the_tests_tell_how_handlers_combine() {
    let cell = "[{ rule = 'empty', cost = 2 }, { rule = 'empty', cost = 3 }]";
    let text = format!("format = 1\nextends = 'dungeon'\ncells.'=' = {cell}");
    let rules = Registry::builtin().parse(&text).unwrap();
    let tests = RuleTests::run(&rules, &Solver::new());
    for text in [Summary::new(&rules).unwrap().text(), tests.text()] {
        assert!(text.contains("`=`: it has several costs"), "{text}");
    }
}

#[test]
fn a_level_built_in_code_takes_header_numbers() {
    let rules = RuleSet::load("boj14442").unwrap();
    let wall = rules.tile("1").unwrap();
    assert_eq!(
        (rules.tile_name(wall), Vec::from_iter(rules.header_numbers())),
        (Some("1"), vec!["k"])
    );
    for (breaks, answer) in [(0, None), (1, Some(3))] {
        let mut level = rules.level_builder(1, 3).unwrap();
        level.set(keygrid::Position::new(0, 1), wall).header_number("k", breaks).unwrap();
        assert!(level.header_number("n", 1).is_err());
        assert_eq!(keygrid::solve(&level.build().unwrap()).number(), answer);
    }
}

#[test]
fn a_replay_keeps_to_the_budget() {
    let rules = RuleSet::load("dungeon").unwrap();
    let (level, route) = (rules.level("@.!").unwrap(), "RL".repeat(100_000));
    let budget = Budget::new().with_timeout(Duration::from_micros(10));
    let verdict =
        Solver::new().with_budget(budget).replay(&level, &rules.parse_route(&route).unwrap());
    assert_eq!(verdict, Verdict::Unknown(OutOfBudget::Time));
}
