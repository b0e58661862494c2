//! The rule language, case by case: how handlers combine, and what expressions, moves, time and
//! goals mean or are refused for. `mixed` tries their combinations.

use keygrid::{
    CellRule, Direction, Error, Level, Movement, NoParams, Outcome, Position, Registry, Solver,
    Step, Strategy, Walk,
};

const COMMON: &str = "format = 1\nextends = 'dungeon'\n";

fn level_in(registry: &Registry, rules: &str, text: &str) -> Result<Level, Error> {
    registry.parse(&format!("{COMMON}{rules}"))?.level(text)
}

fn level(rules: &str, text: &str) -> Result<Level, Error> {
    level_in(&Registry::builtin(), rules, text)
}

/// The answer, on which every strategy that accepts the level must agree.
#[track_caller]
fn answer(rules: &str, text: &str) -> Option<u64> {
    let level = level(rules, text).unwrap_or_else(|error| panic!("{error}"));
    let answer = keygrid::solve(&level).number();
    for &strategy in Strategy::ALL.iter().chain(&[Strategy::Plain]) {
        if let Ok(solution) = Solver::new().solve_by(strategy, &level) {
            assert_eq!(solution.number(), answer, "{strategy}");
        }
    }
    answer
}

fn route(rules: &str, text: &str) -> String {
    Solver::new().with_route(true).solve(&level(rules, text).unwrap()).route.unwrap().to_string()
}

#[track_caller]
fn assert_refused(rules: &str, text: &str, cause: &str) {
    let error = level(rules, text).expect_err(rules).to_string();
    assert!(error.contains(cause), "{error}");
}

#[test]
fn an_extra_cost_comes_on_top_of_a_cost() {
    let rules = "[cells]\nL = { rule = 'when', leaving = true, then.extra-cost = 10 }\n\
                 m = { rule = 'empty', cost = 1 }\n\
                 S = [{ rule = 'when', then.extra-cost = 10 }, { rule = 'empty', cost = 1 }]";
    assert_eq!(answer(rules, "@Lm!"), Some(13));
    assert_eq!(answer(rules, "@S!"), Some(12));
}

#[test]
fn an_exit_wins_before_its_cell_moves_the_walker_on() {
    assert_eq!(answer("cells.X = ['exit', 'ice']", "@.X."), Some(2));
    let rules = "goal = { reach = 'exit', holding = 'a' }\ncells.X = ['ice', 'exit']";
    assert_eq!(answer(rules, "@Xa"), Some(2));
}

#[test]
fn a_handler_on_a_side_acts_in_every_way() {
    let rules = "[cells]\nW = { rule = 'when', leaving = true, if.holds = 'a', sides = 'R' }\n\
                 X = { rule = 'exit', sides = 'R' }\n\
                 T = { rule = 'teleporter', jump-cost = 1, sides = 'U' }";
    assert_eq!(answer(rules, "@W!"), None);
    assert_eq!(answer(rules, "@X."), Some(2));
    assert_eq!(answer(rules, "@T#T!"), Some(3));
}

#[test]
fn all_counts_the_larger_of_two_branches() {
    let rules = "goal = { reach = 'exit', holding = { coins = 'all' } }\n[cells.H]\nrule = 'when'\n\
                 if.holds = 'a'\nthen = { gain.coins = 2, turn-into = '.' }\n\
                 else = { gain.coins = 1, turn-into = '.' }";
    assert_eq!(answer(rules, "@aH!"), Some(3));
}

#[test]
fn opening_a_door_does_not_make_treasure_a_burden() {
    for needs in [1, 2] {
        let door = format!("{{ rule = 'door', opened-by = 'treasure', needs = {needs} }}");
        let rules = format!("carry-limit = 1\ngoal.most = 'treasure'\ncells.H = {door}");
        assert_eq!(answer(&rules, "@$$$"), Some(3));
    }
}

#[test]
fn a_taken_cell_leaves_what_is_under_it() {
    let rules = "cells.m = { rule = 'empty', cost = 5 }\ncells.a = { rule = 'key', under = 'm' }";
    assert_eq!(answer(rules, "b.a@AB!"), Some(13));
    assert_refused("cells.m = { rule = 'wall', under = '.' }", "@!", "never taken");
}

#[test]
fn a_header_number_can_stand_for_a_number_or_a_place() {
    let layout = "input.layout = ['{k}', '{grid}']\n";
    let maximum = "goal.most = 'treasure'\ninventory.treasure.max = 'k'";
    assert_eq!(answer(&format!("{layout}{maximum}"), "2\n@$$$"), Some(2));
    assert_eq!(answer(&format!("{layout}goal = [1, 'width - k']"), "2\n@...."), Some(2));
    assert_eq!(answer(&format!("{layout}movement.run = 'k'"), "3\n@.....!"), Some(2));
    assert_eq!(answer(&format!("{layout}carry-limit = 'k'"), "1\n@abAB!"), None);
    assert_eq!(answer(&format!("{layout}carry-limit = 'k'"), "2\n@abAB!"), Some(5));
    assert_refused(&format!("{layout}goal = [1, 'k']"), "9\n@.", "is off the map");
}

