//! The checker against the whole state graph, built here with nothing but `Walk`.

use std::collections::{BTreeSet, HashMap};

use keygrid::check::{Checker, Kind, Report, check};
use keygrid::{
    Budget, Fate, Level, Position, Registry, Route, RuleSet, Solver, State, Verdict, Walk,
};

const MAX_STATES: usize = 1500;

/// Every state that can be reached alive.
struct Truth {
    ids: HashMap<State, usize>,
    solvable: Vec<bool>,
    /// The cells that a move from a solvable state to a lost one enters first.
    fatal: BTreeSet<Position>,
    entered: BTreeSet<Position>,
    /// Each move, with the cells that it enters.
    moves: Vec<(usize, usize, Vec<Position>)>,
}

impl Truth {
    fn of(level: &Level) -> Option<Self> {
        let mut walks = vec![Walk::new(level)];
        let mut moves = Vec::new();
        #[allow(clippy::mutable_key_type, reason = "a state's log of reads is no part of its hash")]
        let mut ids = HashMap::from([(level.start().clone(), 0)]);
        let mut entered: BTreeSet<Position> = level.start().walkers().flatten().collect();
        for from in 0..MAX_STATES {
            let Some(walk) = walks.get(from).cloned() else { break };
            for next in walk.moves() {
                let mut after = walk.clone();
                let trail = after.step(next).unwrap();
                if after.state().fate() != Fate::Dead {
                    let to = *ids.entry(after.state().clone()).or_insert(walks.len());
                    walks.extend((to == walks.len()).then_some(after));
                    entered.extend(&trail);
                    moves.push((from, to, trail));
                }
            }
        }
        if walks.len() > MAX_STATES {
            return None;
        }
        let mut solvable: Vec<bool> =
            walks.iter().map(|walk| walk.state().fate() == Fate::Won).collect();
        while moves.iter().any(|&(from, to, _)| solvable[to] && !solvable[from]) {
            for &(from, to, _) in moves.iter().rev() {
                solvable[from] |= solvable[to];
            }
        }
        let fatal = moves.iter().filter(|&&(from, to, _)| solvable[from] && !solvable[to]);
        let fatal = fatal.filter_map(|(_, _, trail)| trail.first().copied()).collect();
        Some(Self { fatal, ids, solvable, entered, moves })
    }

    fn has_soft_lock(&self) -> bool {
        self.solvable[0] && self.solvable.contains(&false)
    }

