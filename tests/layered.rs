//! The layered strategy against the general one, on maps that are large enough for each of its ways
//! of searching, with every route replayed.

use fastrand::Rng;
use keygrid::{Budget, Level, Registry, Solver, Status, Strategy, Verdict};

const CELLS: &str = r##"
[cells]
"#" = "wall"
"." = "empty"
"!" = "exit"
"a-c" = "key"
"A-C" = "door"
"1-3" = "empty"
"?" = "switch"
"x" = "gate"
"i" = "ice"
"I" = { rule = "ice", paid = true }
"<>^v" = "conveyor"
"p" = "pit"
"s-t" = { rule = "teleporter", jump-cost = 2 }
"z" = { rule = "teleporter", jump-cost = 0 }
"w" = { rule = "door", opened-by = "charges", stays = true }
"m" = { rule = "when", then = { extra-cost = 3 } }
"l" = { rule = "when", leaving = true, then = { extra-cost = 70 } }
"e" = ["exit", "ice"]
"S" = { rule = "when", then = { extra-cost = 1, turn-into = "." } }
"T" = { rule = "when", leaving = true, then = { turn-into = "#" } }
"+" = { rule = "key", item = "charges" }
"F" = { rule = "pit", spreads-over = "." }
"G" = { rule = "wall", spreads-over = ".w" }
"R" = { rule = "pit", drifts = "right", wraps = true, swaps = true }
"U" = { rule = "pit", drifts = "up", wraps = true, swaps = true }
"L" = { rule = "wall", drifts = "left", wraps = true }
"D" = { rule = "wall", drifts = "down" }
[inventory]
charges = { kind = "spent", start = 3, max = 4 }
"##;

const UNIT_MOVES: &[&str] = &[
    "",
    "movement.wait = true",
    "movement.directions = 8",
    "movement.directions = { within = 2 }",
    "movement.limit = 40",
    "movement = { straight = [1, 3], reverses = false }",
    "movement = { straight = [2, 4] }",
    "move = [{ directions = 'knight', spend = 'charges' }]",
];

const OTHER_MOVES: &[&str] = &[
    "movement.wrap = true",
    "movement = { directions = 8, cost = 2, diagonal-cost = 3 }",
    "movement = { turn-cost = 5 }",
    "movement = { turn-cost = 1, turn-in-place = true, wait = true }",
    "movement.cost = 'there'",
    "movement = { if = 'there <= here + 1', cost = '1 + abs(there - here)' }",
    "movement = { wait = true, if = 'time % 3 != 1 or there == 0' }",
    "movement.cost = 0\nmove = [{ directions = 'knight' }]",
    "movement.cost = 0\nmove = [{ directions = { within = 2 } }]",
];

const GOALS: &[&str] = &[
    "goal = 'exit'",
    "goal = 'bottom-right'",
    "goal = { reach = 'bottom-right', holding = 'a' }",
    "goal = { reach = 'outside', holding = 'a' }",
    "goal = { reach = 'bottom-right', heading = 'down' }",
];

/// What a family of generated levels is made of.
struct Family<'a> {
    moves: &'a [&'a str],
    /// A level has some of these groups of glyphs.
    groups: &'a [&'a str],
    /// It has one cell of each of these.
    singles: &'a str,
    longest_side: usize,
}

impl Family<'_> {
    fn rules(&self, random: &mut Rng) -> String {
        let moves = random.choice(self.moves).unwrap();
        let mut goal = *random.choice(GOALS).unwrap();
        if moves.contains("wrap") && goal.contains("outside") {
            goal = GOALS[0];
        }
        format!("format = 1\nstart.glyph = '@'\n{moves}\n{goal}\n{CELLS}")
    }

    fn map(&self, random: &mut Rng) -> String {
        let mut glyphs = vec!['.'; random.usize(10..80)];
        glyphs.extend(vec!['#'; glyphs.len() / random.usize(2..12)]);
        for _ in 0..random.usize(1..4) {
            glyphs.extend(random.choice(self.groups).unwrap().chars());
        }
        let [height, width] =
            [0; 2].map(|_| random.usize(self.longest_side / 2..=self.longest_side));
        let mut cells =
            Vec::from_iter((0..height * width).map(|_| glyphs[random.usize(..glyphs.len())]));
        *cells.last_mut().unwrap() = '.';
        for glyph in self.singles.chars().chain("a!@".chars()) {
            cells[random.usize(..height * width)] = glyph;
        }
        cells.chunks(width).flat_map(|row| row.iter().chain(&['\n'])).collect()
    }

    /// Compares the strategies on `rounds` levels, of which a quarter must have a route to compare.
    fn check(&self, rounds: u64) {
        let registry = Registry::builtin();
        let mut solved = 0;
        for seed in 0..rounds {
            let mut random = Rng::with_seed(seed);
            let rules = self.rules(&mut random);
            let map = self.map(&mut random);
            let context = format!("seed {seed}\n{}\n{map}", rules.replace(CELLS, ""));
            let rules = registry.parse(&rules).unwrap_or_else(|error| panic!("{error}\n{context}"));
            let level = rules.level(&map).unwrap_or_else(|error| panic!("{error}\n{context}"));
            solved += u64::from(both_find_a_route(&level, &context));
        }
        assert!(4 * solved >= rounds, "only {solved} of {rounds} levels were solved by both");
    }
}

