//! The checker against the whole state graph, built here with nothing but `Walk`.

use std::collections::{BTreeSet, HashMap};

use keygrid::check::{Checker, Kind, Report, check};
use keygrid::{
    Budget, Fate, Level, Position, Registry, Route, RuleSet, Solver, State, Verdict, Walk,
};

const MOST_STATES: usize = 1500;

/// Every state that can be reached alive.
struct Truth {
    ids: HashMap<State, usize>,
    solvable: Vec<bool>,
    /// The cells that a move from a solvable state to a lost one enters first.
    fatal: BTreeSet<Position>,
    entered: BTreeSet<Position>,
}

impl Truth {
    fn of(level: &Level) -> Option<Self> {
        let (mut walks, mut edges) = (vec![Walk::new(level)], Vec::new());
        let mut ids = HashMap::from([(level.start().clone(), 0)]);
        let mut entered: BTreeSet<Position> = level.start().walkers().flatten().collect();
        for from in 0..MOST_STATES {
            let Some(walk) = walks.get(from).cloned() else { break };
            for next in walk.moves() {
                let mut after = walk.clone();
                let trail = after.step(next).unwrap();
                if after.state().fate() != Fate::Dead {
                    let to = *ids.entry(after.state().clone()).or_insert(walks.len());
                    walks.extend((to == walks.len()).then_some(after));
                    edges.push((from, to, trail.first().copied()));
                    entered.extend(trail);
                }
            }
        }
        if walks.len() > MOST_STATES {
            return None;
        }
        let mut solvable: Vec<bool> =
            walks.iter().map(|walk| walk.state().fate() == Fate::Won).collect();
        while edges.iter().any(|&(from, to, _)| solvable[to] && !solvable[from]) {
            edges.iter().rev().for_each(|&(from, to, _)| solvable[from] |= solvable[to]);
        }
        let fatal = edges.iter().filter(|&&(from, to, _)| solvable[from] && !solvable[to]);
        Some(Self { fatal: fatal.filter_map(|edge| edge.2).collect(), ids, solvable, entered })
    }

    /// Whether a win is left before the last move of `route`, and after it.
    fn around_last_move(&self, level: &Level, route: &Route) -> (bool, bool) {
        let (mut walk, mut before) = (Walk::new(level), false);
        for &next in route.moves() {
            before = self.solvable[self.ids[walk.state()]];
            walk.step(next).unwrap();
        }
        (before, self.solvable[self.ids[walk.state()]])
    }
}

fn rules(more: &str) -> RuleSet {
    Registry::builtin().parse(&format!("format = 1\nextends = \"dungeon\"\n{more}")).unwrap()
}

/// A small map of floor and walls with one of each of `fixed`, and some of `palette`.
fn map(random: &mut fastrand::Rng, fixed: &str, palette: &str) -> String {
    let (height, width) = [(1, 12), (2, 7), (3, 5), (4, 4), (3, 6)][random.usize(..5)];
    let walls = if height == 1 { 0 } else { random.u32(..35) };
    let mut cells: Vec<char> =
        (0..height * width).map(|_| if random.u32(..100) < walls { '#' } else { '.' }).collect();
    let things: Vec<char> = (0..random.usize(2..9))
        .map(|_| random.choice(Vec::from_iter(palette.chars())).unwrap())
        .collect();
    cells.iter_mut().zip(fixed.chars().chain(things)).for_each(|(cell, thing)| *cell = thing);
    random.shuffle(&mut cells);
    cells.chunks(width).map(|row| String::from_iter(row) + "\n").collect()
}

fn assert_routes_hold(level: &Level, report: &Report, truth: &Truth, text: &str) {
    assert!(
        report.route.is_some() == (report.solvable == Some(true)) || !report.is_complete(),
        "{text}"
    );
    if let Some(route) = &report.route {
        assert!(
            matches!(Solver::new().replay(level, route), Verdict::Wins { .. }),
            "{text}{route}"
        );
    }
    for trap in report.findings_of(Kind::SoftLock) {
        let (before, after) = truth.around_last_move(level, trap.route.as_ref().unwrap());
        assert!(!after && (before || trap.message.contains("perhaps sooner")), "{text}{trap:?}");
    }
}