#[test]
fn a_fault_in_an_expression_is_pointed_at() {
    for (expression, column, cause) in [
        ("there <= hree + 1", 9, "did you mean `here`"),
        ("1 + 2 / (3 - 3)", 6, "division by zero"),
        ("2 + time", 4, "cannot be shown to repeat"),
        ("there = 1", 6, "expected an operator"),
    ] {
        let error = level(&format!("movement.if = '{expression}'"), "@!").unwrap_err();
        assert!(error.message().contains(cause), "{error}");
        let opening = "movement.if = '".len() + 1;
        assert_eq!((error.line(), error.column()), (Some(3), Some(opening + column)), "{error}");
    }
}

#[test]
fn an_expression_that_could_fail_on_a_level_refuses_that_level() {
    let rules = "input.layout = ['{k}', '{grid}']\nmovement.cost = '12 / k * k * k'";
    assert_eq!(answer(rules, "3\n@!"), Some(36));
    assert_refused(rules, "0\n@!", "`12 / k * k * k` can divide by zero");
    let rules = "input.layout = ['{k}', '{grid}']\nmovement.cost = 'k * k'";
    assert_refused(rules, "100000\n@!", "can overflow");
    assert_refused(rules, "4000000000\n@!", "can overflow");
    let rules = "movement.if = 'time % 99991 + time % 99989 >= 0'";
    assert_refused(rules, "@!", "turns to repeat");
}

#[test]
fn a_condition_on_the_value_picks_a_number_cells_handler() {
    let rules = "start = 'top-left'\ngoal = 'top-right'\n\
                 input.values = { rule = 'wall', if = 'value < 0' }";
    assert_eq!(answer(rules, "10 -1 10\n10 20 10"), Some(4));
}

#[test]
fn an_expression_keeps_the_fast_strategies() {
    let rules = "goal.most = 'treasure'\ncells.H = { rule = 'when', if = 'a + b + c >= 2' }";
    let solution = keygrid::solve(&level(rules, "ac@H$").unwrap());
    assert_eq!((solution.number(), solution.strategy), (Some(1), Strategy::Closure));
    let rules = "goal.most = 'treasure'\ncells.H = { rule = 'when', if = 'a + b == 1' }";
    assert_eq!(answer(rules, "$H@ab"), Some(1));
}

#[test]
fn each_new_form_of_move_is_written_and_read() {
    let warp = "movement.cost = 5\nmove = [{ name = 'warp', directions = { within = 2 } }]";
    assert_eq!(route(warp, "@#.!"), "(RR){warp R}");
    let turn = "start = { glyph = '@', heading = 'right' }\n\
                goal = { reach = [1, 2], heading = 'up' }\nmovement.turn-in-place = true";
    assert_eq!(route(turn, "@."), "RTU");
    let wait = "movement.wait = true\ncells.B = { rule = 'wall', blinks = '1100' }";
    assert_eq!(route(wait, "@B!"), "WWRR");
    let stop = "goal = { reach = 'exit', most = 'treasure', stops = false }";
    assert_eq!(route(stop, "@!$"), "RRL!");
    let rules = Registry::builtin().parse(&format!("{COMMON}{warp}")).unwrap();
    let text = "{warp UR}+-WTUT(DL)!";
    assert_eq!(rules.parse_route(text).unwrap().to_string(), text);
}

#[test]
fn a_patrol_walks_its_path_back_and_cannot_be_swapped_with() {
    let rules = "movement.wait = true\ncells.G = { rule = 'pit', patrols = 'LLL' }";
    assert_eq!(answer(rules, "@...G!"), None);
    assert_eq!(answer(&rules.replace(" }", ", swaps = true }"), "@..G!"), Some(4));
    assert!(level(rules, "@#G!").unwrap().warnings()[0].contains("runs into a wall"));
}

#[test]
fn reports_name_the_floor() {
    let rules = Registry::builtin().parse(&format!("{COMMON}cells.'=' = 'stairs'")).unwrap();
    let mut builder = rules.level_builder(2, 3).unwrap();
    for (index, glyph) in (0..).zip(["@", "=", ".", "A", "=", "!"]) {
        builder.set(Position::new(index / 3, index % 3), rules.tile(glyph).unwrap());
    }
    builder.floors(2);
    let level = builder.build().unwrap();
    let mut walk = Walk::new(&level);
    assert!(walk.step(Direction::NEXT_FLOOR).unwrap_err().reason.contains("nothing here leads"));
    walk.step(Direction::RIGHT).unwrap();
    walk.step(Direction::NEXT_FLOOR).unwrap();
    assert!(walk.step(Direction::LEFT).unwrap_err().reason.contains("floor 2, row 1, column 1"));
}

