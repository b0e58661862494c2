//! Holds `landmarks` to `plain` on seeded random levels, and replays every route.

use fastrand::Rng;
use keygrid::{
    CellRule, Direction, Item, Level, Movement, NoParams, Outcome, Properties, Registry, RuleSet,
    Solver, Status, Step, Strategy, Verdict, Walk,
};

/// Opens for `a` alone, or for `b` and `c` together, and looks no further than it must.
struct Riddle([Item; 3]);

impl CellRule for Riddle {
    fn enter(&self, step: &mut Step) -> Outcome {
        let [a, b, c] = self.0;
        if step.holds(a) || (step.holds(b) && step.holds(c)) { Outcome::Pass } else { Outcome::Die }
    }

    fn properties(&self) -> Properties {
        Properties::SIMPLE
    }
}

/// Climbing costs more than coming down.
struct Hillside;

impl Movement for Hillside {
    fn directions(&self) -> &[Direction] {
        &Direction::ORTHOGONAL
    }

    fn cost(&self, direction: Direction) -> u32 {
        (3 - 2 * direction.rows()) as u32
    }
}

const CELLS: &str = r##"
[cells]
"#" = "wall"
"." = "empty"
"a-h" = "key"
"A-F" = "door"
"!" = "exit"
"~" = { rule = "empty", cost = 4 }
"^" = "pit"
"$" = { rule = "document", item = "gems" }
"*" = { rule = "document", item = "gems", amount = 3 }
"G" = { rule = "door", opened-by = "gems", needs = 2 }
"+" = { rule = "door", opened-by = ["a", "b"] }
"|" = { rule = "door", opened-by = ["c", "d"], needs = "any", cost = 3 }
"2" = { rule = "door", opened-by = ["a", "b", "c"], needs = 2 }
"?" = "riddle"
"X" = [{ rule = "door", opened-by = "a" }, { rule = "exit" }]
"&" = [{ rule = "key", item = "a" }, { rule = "key", item = "d" }]
"=" = { rule = "key", item = "b", stays = true, cost = 2 }
"##;

fn rules(fields: &str) -> RuleSet {
    let registry = Registry::builtin()
        .with_cell("riddle", |NoParams, setup| {
            Ok(Riddle(["a", "b", "c"].map(|name| setup.key(name))))
        })
        .with_movement("hillside", |NoParams, _| Ok(Hillside));
    registry
        .parse(&format!(
            "format = 1\nstart = {{ glyph = \"@\", several = true }}\n{fields}\n{CELLS}"
        ))
        .unwrap()
}

/// A tree of corridors with no border, less `loops` walls in a hundred.
fn maze(rng: &mut Rng, height: usize, width: usize, loops: u32) -> Vec<Vec<char>> {
    let (mut rows, mut growing) = (vec![vec!['#'; width]; height], vec![(0usize, 0usize)]);
    rows[0][0] = '.';
    while !growing.is_empty() {
        let pick = rng.usize(growing.len().saturating_sub(3)..growing.len());
        let (row, column) = growing[pick];
        let around = [
            (row + 2, column),
            (row.wrapping_sub(2), column),
            (row, column + 2),
            (row, column.wrapping_sub(2)),
        ];
        let fresh: Vec<_> = around
            .into_iter()
            .filter(|&(r, c)| r < height && c < width && rows[r][c] == '#')
            .collect();
        match rng.choice(fresh) {
            Some((r, c)) => {
                (rows[r][c], rows[(row + r) / 2][(column + c) / 2]) = ('.', '.');
                growing.push((r, c));
            }
            None => drop(growing.remove(pick)),
        }
    }
    rows.iter_mut().flatten().filter(|_| rng.u32(..100) < loops).for_each(|cell| *cell = '.');
    rows
}

