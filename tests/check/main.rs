//! `keygrid check` and `keygrid graph`, and each kind of finding.

#![cfg(feature = "cli")]

#[path = "../common/mod.rs"]
mod common;
mod scale;

use std::fs;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use common::{Run, keygrid, keygrid_in};
use keygrid::check::{Cause, Checker, Finding, Kind, Policy, Report, check};
use keygrid::{Budget, Direction, Level, OutOfBudget, Position, Registry, RuleSet, Walk};
use serde_json::{Value, json};

fn dungeon(map: &str) -> Level {
    RuleSet::load("dungeon").unwrap().level(&map.replace('/', "\n")).unwrap()
}

/// A level under the dungeon's rules with `more` fields.
fn extended(more: &str, map: &str) -> Level {
    let rules = Registry::builtin().parse(&format!("format = 1\nextends = 'dungeon'\n{more}"));
    rules.unwrap().level(&map.replace('/', "\n")).unwrap()
}

/// The report on a level that must need no more than `states` to be settled.
fn settled_within(states: u64, level: &Level) -> Report {
    let report = Checker::new().with_budget(Budget::new().with_max_states(states)).check(level);
    assert!(report.is_complete(), "{report:?}");
    report
}

fn culprits(report: &Report) -> Vec<(u32, u32)> {
    let traps = report.findings_of(Kind::SoftLock);
    traps.map(|trap| trap.culprit.unwrap()).map(|cell| (cell.row, cell.column)).collect()
}

fn first(report: &Report, kind: Kind) -> &Finding {
    report.findings_of(kind).next().unwrap_or_else(|| panic!("no {kind} in {report:?}"))
}

fn run(command: &str, flags: &[&str], map: &str) -> Run {
    keygrid(&[&[command, "--rules", "dungeon"], flags].concat(), map.replace('/', "\n"))
}

fn parsed(run: &Run) -> Value {
    serde_json::from_str(&run.out).unwrap()
}

#[test]
fn an_unsolvable_level_names_its_cause_and_the_cells_to_blame() {
    for (map, cause, words, blamed) in [
        ("@.E!", Cause::NoSuchKey, "needs `e`, and no such key exists", &[2][..]),
        ("@Dd!", Cause::KeyBehindOwnDoor, "the key lies behind its own door", &[1, 2]),
        ("@x?!", Cause::KeyBehindOwnDoor, "the switch lies behind its own gate", &[1, 2]),
        ("eD@Ed!", Cause::KeyCycle, "the keys `e` and `d` lock each other in", &[3, 0, 1, 4]),
        ("@kKK!", Cause::TooFewKeys, "too few small keys, with 1 within reach", &[3, 1]),
        ("@.#!", Cause::WalledOff, "is walled off", &[]),
        ("a#@A!", Cause::WalledOff, "the key `a` at row 1, column 1, which is walled off", &[3, 0]),
        (
            "@.<!",
            Cause::Obstacle,
            "the ledge `<` at row 1, column 3, which does not lead that way",
            &[2],
        ),
        ("@~!", Cause::Obstacle, "is cut off by the pit `~`", &[1]),
        ("@..", Cause::NoExit, "the map has no exit", &[]),
    ] {
        let report = check(&dungeon(map));
        let finding = first(&report, Kind::Unsolvable);
        assert_eq!(
            (report.solvable, finding.cause, report.soft_lock()),
            (Some(false), Some(cause), None),
            "{map}"
        );
        assert!(finding.message.contains(words), "{map}: {finding}");
        assert_eq!(Vec::from_iter(finding.blamed.iter().map(|cell| cell.column)), blamed, "{map}");
    }
}

