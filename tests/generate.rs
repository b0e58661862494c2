//! `keygrid gen`, and the `[limits]` that it keeps to.

#![cfg(feature = "cli")]

mod common;

use common::{keygrid, keygrid_in};
use keygrid::stress::{Generator, Guarantee, Style};
use keygrid::{Input, Level, RuleSet, Status};

const STYLES: [Style; 6] =
    [Style::Noise, Style::Maze, Style::Rooms, Style::Chain, Style::Border, Style::Worst];
const SIZES: [(u32, u32); 7] = [(1, 4), (5, 1), (2, 2), (2, 7), (4, 5), (7, 6), (8, 8)];

/// Inputs of every style and of many sizes, each of which must read back at its size.
fn samples(rules: &RuleSet) -> Vec<String> {
    let mut inputs = Vec::new();
    for (seed, (style, (height, width))) in
        (0..).zip(STYLES.repeat(3).iter().flat_map(|&style| SIZES.map(|size| (style, size))))
    {
        let generator = Generator::new(rules).unwrap().with_style(style).with_size(height, width);
        match generator.generate(seed) {
            Ok(input) => inputs.push(input.unwrap()),
            Err(_) if height < 3 || width < 3 => continue,
            Err(error) => panic!("{error}"),
        }
        let level = rules.level(inputs.last().unwrap()).unwrap();
        assert_eq!((level.grid().height(), level.grid().width()), (height, width));
    }
    inputs
}

fn bundled(name: &str) -> Vec<String> {
    samples(&RuleSet::load(name).unwrap())
}

fn own_rules(text: &str) -> Result<RuleSet, keygrid::Error> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("own.toml"), format!("format = 1\n{text}")).unwrap();
    RuleSet::load(folder.path().join("own.toml"))
}

fn below_header(input: &str) -> &str {
    input.split_once('\n').unwrap().1
}

#[test]
fn starts_and_exits_are_as_many_as_each_problem_says() {
    let once = [
        ("abc184e", "SG"),
        ("abc420d", "SG"),
        ("boj1194", "0"),
        ("hdu1429", "@^"),
        ("hdu1885", "*"),
    ];
    for (name, glyphs) in
        once.into_iter().chain([("hdu2128", "SD"), ("poj2157", "SG"), ("dungeon", "@")])
    {
        for input in bundled(name) {
            let cells = if name == "dungeon" { &input } else { below_header(&input) };
            assert!(
                glyphs.chars().all(|glyph| cells.matches(glyph).count() == 1),
                "{name}:\n{input}"
            );
        }
    }
    assert!(bundled("boj1194").iter().all(|input| below_header(input).contains('1')));
    let exits: Vec<usize> =
        bundled("hdu1885").iter().map(|input| input.matches('X').count()).collect();
    assert!(exits.contains(&0) && exits.contains(&1) && exits.contains(&2));
}

#[test]
fn corners_and_header_numbers_keep_their_promises() {
    for (name, floor) in [("boj2206", '0'), ("boj14442", '0'), ("usaco-dream", '1')] {
        for input in bundled(name) {
            assert!(
                below_header(&input).starts_with(floor) && input.trim_end().ends_with(floor),
                "{name}:\n{input}"
            );
        }
    }
    let breaks = |input: &String| input.split_whitespace().nth(2).unwrap().parse::<u32>().unwrap();
    let breaks: Vec<u32> = bundled("boj14442").iter().map(breaks).collect();
    assert_eq!((breaks.iter().min(), breaks.iter().max()), (Some(&1), Some(&10)));
}

#[test]
fn a_series_has_each_of_its_first_letters_once_as_key_and_once_as_lock() {
    let mut lengths = Vec::new();
    for input in bundled("leetcode864") {
        let mut letters: Vec<char> = input.chars().filter(char::is_ascii_alphabetic).collect();
        letters.sort_unstable();
        let k = letters.len() / 2;
        assert_eq!(String::from_iter(letters), format!("{}{}", &"ABCDEF"[..k], &"abcdef"[..k]));
        lengths.push(k);
    }
    assert_eq!((lengths.iter().min(), lengths.iter().max()), (Some(&1), Some(&6)));
}