/// Puts each of `always` and most of `often` on the floor, and perhaps a few walls, which split the maze.
fn furnish(rng: &mut Rng, mut rows: Vec<Vec<char>>, always: &str, often: &str) -> String {
    let mut floor: Vec<&mut char> =
        rows.iter_mut().flatten().filter(|cell| **cell == '.').collect();
    rng.shuffle(&mut floor);
    let glyphs = always.chars().chain(often.chars().filter(|_| rng.u32(..10) < 7));
    floor.into_iter().zip(glyphs).for_each(|(cell, glyph)| *cell = glyph);
    rows.into_iter().map(|row| row.into_iter().chain(['\n']).collect::<String>()).collect()
}

/// Returns whether the level can be won.
fn agree(level: &Level, text: &str) -> bool {
    let solver = Solver::new().with_route(true);
    let ours = solver
        .solve_by(Strategy::Landmarks, level)
        .unwrap_or_else(|error| panic!("{error}\n{text}"));
    let reference = Solver::new().solve_by(Strategy::Plain, level).unwrap();
    assert_eq!((ours.status, ours.answer), (reference.status, reference.answer), "\n{text}");
    if ours.status == Status::Solved {
        let verdict = solver.replay(level, ours.route.as_ref().unwrap());
        assert!(
            matches!(verdict, Verdict::Wins { cost, collected, .. }
                if Some(collected.unwrap_or(cost)) == ours.number()),
            "{verdict:?}\n{text}"
        );
    }
    ours.status == Status::Solved
}

/// `side` is the most rows and columns.
fn compare(fields: &str, cases: u64, side: usize, always: &str, often: &str) {
    let (rules, mut won) = (rules(fields), 0);
    for seed in 0..cases {
        let mut rng = Rng::with_seed(seed);
        let (height, width) =
            (rng.usize(1..=side).max(rng.usize(1..=side)), rng.usize(side - 2..=side));
        let loops = [0, 0, 8, 25, 100][rng.usize(..5)];
        let rows = maze(&mut rng, height, width, loops);
        let text = furnish(&mut rng, rows, always, often);
        won += u64::from(agree(&rules.level(&text).unwrap(), &text));
    }
    // A goal that only counts is never lost.
    let can_lose = fields.contains("reach") || !fields.contains("most");
    assert!(cases / 10 < won && (won < cases || !can_lose), "{won} of {cases} levels can be won");
}

const EVERY_KEY: &str = "goal = \"every-key\"";
const EXIT: &str = "goal = \"exit\"";

#[test]
fn one_walker_in_trees_loops_and_rooms() {
    compare(EVERY_KEY, 1500, 13, "@", "abcdefghABCDE");
}

#[test]
fn repeated_keys_and_keyless_doors() {
    compare(EVERY_KEY, 1500, 11, "@", "aaabbccdeAABCF");
}

#[test]
fn two_walkers_who_wait_for_each_other() {
    compare(EVERY_KEY, 600, 7, "@@", "abcdeABCD##");
    compare(EVERY_KEY, 400, 7, "@@", "aabbcABC###");
}

#[test]
fn three_and_four_walkers() {
    compare(EVERY_KEY, 200, 5, "@@@", "abcdABC##");
    compare(EVERY_KEY, 120, 5, "@@@@", "aabcAB#####");
}

#[test]
fn exits_with_keys_that_may_not_be_needed() {
    compare(EXIT, 1500, 9, "@!", "!XabcdeaAABBCCDDE");
    compare(EXIT, 300, 7, "@@!", "XabcAABBC#");
}

#[test]
fn exits_and_goal_cells_that_ask_for_things() {
    compare("goal = { reach = \"exit\", every-key = true }", 600, 9, "@!", "!XabcdABC");
    compare(
        "goal = { reach = \"top-left\", holding = { a = 1, gems = 2 } }",
        800,
        9,
        "@$$a",
        "$$bcABG",
    );
    compare("goal = { reach = \"top-left\", every-key = true }", 400, 5, "@@", "aabcAB#");
    compare("goal = { holding = { gems = \"all\" } }", 500, 9, "@$$", "$$$abABG");
}