#[test]
fn a_soft_lock_ends_with_its_fatal_move_and_says_what_was_lost() {
    for (map, route, words) in [
        ("Kk@K!", "LL", "spent the only small key on the lock at row 1, column 1; now the exit"),
        (
            "b@>.B!",
            "RR",
            "needs the key `b` at row 1, column 1, which lies on the far side of the ledge",
        ),
        ("?@>.x!", "RR", "needs the switch `?`"),
        ("@%.!/...#", "R", "pushed the block at row 1, column 2 right"),
    ] {
        let report = check(&dungeon(map));
        let Some(trap) = report.soft_lock() else { panic!("{map}: {report:?}") };
        assert_eq!(trap.route.as_ref().unwrap().to_string(), route, "{map}");
        assert!(trap.message.contains(words), "{map}: {trap}");
    }
}

#[test]
fn a_soft_lock_does_not_blame_the_keys_that_it_puts_out_of_reach() {
    let report = check(&dungeon("Kk@Kk!"));
    let trap = first(&report, Kind::SoftLock);
    assert!(trap.message.ends_with("too few small keys, with none within reach"), "{trap}");
    assert_eq!(trap.blamed, [Position::new(0, 5), Position::new(0, 3)]);
}

#[test]
fn floor_that_a_route_enters_is_not_said_to_be_out_of_reach() {
    let report = check(&dungeon("$..%.@!"));
    let finding = first(&report, Kind::ItemOutOfReach);
    assert!(finding.message.ends_with("column 3, which no route gets past"), "{finding}");
}

#[test]
fn dying_and_a_key_that_comes_back_strand_nobody() {
    for map in ["~@.!", "kKk@K!", "@%../.##./...!"] {
        assert!(check(&dungeon(map)).is_sound(), "{map}");
    }
}

#[test]
fn each_warning_points_at_its_cell() {
    for (map, kind, column) in [
        ("$#@!", Kind::ItemOutOfReach, 0),
        ("@!$", Kind::ItemOutOfReach, 2),
        ("@!#..", Kind::RoomOutOfReach, 3),
        ("F@!", Kind::DoorWithoutKey, 0),
        ("@f!", Kind::KeyWithoutDoor, 1),
        ("@aA.!/....#", Kind::DoorBypassed, 2),
    ] {
        let report = check(&dungeon(map));
        assert!(report.is_sound() && report.findings.len() == 1, "{map}: {report:?}");
        assert_eq!(first(&report, kind).cells, [Position::new(0, column)], "{map}");
    }
    assert_eq!(check(&dungeon("@aA.!")).findings, []);
}

#[test]
fn keys_come_in_rounds_and_are_required_or_optional() {
    let report = check(&dungeon("$Cc@aAbB!"));
    let (rounds, at) = (report.progression.unwrap(), |column| Position::new(0, column));
    let found: Vec<_> = rounds.rounds.iter().map(|round| round.found.clone()).collect();
    assert_eq!(found, [vec![at(2), at(4)], vec![at(0), at(6)], vec![]]);
    assert_eq!((&rounds.rounds[1].opened, rounds.round_of(at(8))), (&vec![at(1), at(5)], Some(2)));
    assert_eq!(rounds.round_of(at(9)), None);
    let keys: Vec<_> = report.keys.iter().map(|key| (&*key.name, key.required.unwrap())).collect();
    assert_eq!(keys, [("a", true), ("b", true), ("c", false)]);
}

#[test]
fn a_game_in_progress_can_be_asked_about() {
    let level = dungeon("Kk@K!");
    let mut walk = Walk::new(&level);
    for is_solvable in [true, false] {
        walk.step(Direction::LEFT).unwrap();
        assert_eq!(Checker::new().is_solvable(&walk.remainder()), Ok(is_solvable));
    }
}

#[test]
fn each_document_out_of_reach_has_its_reason() {
    let out = keygrid(&["check"], "1\n3 9\n*********\n$aA$B$*$*\n*********\n0\n");
    assert_eq!(
        (out.code, out.out.lines().next()),
        (0, Some("standard input, case 1: 2 of 4 documents can be collected"))
    );
    assert!(out.out.contains(
        "at row 2, column 6 lies behind the door `B` at row 2, column 5; that needs `b`, and no"
    ));
    assert!(
        out.out.contains("at row 2, column 8 is walled off") && out.out.contains("required: `a`")
    );
}

