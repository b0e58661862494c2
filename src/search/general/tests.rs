//! Holds the guided searches to the plain one. A small level is solved before `general` would turn
//! to them, so these tests call them directly.

use fastrand::Rng;

use super::astar::{self, LowerBound};
use super::relaxed_bound::RelaxedBound;
use crate::budget::Meter;
use crate::graph::Relaxation;
use crate::search::{Found, Job};
use crate::{
    Budget, CellRule, Direction, Level, NoParams, Outcome, Registry, RuleSet, Solver, Status, Step,
    Strategy, Verdict,
};

/// Promises nothing, and swaps the cells above and below itself if they differ, at a cost.
struct Swapper;

impl CellRule for Swapper {
    fn enter(&self, step: &mut Step) -> Outcome {
        if let Some(above) = step.neighbor(Direction::UP)
            && let Some(below) = step.neighbor(Direction::DOWN)
            && let Some((upper, lower)) = step.tile_at(above).zip(step.tile_at(below))
            && upper != lower
        {
            step.set_tile(above, lower);
            step.set_tile(below, upper);
            step.add_cost(2);
        }
        Outcome::Pass
    }
}

const CELLS: &str = r#"
[cells]
"_" = "ice"
"T" = "teleporter"
"," = { rule = "empty", cost = 0 }
"&" = { rule = "block", fills = "~" }
"s" = "swapper"
"r" = { rule = "when", then = { turn-into = "k" } }
"#;

fn dungeon(fields: &str) -> RuleSet {
    let registry = Registry::builtin().with_cell("swapper", |NoParams, _| Ok(Swapper));
    registry.parse(&format!("format = 1\nextends = 'dungeon'\n{fields}\n{CELLS}")).unwrap()
}

/// A map of 4 by 5 cells with each of `always` and most of `often`.
fn random_map(random: &mut Rng, always: &str, often: &str) -> String {
    let things: String = often.chars().filter(|_| random.u8(..10) < 7).collect();
    let mut cells: Vec<char> = format!("{:.<20}", things + always).chars().collect();
    random.shuffle(&mut cells);
    cells.chunks(5).map(String::from_iter).collect::<Vec<_>>().join("\n")
}

/// The lowest cost by the plain search, unless that needs too many states.
fn plain_cost(level: &Level) -> Option<Option<u64>> {
    let solver = Solver::new().with_budget(Budget::new().with_max_states(3000));
    let solution = solver.solve_by(Strategy::Plain, level).unwrap();
    (!matches!(solution.status, Status::Unknown(_))).then_some(solution.number())
}

/// The lowest cost by A* under `bound`, whose route must replay at that cost.
fn guided_cost(level: &Level, bound: &mut impl LowerBound, meter: &mut Meter) -> Option<u64> {
    match astar::search(&Job::new(level, true), bound, u64::MAX, meter).unwrap().unwrap() {
        Found::Solved(cost, route) => {
            let verdict = Solver::new().replay(level, &route.unwrap());
            assert!(
                matches!(verdict, Verdict::Wins { cost: own, .. } if own == cost),
                "{verdict:?}"
            );
            Some(cost)
        }
        _ => None,
    }
}

/// The relaxation at its fixed point, unless that takes too long.
fn relaxation(level: &Level) -> Option<Relaxation<'_>> {
    let mut relaxation = Relaxation::new(level, &Job::new(level, false).profile().handling);
    while relaxation.advance().ok()? {
        if relaxation.work() > 20_000 {
            return None;
        }
    }
    Some(relaxation)
}

#[test]
fn the_relaxed_bound_gives_the_plain_answer_at_every_refinement() {
    let budget = Budget::new();
    let mut random = Rng::with_seed(1);
    let mut solved = 0;
    let mut disproved = 0;
    let mut refined = 0;
    for (fields, always, often) in [
        ("", "@!", "######kkKKKaA%"),
        ("", "@!", "#####%&~~~?xo>"),
        ("", "@!", "#####___TT%kK"),
        ("", "@!", "######,,,,,%kK"),
        ("", "@!", "########sKk"),
        ("", "@!", "######rkKKKK"),
        ("movement = { cost = 0 }", "@!", "######%kKK"),
        ("movement = { wrap = true, limit = 4 }", "@!", "########%kKK"),
        ("start = { glyph = '@', several = true }", "@@!", "##########%kK"),
        ("goal = { reach = 'exit', holding = { treasure = 'all' } }", "@!$$", "#####$%>"),
    ] {
        let rules = dungeon(fields);
        for _ in 0..60 {
            let text = random_map(&mut random, always, often);
            let level = rules.level(&text).unwrap();
            let Some((expected, relaxation)) = plain_cost(&level).zip(relaxation(&level)) else {
                continue;
            };
            if !relaxation.can_be_won() {
                assert_eq!(expected, None, "{fields}\n{text}");
                disproved += 1;
                continue;
            }
            let meter = &mut Meter::new(&budget);
            let mut bound = RelaxedBound::new(relaxation, meter).unwrap();
            loop {
                assert_eq!(guided_cost(&level, &mut bound, meter), expected, "{fields}\n{text}");
                let Some(event) = bound.next_event() else { break };
                bound.track(event, meter).unwrap();
                refined += 1;
            }
            solved += usize::from(expected.is_some());
        }
    }
    assert!(solved > 200 && disproved > 50 && refined > 20, "{solved}, {disproved}, {refined}");
}