#[test]
fn doors_of_the_users_own() {
    compare(EVERY_KEY, 1200, 9, "@", "abcde&=+|2?^");
    compare(EXIT, 1200, 9, "@!", "abcd$$$GG++||22??#");
    compare(EVERY_KEY, 300, 7, "@@", "abcd&+|2?#");
}

#[test]
fn costs_that_differ_by_cell_and_direction() {
    compare(EVERY_KEY, 700, 11, "@", "abcde=ABC|~~~~~~~~");
    compare(&format!("{EVERY_KEY}\nmovement = \"hillside\""), 700, 11, "@", "abcdefABC~~~");
    compare(&format!("{EVERY_KEY}\nmovement = \"hillside\""), 200, 7, "@@", "abcdAB~~~");
}

#[test]
fn diagonals_leaps_and_wrapping() {
    for movement in [
        "directions = 8, cost = 2, diagonal-cost = 3",
        "wrap = true",
        "directions = 8, wrap = true",
        "directions = [\"UUL\", \"UUR\", \"DDL\", \"DDR\", \"ULL\", \"URR\", \"DLL\", \"DRR\"]",
    ] {
        compare(&format!("{EVERY_KEY}\nmovement = {{ {movement} }}"), 400, 7, "@", "abcdeABCD###");
    }
}

#[test]
fn starting_keys_and_a_limit_on_moves() {
    compare(
        &format!("{EVERY_KEY}\ninventory = {{ a = {{ start = 1 }} }}"),
        400,
        9,
        "@",
        "abcdAABC",
    );
    compare(&format!("{EVERY_KEY}\nmovement = {{ limit = 30 }}"), 600, 9, "@", "abcdeABC");
}

#[test]
fn the_most_within_a_limit() {
    let fields = |goal: &str, movement: &str| {
        format!("goal = {{ most = 'gems'{goal} }}\nmovement = {{ {movement} }}")
    };
    let exit = ", reach = 'exit', stops = false";
    compare(&fields("", "limit = 12"), 150, 7, "@$", "$$$**aAG~");
    compare(&fields(exit, "limit = 16"), 300, 7, "@!", "$$$$**!X~aAbB#");
    compare(&fields(exit, "limit = 9, wrap = true"), 100, 7, "@!", "$$$$$$*G#");
    let corner = ", reach = 'top-left', holding = { a = 1 }, stops = false";
    compare(&fields(corner, "limit = 20"), 200, 7, "@a", "$$$**bBG+");
}

#[test]
fn floors_joined_everywhere() {
    let layout = "input.layout = ['{floors} {height} {width}', '{floors * grid}']";
    let rules = rules(&format!("{EVERY_KEY}\nmovement.directions = 6\n{layout}"));
    let mut won = 0;
    for seed in 0..200 {
        let mut rng = Rng::with_seed(seed);
        let rows = maze(&mut rng, 9, 5, 0);
        let text = format!("3 3 5\n{}", furnish(&mut rng, rows, "@", "abcdeABCD######"));
        won += u64::from(agree(&rules.level(&text).unwrap(), &text));
    }
    assert!(20 < won && won < 200, "{won} levels can be won");
}

#[test]
fn games_resumed_half_way() {
    let (rules, mut moved) = (rules(EVERY_KEY), 0);
    for seed in 0..400 {
        let mut rng = Rng::with_seed(seed);
        let rows = maze(&mut rng, 5, 7, 15);
        let text = furnish(&mut rng, rows, if seed % 2 == 0 { "@" } else { "@@" }, "aabcde=ABC$$G");
        let level = rules.level(&text).unwrap();
        let mut walk = Walk::new(&level);
        for _ in 0..rng.u32(..25) {
            moved += rng.choice(walk.moves()).map_or(0, |next| walk.step(next).unwrap().len());
        }
        agree(&walk.remainder(), &format!("{text}{:?}", walk.state()));
    }
    assert!(moved > 2000);
}
