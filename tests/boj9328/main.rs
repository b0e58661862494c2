//! Baekjoon 9328: its traps by name, and its answers against a naive solver.

#![cfg(feature = "cli")]

#[path = "../common/mod.rs"]
mod common;
mod naive;

use std::sync::LazyLock;

use keygrid::{Registry, RuleSet, Solver, Strategy, Verdict};
use naive::Building;

static RULES: LazyLock<RuleSet> = LazyLock::new(|| RuleSet::load("boj9328").unwrap());
/// Both sides of a chunk's edges, and the judge's own limit.
const SIZES: [usize; 13] = [1, 2, 3, 4, 5, 8, 17, 33, 62, 63, 64, 65, 100];

fn by(strategy: Strategy, text: &str) -> u64 {
    let (level, solver) = (RULES.level(text).unwrap(), Solver::new().with_route(true));
    let solution = solver.solve_by(strategy, &level).unwrap();
    let verdict = solver.replay(&level, solution.route.as_ref().unwrap());
    assert!(
        matches!(verdict, Verdict::Wins { collected, .. } if collected == solution.number()),
        "{verdict:?} on\n{text}"
    );
    solution.number().unwrap()
}

fn answer(building: &Building) -> u64 {
    keygrid::solve(&RULES.level(&building.text()).unwrap()).number().unwrap()
}

#[track_caller]
fn assert_documents(rows: &str, keys: &str, expected: u64) {
    let building = Building { rows: rows.split(' ').map(Vec::from).collect(), keys: keys.into() };
    assert_eq!(
        [Strategy::Closure, Strategy::General].map(|strategy| by(strategy, &building.text())),
        [expected; 2]
    );
}

#[test]
fn a_document_on_the_border_or_in_a_corner_is_taken() {
    assert_documents("$*$ *** *$*", "", 3);
}

#[test]
fn a_key_on_the_border_or_in_a_corner_is_taken() {
    assert_documents("a**b **** A$*B ****", "", 1);
    assert_documents("*a** **** *$A. ****", "", 1);
}

#[test]
fn a_door_on_the_border_or_in_a_corner_needs_its_key() {
    assert_documents("*A* *$* ***", "", 0);
    assert_documents("*A* *$* ***", "a", 1);
    assert_documents("*** *** *$* ..B", "ab", 1);
}

#[test]
fn a_border_door_opens_when_its_key_comes_later() {
    assert_documents("*B*** *$*b* ***A* a**.*", "", 1);
}

#[test]
fn stacked_doors_need_all_their_keys() {
    assert_documents("***** ABC$* *****", "abc", 1);
    assert_documents("***** ABC$* *****", "ac", 0);
}

#[test]
fn diagonal_contact_is_no_way_in() {
    assert_documents(".** *$* **.", "", 0);
}

#[test]
fn a_document_with_many_ways_to_it_counts_once() {
    assert_documents("a.A .$. A.a", "", 1);
}

#[test]
fn the_key_line_zero_means_no_keys() {
    assert_eq!(by(Strategy::Closure, "3 3\n*A*\n*$*\n***\n0"), 0);
}

#[test]
fn keys_are_not_carried_between_cases() {
    let run = common::keygrid(
        &["solve"],
        "3\n3 3\naA*\n*$*\n***\nb\n3 3\n*A*\n*$*\n***\n0\n3 3\n*B*\n*$*\n***\n0\n",
    );
    assert_eq!((run.code, run.out.as_str()), (0, "1\n0\n0\n"));
}

#[test]
fn closure_equals_general_equals_naive() {
    let mut random = fastrand::Rng::with_seed(1);
    for (height, width) in SIZES.into_iter().flat_map(|height| SIZES.map(|width| (height, width))) {
        let building =
            Building::random(&mut random, height, width, if height * width < 300 { 4 } else { 2 });
        let (text, expected) = (building.text(), building.documents());
        assert_eq!(
            [Strategy::Closure, Strategy::General].map(|strategy| by(strategy, &text)),
            [expected; 2],
            "{text}"
        );
    }
}