#[test]
fn a_vault_is_walled_and_solvable_and_its_doors_have_keys() {
    let rules = RuleSet::load("aoc2019-18").unwrap();
    for input in samples(&rules) {
        let rows: Vec<&str> = input.lines().collect();
        assert!(
            [rows[0], rows[rows.len() - 1]].concat().chars().all(|glyph| glyph == '#'),
            "{input}"
        );
        assert!(rows.iter().all(|row| row.starts_with('#') && row.ends_with('#')), "{input}");
        for letter in input.chars().filter(char::is_ascii_alphabetic) {
            assert!(
                input.matches(letter).count() == 1 && input.contains(letter.to_ascii_lowercase()),
                "{input}"
            );
        }
        assert_eq!(keygrid::solve(&rules.level(&input).unwrap()).status, Status::Solved);
    }
}

#[test]
fn each_layout_has_its_judges_exact_form() {
    let form = |name: &str, cases: &str| {
        let input = keygrid(&["gen", "--rules", name, "--size", "2x3", "--cases", cases], "").out;
        input.replace(|c: char| !"\n [],\"".contains(c), "x")
    };
    assert_eq!(form("hdu1885", "2"), "x x\nxxx\nxxx\n\nx x\nxxx\nxxx\n\nx x\n");
    assert_eq!(form("poj2157", "2"), "x x\nxxx\nxxx\nx x\nxxx\nxxx\nx x\n");
    assert_eq!(form("usaco-dream", "1"), "x x\nx x x\nx x x\n");
    assert_eq!(form("leetcode864", "1"), "[\"xxx\",\"xxx\"]\n");
    assert_eq!(form("dungeon", "1"), "xxx\nxxx\n");
    let timed = form("hdu1429", "2");
    assert!(timed.contains("xxx\nxxx\n\nx x x") && timed.ends_with("x\nxxx\nxxx\n"), "{timed}");
}

#[test]
fn a_seed_gives_the_same_input_in_every_release() {
    let input = keygrid(&["gen", "--seed", "7", "--size", "3x8", "--cases", "2"], "").out;
    assert_eq!(
        input,
        "2\n3 8\n***n*.**\n*nn*.*.*\n$**n**N$\n0\n3 8\n..*S..g.\n.s$....S\n.S......\ns\n"
    );
    let names = ["boj9328", "boj14442", "dungeon", "hdu1429", "hdu2128", "leetcode864"];
    assert_eq!(hash(&names.map(|name| bundled(name).concat())), 9_548_726_578_255_052_057);
}

/// Each of these seeds first draws a level that is too large, but that pruning could prove.
#[test]
fn better_pruning_does_not_change_the_level_of_a_seed() {
    let flags = [
        "dungeon --no-soft-lock --size 8x8 --seed 10",
        "dungeon --no-soft-lock --seed 4",
        "dungeon --solvable --size 20x20 --seed 6",
        "hdu2128 --no-soft-lock --seed 2",
    ];
    let inputs = flags.map(|flags| {
        let command = format!("gen --rules {flags}");
        keygrid(&Vec::from_iter(command.split(' ')), "").out
    });
    assert_eq!(hash(&inputs), 13_505_890_541_101_303_266);
}

fn hash(inputs: &[String]) -> u64 {
    inputs.concat().bytes().fold(0, |hash, byte| hash.wrapping_mul(31).wrapping_add(byte.into()))
}

fn proved(name: &str, ask: impl Fn(Generator) -> Generator) -> Vec<Level> {
    let rules = RuleSet::load(name).unwrap();
    let level = |(seed, style)| {
        let generator = ask(Generator::new(&rules).unwrap().with_size(6, 8).with_style(style));
        rules.level(&generator.generate(seed).unwrap().unwrap()).unwrap()
    };
    (0..).zip(STYLES.repeat(4)).map(level).collect()
}