#[test]
fn blocks_can_be_sent_off_the_edge() {
    let rules = "goal.blocks-on = 'outside'\ncells.'%' = { rule = 'block', falls-off = true }";
    assert_eq!(answer(rules, "@%."), Some(2));
}

#[test]
fn parts_that_cannot_work_together_are_refused() {
    for (rules, cause) in [
        ("cells.F = { rule = 'key', drifts = 'up' }", "only a `pit` or a `wall`"),
        ("cells.G = { rule = 'pit', drifts = 'up', patrols = 'RL' }", "rule each other out"),
        ("cells.G = { rule = 'pit', patrols = 'RX' }", "the letters U, D, L, R and W"),
        ("cells.G = [{ rule = 'pit', blinks = '10' }, 'exit']", "one plain handler"),
        ("cells.G = { rule = 'pit', spread-over = '.' }", "did you mean `spreads-over`"),
        ("start = { glyph = '@', several = true }\nmovement.turn-cost = 1", "a single walker"),
        ("goal = { reach = 'exit', answer = 'cells-reached' }", "nothing to win"),
        ("input.values = 'empty'\ncells.'-1' = 'wall'", "is two glyphs, not a number"),
        ("movement.zzz = 1", "turn-cost"),
        ("move = [{ directions = 'knight', run = 2 }]", "not of leaps"),
        ("cells.d = { rule = 'document', amount = 'time' }", "one value for a whole level"),
    ] {
        assert_refused(rules, "@!", cause);
    }
}

#[test]
fn a_plugin_keeps_a_parameter_that_is_named_like_a_newer_field() {
    #[derive(serde::Deserialize)]
    struct Toll {
        value: u32,
    }

    impl CellRule for Toll {
        fn enter(&self, step: &mut Step) -> Outcome {
            step.add_cost(self.value + step.value_of(step.tile()) as u32);
            Outcome::Pass
        }
    }

    let registry = Registry::builtin().with_cell("toll", |toll: Toll, _| Ok(toll));
    let level = level_in(&registry, "cells.2 = { rule = 'toll', value = 30 }", "@2!").unwrap();
    assert_eq!(keygrid::solve(&level).number(), Some(34));
}

#[test]
fn a_plugin_can_charge_for_turns_and_act_after_each_move() {
    struct DearLeftTurns;

    impl Movement for DearLeftTurns {
        fn directions(&self) -> &[Direction] {
            &Direction::ORTHOGONAL
        }

        fn turn_cost(&self, from: Direction, to: Direction) -> u32 {
            if from.rows() * to.columns() > from.columns() * to.rows() { 10 } else { 0 }
        }
    }

    /// It goes off on the third turn, and kills a walker who is next to it.
    struct Bomb;

    impl CellRule for Bomb {
        fn enter(&self, _step: &mut Step) -> Outcome {
            Outcome::Blocked
        }

        fn after_move(&self, step: &mut Step) -> Outcome {
            let is_near = step.neighbor(Direction::UP).is_some_and(|cell| step.has_walker(cell));
            if step.time() == 3 && is_near { Outcome::Die } else { Outcome::Pass }
        }
    }

    let registry = Registry::builtin()
        .with_movement("dear", |NoParams, _| Ok(DearLeftTurns))
        .with_cell("bomb", |NoParams, setup| {
            setup.act_after_moves();
            setup.keep_time(4, 1).map(|()| Bomb)
        });
    let solve = |rules, text| keygrid::solve(&level_in(&registry, rules, text).unwrap()).number();
    assert_eq!(solve("movement = 'dear'", "@.\n#!"), Some(2));
    assert_eq!(solve("movement = 'dear'", "@#\n.!"), Some(12));
    assert_eq!(solve("cells.Q = 'bomb'", "@...!\n###Q#"), Some(6));
}

#[test]
fn every_bundled_puzzle_takes_at_most_twenty_short_lines() {
    let registry = Registry::builtin();
    // The others hold many kinds of cell for level designers, and are no one puzzle.
    let is_a_puzzle = |name: &&str| !["dungeon", "tiled", "ldtk", "minigrid"].contains(name);
    for name in registry.rule_sets().filter(is_a_puzzle) {
        let rules = registry.load(name).unwrap();
        let before = |text: &str, mark| text.split(mark).next().unwrap().to_owned();
        let text = before(&before(rules.text(), "[limits]"), "[[example]]");
        let is_left_out = |line: &str| {
            line.is_empty()
                || ["#", "name =", "about =", "source ="].iter().any(|it| line.starts_with(it))
        };
        let lines: Vec<&str> = text.lines().filter(|line| !is_left_out(line)).collect();
        assert!(lines.len() <= 20, "{name} has {} lines", lines.len());
        assert!(lines.iter().all(|line| line.chars().count() <= 110), "{name} has a long line");
    }
}