/// Asserts that the strategies agree, unless one declines or gives up.
fn both_find_a_route(level: &Level, context: &str) -> bool {
    let solver = Solver::new().with_budget(Budget::default().with_max_states(60_000));
    let Ok(found) = Solver::new().solve_by(Strategy::Layered, level) else { return false };
    let routed = Solver::new().with_route(true).solve_by(Strategy::Layered, level).unwrap();
    assert_eq!((routed.status, &routed.answer), (found.status, &found.answer), "{context}");
    if let Some(route) = &routed.route {
        let verdict = Solver::new().replay(level, route);
        let Verdict::Wins { cost, .. } = verdict else { panic!("{route}: {verdict:?}\n{context}") };
        assert_eq!(Some(cost), found.number(), "{route}\n{context}");
    }
    let expected = solver.solve_by(Strategy::General, level).unwrap();
    if matches!(expected.status, Status::Unknown(_)) {
        return false;
    }
    assert_eq!(found.answer, expected.answer, "{context}");
    routed.route.is_some()
}

const EVERY_GROUP: &[&str] =
    &["bAB", "123123", "?xx", "iii", "III", "<>^v", "p", "st", "z", "wwww", "mm", "l", "e"];

#[test]
fn small_maps_of_every_mechanic_give_the_general_answer() {
    let moves = [UNIT_MOVES, OTHER_MOVES].concat();
    Family { moves: &moves, groups: EVERY_GROUP, singles: "", longest_side: 9 }.check(1000);
}

#[test]
fn wide_fronts_give_the_general_answer() {
    let moves = [UNIT_MOVES, &["", "", "movement.wrap = true"]].concat();
    let groups = ["AB", "?xx", "I", "p", "wwww", "."];
    Family { moves: &moves, groups: &groups, singles: "bsszz^iiml", longest_side: 70 }.check(100);
}

#[test]
fn a_few_cells_may_change() {
    let moves = [UNIT_MOVES, OTHER_MOVES].concat();
    Family { moves: &moves, groups: EVERY_GROUP, singles: "SSTT+", longest_side: 7 }.check(500);
}

#[test]
fn things_may_spread() {
    let groups = ["A", "wwww", "?x", "123"];
    Family { moves: UNIT_MOVES, groups: &groups, singles: "FG", longest_side: 9 }.check(500);
}

#[test]
fn things_may_drift() {
    let moves = [UNIT_MOVES, &["movement.wait = true"; 3]].concat();
    let groups = ["RRU", "L", "DD", "RULD", "ww"];
    Family { moves: &moves, groups: &groups, singles: "R", longest_side: 7 }.check(500);
}

#[test]
fn a_front_that_narrows_again_is_followed_to_the_end() {
    // A hall, and below it one corridor that winds down to the exit.
    let width = 60;
    let turns = 100;
    let mut map = format!("@{}\n", ".".repeat(width - 1));
    map += &format!("{}\n", ".".repeat(width)).repeat(39);
    for turn in 0..turns {
        let wall = "#".repeat(width - 1);
        map += &if turn % 2 == 0 { format!("{wall}.\n") } else { format!(".{wall}\n") };
        map += &format!("{}\n", ".".repeat(width));
    }
    let rules = format!("format = 1\nstart.glyph = '@'\ngoal = 'bottom-right'\n{CELLS}");
    let level = Registry::builtin().parse(&rules).unwrap().level(&map).unwrap();
    let found = Solver::new().solve_by(Strategy::Layered, &level).unwrap();
    assert_eq!(found.number(), Some((39 + width - 1 + turns * (width + 1)) as u64));
}