#[test]
fn solvable_levels_can_be_won() {
    let is_won = |level: &Level| keygrid::solve(level).number().is_some_and(|number| number > 0);
    for name in ["boj1194", "boj9328", "hdu1429", "usaco-dream"] {
        assert!(
            proved(name, |generator| generator.with_guarantee(Guarantee::Solvable))
                .iter()
                .all(is_won),
            "{name}"
        );
        assert!(!proved(name, |generator| generator).iter().all(is_won), "{name}");
    }
}

#[test]
fn levels_without_soft_locks_pass_the_check() {
    let is_sound = |level: &Level| keygrid::check::check(level).is_sound();
    for name in ["abc420d", "dungeon"] {
        assert!(
            proved(name, |generator| generator.with_guarantee(Guarantee::NoSoftLock))
                .iter()
                .all(is_sound),
            "{name}"
        );
    }
    assert!(
        !proved("dungeon", |generator| generator.with_guarantee(Guarantee::Solvable))
            .iter()
            .all(is_sound)
    );
}

#[test]
fn a_users_rule_file_is_generated_for_whatever_its_glyphs_and_layout() {
    let cells = "start = { glyph = \"☺\" }\ngoal = \"exit\"\n[cells]\n\"█\" = \"wall\"\n\"\\\"\" = \"exit\"\n\
        \"\\\\\" = \"ice\"\n\"α\" = \"key\"\n\"Ω\" = { rule = \"door\", opened-by = \"α\" }\n";
    for (floor, input) in [
        ('.', "grid = \"json\"\ncases = \"until-end\""),
        (
            ' ',
            "layout = [\"{width} {height}\", \"{keys}\", \"{grid}\"]\ncases = \"counted\"\nno-keys = \"-\"",
        ),
        ('.', "cases = \"until-end\""),
        (
            '.',
            "layout = [\"{size} {n}\", \"{grid}\"]\ncases = \"zero-terminated\"\ngrid = \"spaced\"",
        ),
    ] {
        let rules =
            own_rules(&format!("{cells}\"{floor}\" = \"empty\"\n[input]\n{input}")).unwrap();
        let text = Generator::new(&rules).unwrap().with_cases(40).generate(3).unwrap().unwrap();
        assert!("☺█\"\\αΩ".chars().all(|glyph| text.contains(glyph)), "{text}");
        assert_eq!(rules.read(Input::text(text)).map(Result::unwrap).count(), 40, "{input}");
    }
}

#[test]
fn inherited_promises_about_a_dropped_glyph_are_void() {
    let rules = own_rules("extends = \"abc420d\"\n[cells]\nG = false\nE = \"exit\"").unwrap();
    assert!(samples(&rules).iter().all(|input| input.contains('E')));
}

#[test]
fn faulty_limits_are_refused_at_their_line() {
    for (line, cause) in [
        ("height = [9, 2]", "runs backwards"),
        ("width = \"wide\"", "a range of them"),
        ("width = 0", "reach 1"),
        ("cases = [1, 5]", "holds one case"),
        ("numbers = { k = 3 }", "unknown header number `k`"),
        ("count = { Z = 1 }", "`Z` is no glyph"),
        ("series = [\"a-f\", \"A-C\"]", "of one length"),
        ("fixed = { top-lft = \".\" }", "did you mean `top-left`"),
        ("seconds = -1", "positive"),
    ] {
        let error = own_rules(&format!("extends = \"boj1194\"\n[limits]\n{line}")).unwrap_err();
        assert!(error.message().contains(cause) && error.line() == Some(4), "{error}");
    }
}

#[test]
fn what_cannot_be_generated_is_refused_with_its_cause() {
    for (flags, cause) in [
        (&["--size", "101x5"][..], "is 2 to 100, not 101"),
        (&["--size", "5"], "such as 10x20"),
        (&["--cases", "101"], "is 1 to 100, not 101"),
        (&["--rules", "boj1194", "--cases", "2"], "holds one case"),
        (&["--rules", "leetcode864", "--size", "1x2"], "found no 1x2 grid"),
        (&["--rules", "dungeon", "--size", "4000000000x4000000000"], "at most 100000000 cells"),
        (&["--rules", "minigrid"], "[reader]"),
    ] {
        let run = keygrid(&[&["gen"], flags].concat(), "");
        assert!(run.code == 2 && run.out.is_empty() && run.err.contains(cause), "{run:?}");
    }
}