/// Compares `levels` random levels, and asserts that each verdict came up.
fn compare(more: &str, fixed: &str, palette: &str, levels: u64, can_strand: bool) {
    let (rules, mut seen) = (rules(more), BTreeSet::new());
    for seed in 0..levels {
        let text = map(&mut fastrand::Rng::with_seed(seed), fixed, palette);
        let level = rules.level(&text).unwrap();
        let Some(truth) = Truth::of(&level) else { continue };
        let report = check(&level);
        assert_eq!(
            (report.solvable, report.is_complete()),
            (Some(truth.solvable[0]), true),
            "{text}"
        );
        assert_eq!(Checker::new().is_solvable(&level), Ok(truth.solvable[0]), "{text}");
        assert_eq!(
            report.findings_of(Kind::Unsolvable).count(),
            usize::from(!truth.solvable[0]),
            "{text}"
        );
        let fatal: BTreeSet<Position> =
            report.findings_of(Kind::SoftLock).map(|trap| trap.cells[0]).collect();
        assert!(
            fatal == truth.fatal || (more.contains("outside") && fatal.is_superset(&truth.fatal)),
            "{text}{fatal:?}"
        );
        assert_routes_hold(&level, &report, &truth, &text);
        seen.insert((truth.solvable[0], !fatal.is_empty()));

        let rounds = Checker::new().progression(&level).unwrap();
        let cells = level.grid().iter().map(|(cell, _)| cell);
        let reached: BTreeSet<Position> =
            cells.filter(|&cell| rounds.round_of(cell).is_some()).collect();
        // Where the goal is to hold things, the rounds may go on past the moment of winning.
        assert!(
            reached == truth.entered
                || (more.contains("goal") && reached.is_superset(&truth.entered)),
            "{text}"
        );
        assert_eq!(report.progression.unwrap().rounds, rounds.rounds, "{text}");
        assert!(
            rounds
                .out_of_reach
                .iter()
                .flat_map(|it| &it.cells)
                .all(|cell| !truth.entered.contains(cell)),
            "{text}"
        );

        for key in report.keys.iter().filter(|_| !more.contains("goal")) {
            let glyph = text
                .lines()
                .nth(key.cells[0].row as usize)
                .unwrap()
                .chars()
                .nth(key.cells[0].column as usize);
            let without = Truth::of(&rules.level(&text.replace(glyph.unwrap(), ".")).unwrap());
            assert!(
                without.is_none_or(|without| key.required == Some(!without.solvable[0])),
                "{text}{key:?}"
            );
        }

        let starved =
            Checker::new().with_budget(Budget::default().with_max_states(seed % 40)).check(&level);
        assert!(starved.solvable.is_none_or(|solvable| solvable == truth.solvable[0]), "{text}");
        assert!(!starved.is_sound() || fatal.is_empty(), "{text}");
        assert!(starved.soft_lock().is_none() || !fatal.is_empty(), "{text}");
        assert_routes_hold(&level, &starved, &truth, &text);
    }
    assert_eq!(seen.len(), 2 + usize::from(can_strand), "{seen:?}");
}

#[test]
fn kept_keys_never_strand() {
    compare("", "@!", "abcABC$~!", 300, false);
}

#[test]
fn small_keys() {
    compare("", "@!kK", "kkKKKaA$~", 600, true);
}

#[test]
fn ledges_switches_pits_and_spent_keys() {
    compare("", "@!", "kKaA<>^v?ox~$", 500, true);
}

#[test]
fn blocks_among_all_the_rest() {
    compare("", "@!%", "kKaA<>v?ox~$", 200, true);
}

#[test]
fn locks_with_other_prices() {
    let cells = r#"[cells]
        "2" = { rule = "door", opened-by = "small key", needs = 2 }
        "M" = { rule = "door", opened-by = ["small key", "a"] }
        "R" = { rule = "when", if = { holds = { "small key" = 2 } }, then = { spend = "small key", turn-into = "." } }
        "j" = { rule = "key", item = "small key", amount = 2 }
        "C" = { rule = "door", opened-by = "small key", spends = false }
        "T" = { rule = "door", opened-by = "small key", stays = true }"#;
    compare(cells, "@!kk", "kKK22MMRaaCT", 400, true);
}

#[test]
fn pockets_that_fill_up() {
    compare("carry-limit = 1", "@!", "abABkK", 150, true);
    compare("[inventory]\n\"small key\" = { kind = \"spent\", max = 1 }", "@!kK", "kK", 200, true);
}

#[test]
fn a_key_that_bars_a_way() {
    compare(
        "[cells]\n\"S\" = { rule = \"when\", if = { lacks = \"a\" } }",
        "@!a",
        "SSAbB>",
        200,
        true,
    );
}

#[test]
fn rides_and_jumps() {
    let cells = r#"[cells]
        "_" = "ice"
        "→←" = "conveyor"
        "T" = "teleporter"
        "J" = { rule = "teleporter", jump-cost = 1 }"#;
    compare(cells, "@!", "__→←TTJJaAkK>~", 400, true);
}

#[test]
fn two_walkers() {
    let start = "start = { glyph = \"@\", several = true }";
    compare(start, "@@!#", "kKKaA#", 60, true);
    compare(start, "@@!#", "><aA##", 60, true);
}

#[test]
fn from_outside() {
    compare("start = \"outside\"\n[cells]\n\"@\" = \"empty\"", "!####", "kKKaA>#", 300, true);
}

#[test]
fn other_goals() {
    compare(
        "goal = { reach = \"exit\", holding = { treasure = \"all\" } }",
        "@!$",
        "kKKaA$",
        200,
        true,
    );
    compare("goal = { reach = \"bottom-right\", yes-no = true }", "@", "kKKaA", 200, true);
    compare("goal = \"every-key\"", "@a", "bABkK>", 150, true);
    compare("goal = { reach = \"exit\", most = \"treasure\" }", "@!$", "kKaA$>", 100, true);
}

#[test]
fn other_movements() {
    compare("[movement]\ndirections = [\"R\", \"D\"]", "@!", "aAkK", 150, true);
    compare("[movement]\nwrap = true", "@!##", "kKKaA#", 200, true);
}

#[test]
fn under_a_limit_only_a_trap_within_it_counts() {
    let (free, limited, mut traps) = (rules(""), rules("[movement]\nlimit = 5"), 0);
    for seed in 0..400 {
        let text = map(&mut fastrand::Rng::with_seed(seed), "@!", "kKaA<>v");
        let (level, lifted) = (limited.level(&text).unwrap(), free.level(&text).unwrap());
        let (Some(truth), Some(timed)) = (Truth::of(&lifted), Truth::of(&level)) else { continue };
        let report = check(&level);
        assert_eq!(report.solvable, Some(timed.solvable[0]), "{text}");
        let can_strand =
            timed.solvable[0] && timed.ids.keys().any(|state| !truth.solvable[truth.ids[state]]);
        assert_eq!(report.soft_lock().is_some(), can_strand, "{text}");
        assert_routes_hold(&level, &report, &truth, &text);
        traps += usize::from(can_strand);
    }
    assert!(traps > 5);
}