#[test]
fn too_low_a_limit_is_the_cause_and_running_out_is_no_soft_lock() {
    let rules = RuleSet::load("hdu1429").unwrap();
    let report = check(&rules.level("1 5 3\n.@..^\n").unwrap());
    assert_eq!(first(&report, Kind::Unsolvable).cause, Some(Cause::TooFewMoves));
    assert!(check(&rules.level("1 5 4\n.@..^\n").unwrap()).is_sound());
}

#[test]
fn allow_and_deny_change_what_fails() {
    for (flags, map, code) in [
        (&[][..], "Kk@K!", 1),
        (&["--allow", "soft-lock"], "Kk@K!", 0),
        (&["--allow", "soft-lock"], "@#!", 1),
        (&[], "F@!", 0),
        (&["--deny", "key-without-door,door-without-key"], "F@!", 1),
        (&["--deny", "soft-lock", "--allow", "soft-lock"], "@!", 2),
        (&["--deny", "softlock"], "@!", 2),
    ] {
        assert_eq!(run("check", flags, map).code, code, "{flags:?} {map}");
    }
}

#[test]
fn json_has_the_verdicts_and_the_cells() {
    let line = parsed(&run("check", &["--json"], "Kk@K!"));
    let fields =
        ["file", "case", "solvable", "route", "complete", "passed"].map(|name| line[name].clone());
    assert_eq!(Value::from(fields.to_vec()), json!(["-", 1, true, "LRRR", true, false]));
    assert_eq!(
        (&line["soft_lock"]["route"], &line["soft_lock"]),
        (&json!("LL"), &line["findings"][0])
    );
    assert_eq!(
        line["soft_lock"]["cells"],
        json!([{ "row": 1, "column": 1, "label": "row 1, column 1" }])
    );
}

#[test]
fn a_search_that_gave_up_claims_nothing() {
    let out = run("check", &["--json", "--max-states", "2"], "?@>.%...x!/#........#");
    let line = parsed(&out);
    assert_eq!((out.code, &line["complete"], &line["findings"]), (3, &json!(false), &json!([])));
    assert!(["solvable", "soft_lock", "rounds", "passed"].iter().all(|&name| line[name].is_null()));
}

#[test]
fn a_folder_is_checked_to_its_end_whatever_one_file_holds() {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir_all(folder.path().join("levels/deep")).unwrap();
    fs::create_dir(folder.path().join("empty")).unwrap();
    for (name, map) in [
        ("a.txt", "@!"),
        ("b.txt", "@§!"),
        ("deep/c.txt", "@#!"),
        ("notes.md", "?"),
        (".d.txt", "?"),
    ] {
        fs::write(folder.path().join("levels").join(name), map).unwrap();
    }
    let out = keygrid_in(folder.path(), &["check", "--rules", "dungeon", "--quiet", "levels"], "");
    assert!(
        out.code == 2 && out.err.contains("b.txt") && out.out.contains("c.txt: cannot be won"),
        "{out:?}"
    );
    assert!(
        out.out.ends_with("2 levels checked: 1 passed, 1 failed; 1 file could not be read\n")
            && !out.out.contains("a.txt")
    );
    assert_eq!(keygrid_in(folder.path(), &["check", "empty"], "").code, 2);
}

#[test]
fn a_large_map_is_cropped_to_the_cells_in_question() {
    let out = run("check", &[], &format!("@{}#!", ".".repeat(200))).out;
    assert!(
        out.contains(&format!(
            "| columns 163 to 203\n    1 | {}#!\n      | {}^\n",
            ".".repeat(39),
            " ".repeat(40)
        )),
        "{out}"
    );
}