#[test]
fn with_no_proof_there_is_no_level() {
    let folder = tempfile::tempdir().unwrap();
    let rules = "format = 1\nextends = \"boj1194\"\n[movement]\nlimit = 0\n";
    std::fs::write(folder.path().join("stuck.toml"), rules).unwrap();
    let run = keygrid_in(
        folder.path(),
        &["gen", "--rules", "stuck.toml", "--size", "3x3", "--solvable"],
        "",
    );
    assert!(run.code == 3 && run.out.is_empty() && run.err.starts_with("gave up"), "{run:?}");
}

#[test]
fn every_bundled_puzzle_gets_input_that_it_reads() {
    let registry = keygrid::Registry::builtin();
    let has_reader = ["ldtk", "minigrid", "tiled"];
    for name in registry.rule_sets().filter(|name| !has_reader.contains(name)) {
        let rules = registry.load(name).unwrap();
        let text = Generator::new(&rules).unwrap().generate(1).unwrap().expect(name);
        assert!(rules.level(&text).is_ok(), "{name}:\n{text}");
    }
}

fn inputs(name: &str, height: u32, width: u32) -> impl Iterator<Item = String> {
    let generator = Generator::new(&RuleSet::load(name).unwrap()).unwrap().with_size(height, width);
    (0..12).map(move |seed| generator.generate(seed).unwrap().unwrap())
}

fn numbers(text: &str) -> Vec<u32> {
    text.split(|c: char| !c.is_ascii_digit()).filter_map(|word| word.parse().ok()).collect()
}

#[test]
fn values_and_lists_keep_their_promises() {
    for input in inputs("leetcode778", 4, 4) {
        let mut values = numbers(&input);
        values.sort_unstable();
        assert_eq!(values, Vec::from_iter(0..16), "{input}");
    }
    for input in inputs("abc348d", 3, 4) {
        let lines: Vec<&str> = input.lines().collect();
        let mut cells = std::collections::BTreeSet::new();
        for line in &lines[5..] {
            let [row, column, energy] = numbers(line)[..] else { panic!("{input}") };
            let glyph = lines[row as usize].as_bytes()[column as usize - 1];
            assert!(glyph != b'#' && cells.insert((row, column)), "{input}");
            assert!((1..=12).contains(&energy), "{input}");
        }
        assert_eq!(numbers(lines[4]), [cells.len() as u32], "{input}");
    }
}

#[test]
fn bands_equal_counts_and_patterns_keep_their_promises() {
    for input in inputs("aoc2022-24", 5, 6) {
        let rows: Vec<&str> = input.lines().collect();
        assert_eq!((rows[0], rows[4]), ("#.####", "####.#"));
        for row in &rows[1..4] {
            let below_gaps = [&row[1..2], &row[4..5]].concat();
            assert!(!row[1..5].contains('#') && !below_gaps.contains(['^', 'v']), "{input}");
        }
    }
    for input in inputs("sokoban", 5, 6) {
        assert_eq!(input.matches('$').count(), input.matches(['.', '+']).count(), "{input}");
    }
    for input in inputs("aoc2019-18-part2", 5, 7) {
        let middle: String = input.lines().map(|row| &row[2..5]).collect();
        assert_eq!(middle, "###....@....###", "{input}");
    }
}

#[cfg(unix)]
#[test]
fn a_failing_list_is_shrunk_to_one_line() {
    let rules = RuleSet::load("boj11967").unwrap();
    let hunt = keygrid::stress::Hunt::new(&rules, "sh", ["-c", "cat >/dev/null; echo 1"]).unwrap();
    let input = hunt.with_max_size(4, 4).run(1).unwrap().finding.unwrap().input;
    assert!(input.starts_with("2 1\n1 1 ") && input.lines().count() == 2, "{input}");
}