#[test]
fn every_vector_path_and_any_number_of_jobs_equal_naive() {
    let mut random = fastrand::Rng::with_seed(2);
    let sizes = SIZES
        .into_iter()
        .flat_map(|height| SIZES.map(|width| (height, width)))
        .chain([(3, 30_000), (129, 257)]);
    let mut buildings: Vec<Building> =
        sizes.map(|(height, width)| Building::random(&mut random, height, width, 26)).collect();
    buildings.extend((0..120).map(|round| {
        let (height, width) = (random.usize(5..200), random.usize(5..140));
        Building::corridors(&mut random, height, width, [3, 20, 150][round % 3])
    }));
    let input = format!(
        "{}\n{}",
        buildings.len(),
        buildings.iter().map(Building::text).collect::<String>()
    );
    let expected: Vec<String> =
        buildings.iter().map(|building| building.documents().to_string()).collect();
    let mut outputs = Vec::new();
    let paths = common::vector_paths();
    // No processor has more paths than there are runs.
    assert!(paths.len() <= 3);
    for (&path, jobs) in paths.iter().cycle().zip(["1", "2", "7"]) {
        let run =
            common::keygrid_on_vector_path(path, &["solve", "--route", "--jobs", jobs], &input);
        assert_eq!(run.out.lines().step_by(2).collect::<Vec<_>>(), expected, "{path}");
        outputs.push(run.out);
    }
    assert!(outputs.iter().all(|output| *output == outputs[0]), "the routes differ");
}

#[test]
fn rotating_mirroring_or_renaming_letters_keeps_the_answer() {
    let mut random = fastrand::Rng::with_seed(3);
    for _ in 0..200 {
        let (height, width) = (random.usize(1..40), random.usize(1..40));
        let building = Building::random(&mut random, height, width, 26);
        let rows = (0..width)
            .map(|column| building.rows.iter().rev().map(|row| row[column]).collect())
            .collect();
        let rotated = Building { rows, ..building.clone() };
        let mirrored =
            Building { rows: building.rows.iter().rev().cloned().collect(), ..building.clone() };
        let mut letters: Vec<u8> = (0..26).collect();
        random.shuffle(&mut letters);
        let rename = |glyph: &u8| {
            if glyph.is_ascii_alphabetic() {
                (glyph & 0x60) + 1 + letters[usize::from(glyph & 31) - 1]
            } else {
                *glyph
            }
        };
        let rename_all = |glyphs: &Vec<u8>| glyphs.iter().map(rename).collect();
        let renamed = Building {
            rows: building.rows.iter().map(rename_all).collect(),
            keys: rename_all(&building.keys),
        };
        assert_eq!(
            [rotated, mirrored, renamed].map(|other| answer(&other)),
            [answer(&building); 3],
            "{}",
            building.text()
        );
    }
}

#[test]
fn a_further_key_never_lowers_the_answer() {
    let (mut random, mut rises) = (fastrand::Rng::with_seed(4), 0);
    for _ in 0..300 {
        let mut building = Building::random(&mut random, 12, 20, 26);
        let before = answer(&building);
        building.keys.push(random.u8(b'a'..=b'z'));
        assert!(answer(&building) >= before, "{}", building.text());
        rises += usize::from(answer(&building) > before);
    }
    assert!(rises > 10, "the keys hardly ever mattered");
}

#[test]
fn an_edited_copy_with_other_glyphs_gets_the_closure_too() {
    let edited = include_str!("../../rules/boj9328.toml")
        .replace("\"*\" =", "\"█\" =")
        .replace("\"$\" =", "\"💎\" =");
    let level =
        Registry::builtin().parse(&edited).unwrap().level("3 4\n████\na.A💎\n█💎██\n0").unwrap();
    let solution = keygrid::solve(&level);
    assert_eq!((solution.number(), solution.strategy), (Some(2), Strategy::Closure));
}