#[test]
fn the_region_graph_joins_areas_keys_and_doors() {
    let graph = parsed(&run("graph", &["--json"], "a@.>A!"));
    let kinds: Vec<&Value> =
        graph["nodes"].as_array().unwrap().iter().map(|node| &node["kind"]).collect();
    assert_eq!(json!(kinds), json!(["key", "region", "one-way", "door", "exit"]));
    let edges = graph["edges"].as_array().unwrap();
    assert!(edges.contains(&json!({ "from": 0, "to": 3, "kind": "opens" })));
    assert!(edges.contains(&json!({ "from": 2, "to": 3, "kind": "one-way" })));
    assert!(
        run("graph", &[], "a@.>A!")
            .out
            .contains("  3 [label=\"door `A`\\nrow 1, column 5\", shape=box]\n")
    );
}

#[test]
fn the_state_graph_marks_what_is_won_and_lost() {
    let graph = parsed(&run("graph", &["--states", "--json"], ".<@!"));
    let kinds: Vec<&Value> =
        graph["nodes"].as_array().unwrap().iter().map(|node| &node["kind"]).collect();
    assert_eq!(json!(kinds), json!(["state", "state", "won", "lost"]));
    assert_eq!(
        graph["edges"][0],
        json!({ "from": 0, "to": 1, "kind": "move", "move": "L", "cost": 1 })
    );
    assert_eq!(run("graph", &["--states", "--max-states", "1"], ".<@!").code, 3);
}