    /// The cells that some route from `state` enters.
    fn entered_from(&self, state: usize) -> BTreeSet<Position> {
        let mut states = BTreeSet::from([state]);
        let mut known = 0;
        while std::mem::replace(&mut known, states.len()) < states.len() {
            for (from, to, _) in &self.moves {
                if states.contains(from) {
                    states.insert(*to);
                }
            }
        }
        let later = self.moves.iter().filter(|(from, ..)| states.contains(from));
        later.flat_map(|(_, _, trail)| trail).copied().collect()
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
    for missable in report.findings_of(Kind::Missable) {
        let mut walk = Walk::new(level);
        let mut taken = BTreeSet::new();
        for &next in missable.route.as_ref().unwrap().moves() {
            taken.extend(walk.step(next).unwrap());
        }
        let state = truth.ids[walk.state()];
        taken.extend(truth.entered_from(state));
        let is_lost = |cell| truth.entered.contains(cell) && !taken.contains(cell);
        assert!(truth.solvable[state] && missable.cells.iter().all(is_lost), "{text}{missable:?}");
    }
}

/// Compares `levels` random levels, and asserts that each verdict came up.
fn compare(more: &str, fixed: &str, palette: &str, levels: u64, can_strand: bool) {
    let (rules, mut seen) = (rules(more), BTreeSet::new());
    for seed in 0..levels {
        let text = map(&mut fastrand::Rng::with_seed(seed), fixed, palette);
        let level = rules.level(&text).unwrap();
        let Some(truth) = Truth::of(&level) else { continue };
        let report = Checker::new().with_every_finding(true).check(&level);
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
        let traps = report.findings_of(Kind::SoftLock);
        let fatal: BTreeSet<Position> = traps.flat_map(|trap| &trap.cells).copied().collect();
        assert_eq!(!fatal.is_empty(), truth.has_soft_lock(), "{text}");
        assert_eq!(report.is_sound(), truth.solvable[0] && fatal.is_empty(), "{text}");
        // A move that enters no cell is marked where the walker stands.
        let may_enter_nothing = ["outside", "wait", "turns"].iter().any(|word| more.contains(word));
        assert!(fatal.is_subset(&truth.fatal) || may_enter_nothing, "{text}{fatal:?}");
        assert!(fatal.is_superset(&truth.fatal), "{text}{fatal:?}");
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
fn every_kind_of_cell_at_once() {
    let cells = r#"[cells]
        "_" = "ice"
        "T" = "teleporter"
        "J" = { rule = "teleporter", jump-cost = 1 }
        "G" = { rule = "door", opened-by = "treasure", needs = 2 }
        "=" = { rule = "when", then = { turn-into = "~" } }
        "L" = { rule = "switch", switch = "latch", latches = true }
        "l" = { rule = "gate", switch = "latch" }
        "|" = { rule = "door", opened-by = "a", sides = "R" }
        "&" = { rule = "block", fills = "~" }"#;
    compare(cells, "@!", "_TTJJG$$=Ll|&~%kKaA<>v?ox", 600, true);
}

#[test]
fn keys_that_can_be_left_behind() {
    compare("", "@!a>", "aAAbBkK<>v^", 500, true);
    compare("", "@!aaA>", "aaaAAbbBkK<>v^$%", 700, true);
}

#[test]
fn drops_onto_doors() {
    let cells = "[cells]\nG = { rule = 'door', opened-by = 'treasure', needs = 2 }";
    compare(cells, "@!$$G>", "GG$>>v<aAkK", 500, true);
}

#[test]
fn blocks_in_narrow_passages() {
    let cells = "[cells]\nT = 'teleporter'\nJ = { rule = 'teleporter', jump-cost = 1 }";
    compare(cells, "@!%##", "##%TTJJkKaA$", 500, true);
}

#[test]
fn plates_and_targets() {
    let cells = "[cells]\n_ = 'plate'\n'=' = { rule = 'gate', plates = '_' }";
    compare(cells, "@!%_=", "aA$>", 150, true);
    let goal = "goal = { blocks-on = 't' }\n[cells]\nt = 'target'";
    compare(goal, "@%tt", "t%a.", 150, true);
}

#[test]
fn time_headings_and_kinds_of_move() {
    let blinking = "movement.wait = true\n[cells]\n'*' = { rule = 'pit', blinks = '110' }";
    compare(blinking, "@!*", "*aA>kK", 100, true);
    compare("[movement]\nturn-in-place = true\nstraight = [1, 2]", "@!", "aA>", 60, true);
    compare("[movement]\nreverses = false", "@!", "aAkK$", 100, true);
    let leaps = "[[move]]\nname = 'leap'\ndirections = [[0, 2], [0, -2]]\nspend = 'small key'";
    compare(leaps, "@!k", "kKaA~#", 150, true);
}

#[test]
fn floors_joined_by_stairs() {
    let rules = rules("input.layout = ['{any * grid}']\n[cells]\nS = 'stairs'");
    let mut verdicts = BTreeSet::new();
    for seed in 0..200 {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut cells: Vec<char> = (0..12)
            .map(|_| random.choice(Vec::from_iter("....#aAkK<>".chars())).unwrap())
            .collect();
        cells[..2].copy_from_slice(&['@', '!']);
        random.shuffle(&mut cells);
        let stairs = random.usize(..=6);
        let floor = |cells: &[char]| {
            format!(
                "{}S{}\n\n",
                String::from_iter(&cells[..stairs]),
                String::from_iter(&cells[stairs..])
            )
        };
        let text: String = cells.chunks(6).map(floor).collect();
        let level = rules.level(&text).unwrap();
        let truth = Truth::of(&level).unwrap();
        let report = check(&level);
        let verdict = (truth.solvable[0], truth.has_soft_lock());
        assert_eq!((report.solvable.unwrap(), report.soft_lock().is_some()), verdict, "{text}");
        assert_routes_hold(&level, &report, &truth, &text);
        verdicts.insert(verdict);
    }
    assert_eq!(verdicts.len(), 3);
}

/// A walker who may wait has the same verdicts, and is searched with no reduction.
#[test]
fn escapes_are_judged_alike_with_and_without_the_reductions() {
    let mut rescued = 0;
    for escapes in ["respawn = true, checkpoints = '+'", "reset = true, doorways = '+'"] {
        let cells = "[cells]\n'+' = 'empty'";
        let strict = rules(cells);
        let reduced = rules(&format!("escapes = {{ {escapes} }}\n{cells}"));
        let unreduced = rules(&format!("escapes = {{ {escapes} }}\nmovement.wait = true\n{cells}"));
        for seed in 0..300 {
            let text = map(&mut fastrand::Rng::with_seed(seed), "@!+%", "+kKaA<>v?x");
            let [strict, reduced, unreduced] =
                [&strict, &reduced, &unreduced].map(|rules| check(&rules.level(&text).unwrap()));
            assert_eq!(reduced.solvable, strict.solvable, "{text}");
            assert_eq!(reduced.is_sound(), unreduced.is_sound(), "{text}");
            assert!(reduced.is_sound() || !strict.is_sound(), "{text}");
            rescued += usize::from(reduced.is_sound() && !strict.is_sound());
        }
    }
    assert!(rescued > 5, "{rescued}");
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