#[test]
fn names_stay_text_in_dot_and_on_the_terminal() {
    let folder = tempfile::tempdir().unwrap();
    let rules = "format = 1\nextends = \"dungeon\"\n[cells]\nA = { rule = \"door\", look = { name = \"x\\\"]\\\\\\u001b\" } }";
    fs::write(folder.path().join("odd.toml"), rules).unwrap();
    let [dot, text] = ["graph", "check"]
        .map(|command| keygrid_in(folder.path(), &[command, "-r", "odd.toml"], "@A!").out);
    assert!(dot.contains(r#"[label="x\"]\\\\u{1b} `A`"#), "{dot}");
    assert!(text.contains("\\u{1b}") && !text.contains('\u{1b}'), "{text}");
}

#[test]
fn the_searches_of_one_level_share_its_time() {
    // Getting twenty blocks onto their targets outlasts the timeout, for the solver and the check.
    let rules = "movement.limit = 500\ngoal = { blocks-on = 't' }\ncells.t = 'target'";
    let yard = ".%.%.%.%.%../............/".repeat(4);
    let level = extended(rules, &format!("@ttttttttttt/tttttttttttt/{yard}"));
    let latest = Arc::new(Mutex::new(Duration::ZERO));
    let seen = latest.clone();
    let budget =
        Budget::new().with_timeout(Duration::from_millis(500)).with_progress(move |progress| {
            let mut latest = seen.lock().unwrap();
            assert!(progress.elapsed >= *latest, "the clock started again after {latest:?}");
            *latest = progress.elapsed;
        });
    let report = Checker::new().with_budget(budget.clone()).check(&level);
    assert_eq!((report.solvable, report.out_of_budget), (None, Some(OutOfBudget::Time)));
    assert!(std::mem::take(&mut *latest.lock().unwrap()) >= Duration::from_millis(500));
    let told = keygrid::view::Scene::new(&level).with_budget(budget).explain().unwrap();
    assert!(told.contains("unknown, as the time ran out"), "{told}");
}

#[test]
fn the_way_to_what_is_cut_off_is_followed_through_teleporters() {
    let rules = Registry::builtin()
        .parse("format = 1\nextends = 'dungeon'\ncells.T = 'teleporter'")
        .unwrap();
    let report = check(&rules.level("$.T#T.A@.!").unwrap());
    assert_eq!(first(&report, Kind::ItemOutOfReach).blamed, [Position::new(0, 6)]);
}

#[test]
fn a_graph_goes_to_standard_output_for_a_dash_and_never_into_a_picture() {
    assert_eq!(run("graph", &["-o", "-"], "@a!"), run("graph", &[], "@a!"));
    let refused = run("graph", &["-o", "graph.svg"], "@a!");
    assert!(refused.code == 2 && refused.err.contains("dot -Tsvg"), "{refused:?}");
}

#[test]
fn a_key_that_shares_its_cell_with_a_door_is_judged_without_removing_the_door() {
    let rules = RuleSet::load("hdu4845").unwrap();
    let keys = |text: &str| {
        let report = check(&rules.level(text).unwrap());
        Vec::from_iter(report.keys.iter().map(|key| (key.name.clone(), key.required)))
    };
    let door = "1 4 2\n1\n1 3 1 4 1\n";
    assert_eq!(keys(&format!("{door}1\n1 3 1\n")), [("1".into(), Some(true))]);
    assert_eq!(keys(&format!("{door}3\n1 2 1\n1 2 1\n1 3 1\n")), [("1".into(), Some(true))]);
    let both = [("1".into(), Some(true)), ("2".into(), Some(false))];
    assert_eq!(keys(&format!("{door}2\n1 2 1\n1 3 2\n")), both);
    assert_eq!(keys(&format!("{door}1\n1 1 1\n")), []);
}

#[test]
fn the_stop_is_not_counted_as_a_move() {
    let level = extended("goal = { reach = 'exit', most = 'treasure', stops = false }", "@$!");
    let route = level.rules().parse_route("RR!").unwrap();
    let verdict = keygrid::Solver::new().replay(&level, &route);
    assert!(keygrid::report::verdict_text(&verdict, &route).starts_with("wins: 2 moves,"));
}

#[test]
fn the_move_that_cannot_be_undone_is_blamed() {
    let bridge =
        "cells.'=' = { rule = 'when', then = { turn-into = '~' }, look = { name = 'bridge' } }";
    for (map, culprit, words) in [
        (
            "@..!/#v##/#$.#",
            (1, 1),
            "stepped down off the ledge at row 2, column 2, with no way back",
        ),
        ("a@=.A!", (0, 2), "the bridge at row 1, column 3, which turns into the pit"),
    ] {
        let report = check(&extended(bridge, map));
        let trap = first(&report, Kind::SoftLock);
        assert_eq!(culprits(&report), [culprit], "{map}");
        assert!(trap.message.contains(words), "{trap}");
        assert!(trap.cells.iter().chain(&trap.blamed).any(|&cell| Some(cell) == trap.culprit));
    }
    for (map, words) in [
        ("!A@>.a", "the ledge `>` at row 1, column 4 leaves no way back from the key `a`"),
        ("!A@=.a", "the bridge `=` at row 1, column 4 leaves no way back from the key `a`"),
    ] {
        let report = check(&extended(bridge, map));
        let finding = first(&report, Kind::Unsolvable);
        assert!(finding.message.contains(words), "{finding}");
        assert!(finding.blamed.contains(&Position::new(0, 3)), "{finding:?}");
    }
}

#[test]
fn the_fatal_pushes_of_one_block_are_one_finding() {
    let report = check(&dungeon("@...#/.%..#/....>/####!"));
    let trap = first(&report, Kind::SoftLock);
    assert_eq!(culprits(&report), [(1, 1)]);
    assert!(trap.cells.len() > 1 && trap.message.contains("can be jammed"), "{trap:?}");
}

#[test]
fn a_trap_that_an_escape_gets_out_of_is_no_soft_lock() {
    let jam = "@...#/.%..#/+...>/.###!";
    for (escapes, map, is_sound) in [
        ("respawn = true", "a@>.A!", true),
        ("respawn = true", "Kk@K!", false),
        ("respawn = true, checkpoints = '+'", "a@>+A!", false),
        ("respawn = true, checkpoints = '+'", "a+@>.A!", true),
        ("reset = true", jam, false),
        ("reset = true, doorways = '+'", jam, true),
        ("reset = true, doorways = '+'", "a@>.A!", false),
    ] {
        assert!(!check(&extended("cells.'+' = 'empty'", map)).is_sound(), "{map}");
        let level = extended(&format!("escapes = {{ {escapes} }}\ncells.'+' = 'empty'"), map);
        assert_eq!(check(&level).is_sound(), is_sound, "{escapes}: {map}");
    }
    let unwinnable = extended("escapes.respawn = true", "!A@>a");
    assert_eq!(check(&unwinnable).solvable, Some(false));
}

#[test]
fn a_reset_does_not_lead_past_the_exit() {
    let report = check(&extended("escapes.reset = true", "#$.#A/.!##./.A.$./..%../#..#@"));
    assert_eq!(culprits(&report), [(3, 2)]);
    assert_eq!(first(&report, Kind::ItemOutOfReach).cells, [Position::new(0, 1)]);
    assert_eq!(report.findings_of(Kind::Missable).count(), 0);
}

#[test]
fn escapes_that_could_have_no_effect_are_refused() {
    for (escapes, words) in [
        ("checkpoints = '?'", "`checkpoints` needs `respawn = true`"),
        ("reset = true, doorways = 'ledje'", "did you mean `ledge`?"),
    ] {
        let text = format!("format = 1\nextends = 'dungeon'\nescapes = {{ {escapes} }}");
        let error = Registry::builtin().parse(&text).unwrap_err();
        assert!(error.to_string().contains(words), "{error}");
    }
}

#[test]
fn treasure_is_missable_only_if_it_can_be_had_and_left_behind() {
    for (map, missable) in [
        ("$Kk@Kk$/###!###", Some(6)),
        ("$@>.!", Some(0)),
        ("a@>.A$/###!##", Some(5)),
        ("@$>.!", None),
        ("$@..!", None),
        ("$#@>.!", None),
    ] {
        let report = check(&dungeon(map));
        let cells = report.findings_of(Kind::Missable).map(|finding| finding.cells[0].column);
        assert!(report.is_sound(), "{map}");
        assert_eq!(cells.max(), missable, "{map}");
    }
    assert_eq!(run("check", &[], "$@>.!").code, 0);
    assert_eq!(run("check", &["--deny", "missable"], "$@>.!").code, 1);
    assert_eq!(run("check", &["--deny", "missable"], "@$>.!").code, 0);
}

#[test]
fn a_locked_exit_is_an_exit_and_is_not_walked_around() {
    let locked = "cells.X = [{ rule = 'door', opened-by = 'a' }, 'exit']";
    assert_eq!(check(&extended(locked, "@a./.X./...")).findings, []);
    let report = check(&extended(locked, "@.X"));
    let finding = first(&report, Kind::Unsolvable);
    assert_eq!(finding.cause, Some(Cause::NoSuchKey));
    assert!(finding.message.starts_with("the locked exit `X`"), "{finding}");
}

#[test]
fn what_a_reader_left_out_is_a_finding_that_the_verdict_rests_on() {
    let rules = RuleSet::load("dungeon").unwrap();
    let at = |column| Position::new(0, column);
    let builder = || {
        let mut builder = rules.level_builder(1, 3).unwrap();
        builder.start(at(0));
        builder
    };
    let mut unmatched = builder();
    unmatched.goal(at(2)).unmatched("a statue", [at(1), at(9)]);
    let level = unmatched.build().unwrap();
    let report = check(&level);
    assert_eq!(first(&report, Kind::Unmatched).cells, [at(1)]);
    assert_eq!(Policy::new().passes(&report), Some(true));
    assert_eq!(Policy::new().with_denied(Kind::Unmatched).passes(&report), Some(false));
    let text = keygrid::report::Reporter::new(&level).check_text(&report);
    assert!(
        text.lines().next().unwrap().ends_with("rests on ignoring what is unmatched"),
        "{text}"
    );

    let mut walled = builder();
    walled.set(at(0), rules.tile("#").unwrap()).exit_in_wall("the gate is in a wall", at(2));
    let report = check(&walled.build().unwrap());
    assert_eq!(first(&report, Kind::Unsolvable).message, "the gate is in a wall");
    assert!(report.findings.iter().any(|finding| finding.message.starts_with("the start, at")));
}
