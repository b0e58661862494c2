//! `explain` and `render`, as their users run them.

#![cfg(feature = "cli")]

mod common;

use std::fs;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use common::{Run, keygrid};
use keygrid::view::{Scene, Show, page};
use keygrid::{Budget, Level, RuleSet, Solver};
use serde_json::Value;
use tiny_skia::Pixmap;

/// Renders `input` to a file of this extension, and returns what was written.
fn render(extension: &str, args: &[&str], input: &str) -> (Run, Vec<u8>) {
    let folder = tempfile::tempdir().unwrap();
    let out = folder.path().join(format!("out.{extension}"));
    let run = keygrid(&[&["render", "-o", out.to_str().unwrap()], args].concat(), input);
    (run, fs::read(out).unwrap_or_default())
}

fn text(extension: &str, args: &[&str], input: &str) -> String {
    let (run, bytes) = render(extension, args, input);
    assert_eq!((run.code, run.err.as_str()), (0, ""));
    String::from_utf8(bytes).unwrap()
}

fn dungeon(text: &str) -> Level {
    RuleSet::load("dungeon").unwrap().level(text).unwrap()
}

/// What an SVG writes, text by text.
fn texts(svg: &str) -> Vec<&str> {
    let mut parts: Vec<&str> = svg.split("</text>").collect();
    parts.pop();
    parts.into_iter().map(|part| part.rsplit('>').next().unwrap()).collect()
}

fn count(texts: &[&str], wanted: &str) -> usize {
    texts.iter().filter(|&&text| text == wanted).count()
}

fn pixels(scene: &Scene) -> Pixmap {
    Pixmap::decode_png(&scene.png().unwrap()).unwrap()
}

/// How many pixels have exactly this colour.
fn area_of(pixels: &Pixmap, color: u32) -> usize {
    pixels.data().chunks(4).filter(|pixel| pixel[..3] == color.to_be_bytes()[1..]).count()
}

/// What the board is given of a scene's level.
fn board(scene: &Scene) -> Value {
    serde_json::from_str::<Value>(&scene.board_json().unwrap()).unwrap()["levels"][0].take()
}

fn timeline_kinds(level: &Value) -> Vec<&str> {
    let timelines = level["timelines"].as_array().unwrap();
    timelines.iter().map(|timeline| timeline["kind"].as_str().unwrap()).collect()
}

fn building(side: usize, mut glyph: impl FnMut() -> char) -> String {
    let rows: String =
        (0..side).map(|_| (0..side).map(|_| glyph()).chain(['\n']).collect::<String>()).collect();
    format!("1\n{side} {side}\n{rows}0\n")
}

#[test]
fn the_committed_pictures_are_what_their_commands_draw() {
    let pictures: [(&str, &[&str]); 3] = [
        ("museum.svg", &["examples/museum.txt"]),
        ("museum-route.svg", &["examples/museum.txt", "--show", "route", "--theme", "light"]),
        ("crypt.svg", &["examples/crypt.txt", "--rules", "dungeon"]),
    ];
    for (name, args) in pictures {
        let committed = fs::read_to_string(
            Path::new(env!("CARGO_MANIFEST_DIR")).join("docs/images").join(name),
        );
        let is_same = text("svg", args, "") == committed.unwrap().replace("\r\n", "\n");
        assert!(is_same, "run: keygrid render {} -o docs/images/{name}", args.join(" "));
    }
}

#[test]
fn explain_shows_a_new_key_opening_a_door_passed_earlier() {
    let expected = "\
Collect the most `documents`: 1 of 1, in 2 rounds.
Marks: • newly reached  · reached before  + found  / opened  ! waiting

Round 1: 3 cells reached
  ████████
  • • a+██
  ██A!████
  ██$ ████
  ████████
  found     key `a` at row 2, column 3
  waiting   door `A` at row 3, column 2
  so far    a

Round 2: 2 cells reached
  ████████
  · · · ██
  ██A/████
  ██$+████
  ████████
  found     document `$` at row 4, column 2
  opened    door `A` at row 3, column 2
  so far    a, documents 1
";
    let input = "1\n5 4\n****\n..a*\n*A**\n*$**\n****\n0\n";
    assert_eq!(keygrid(&["explain"], input).out, expected);
    assert!(keygrid(&["explain", "--color", "always"], input).out.contains("\x1b[1mRound 2"));
}

#[test]
fn explain_tells_legs_and_crops_a_long_map() {
    let run = keygrid(&["explain", "-r", "dungeon"], format!("a{}@A!", ".".repeat(99)));
    for part in [
        "Leg 1: 100 moves",
        "(rows 1-1, columns 1-37)",
        "Leg 2: 102 moves, 202 in all",
        "through   door `A`",
    ] {
        assert!(run.out.contains(part), "no {part:?} in\n{}", run.out);
    }
    assert!(run.out.lines().all(|line| line.chars().count() <= 80));
}

#[test]
fn a_fault_or_a_spent_budget_is_told_and_is_no_failure() {
    let corridor = format!("@%{}!", ".".repeat(1500));
    let cases: [(&[&str], &str, &str); 3] = [
        (&["-r", "dungeon"], "@A!", "it cannot be done"),
        (&["-r", "dungeon"], "a.@>.A!", "Soft-lock: "),
        (&["-r", "dungeon", "--max-states", "1"], &corridor, "unknown"),
    ];
    for (args, input, wanted) in cases {
        let run = keygrid(&[&["explain"], args].concat(), input);
        assert!(run.code == 0 && run.out.contains(wanted), "{run:?}");
        assert!(
            text("svg", args, input).contains(wanted) && text("html", args, input).contains(wanted)
        );
    }
}

#[test]
fn every_bundled_rule_set_is_drawn_in_every_form() {
    let registry = keygrid::Registry::builtin();
    let mut drawn = 0;
    for name in registry.rule_sets() {
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("rules/{name}.toml"));
        let file = fs::read_to_string(path).unwrap();
        let Some(input) =
            file.split("input = \"\"\"\n").nth(1).and_then(|rest| rest.split("\"\"\"").next())
        else {
            continue;
        };
        let level =
            registry.load(name).unwrap().read(keygrid::Input::text(input)).next().unwrap().unwrap();
        let scene = Scene::new(&level);
        assert!(scene.explain().unwrap().contains("Marks: "), "{name}");
        assert!(
            page(std::slice::from_ref(&scene)).unwrap().contains("\"name\":\"Rounds\""),
            "{name}"
        );
        for show in [Show::Route, Show::Rounds, Show::Findings, Show::Map] {
            let svg = scene.clone().with_show(show).svg().unwrap();
            assert!(svg.ends_with("</svg>\n") && !svg.contains("NaN"), "{name}");
            let texts = texts(&svg);
            assert!(texts.contains(&name) && texts.contains(&"walker"), "{name}: {texts:?}");
            assert!(svg.contains("<path fill=\"#181e2b\""), "{name} has no floor");
            let has_track = svg.contains("stroke-width=\"0.11\"");
            let has_route = texts.iter().any(|text| text.starts_with("route, "));
            assert!(has_track || !has_route, "{name}");
        }
        drawn += 1;
    }
    assert!(drawn >= 14);
}

#[test]
fn a_key_and_its_door_share_the_colour_that_their_item_is_named_for() {
    let file = "format = 1\nname = 'x'\nstart = { glyph = '@' }\ngoal = 'exit'\n[cells]\n'.' = 'empty'\n'!' = 'exit'\n\
                '1' = { rule = 'key', item = 'blue' }\n'2' = { rule = 'door', opened-by = 'blue' }";
    let level = keygrid::Registry::builtin().parse(file).unwrap().level("@12!").unwrap();
    let svg = Scene::new(&level).with_show(Show::Map).svg().unwrap();
    for label in [">1</text>", ">2</text>"] {
        let is_blue = |line: &&str| line.contains("fill=\"#4c9aff\"") && line.contains(label);
        assert_eq!(svg.lines().filter(is_blue).count(), 2, "on the map and in the legend");
    }
}

#[test]
fn a_minigrid_key_and_its_door_share_a_label() {
    let input = r#"{"grid": [[[5,4,0]], [[1,0,0]], [[4,4,2]], [[8,1,0]]], "agent_pos": [1,0], "agent_dir": 2}"#;
    assert_eq!(text("svg", &["-r", "minigrid"], input).matches(">Y</text>").count(), 4);
}

#[test]
fn a_goal_out_of_reach_is_still_drawn() {
    let svg = text("svg", &["-r", "boj2206"], "1 4\n0110\n");
    assert!(svg.contains("it cannot be done"));
    assert_eq!(
        svg.lines().filter(|line| line.contains("stroke=\"#2fbf71\"")).count(),
        2,
        "on the map and in the legend"
    );
}

#[test]
fn names_and_glyphs_stay_text() {
    let level = RuleSet::load("dungeon").unwrap().level("!<@>").unwrap();
    let scene = Scene::new(&level).with_title("</script><!--&\x1b[2J\u{ffff}");
    let (svg, html) = (scene.svg().unwrap(), page(&[scene]).unwrap());
    assert!(svg.contains("&#60;/script&#62;&#60;!--&#38;\\u{1b}[2J\u{fffd}"));
    assert_eq!((html.matches("</script>").count(), html.matches("<!--").count()), (2, 0));
    assert!(!html.contains("://") && !html.contains('\x1b'));
}

#[test]
fn any_hundred_by_hundred_building_is_a_small_svg() {
    let mut random = fastrand::Rng::with_seed(6);
    let letters: String = ('a'..='z').chain('A'..='Z').collect();
    for glyphs in ["*.", "**...$", "$", &letters, &format!("{letters}{}", "*.$".repeat(20))] {
        let glyphs: Vec<char> = glyphs.chars().collect();
        let input = building(100, || glyphs[random.usize(..glyphs.len())]);
        for show in ["rounds", "route"] {
            let size = text("svg", &["--show", show], &input).len();
            assert!(size < 300_000, "{size} bytes for {glyphs:?}");
        }
    }
}

#[test]
fn a_gif_has_a_frame_for_each_move_and_a_png_has_the_keys_colour() {
    let (_, bytes) = render("gif", &["-r", "dungeon"], "a@A!");
    let (mut decoder, mut changed) =
        (gif::DecodeOptions::new().read_info(&bytes[..]).unwrap(), Vec::new());
    while let Some(frame) = decoder.read_next_frame().unwrap() {
        changed
            .push(frame.buffer.iter().filter(|&&index| Some(index) != frame.transparent).count());
    }
    assert!(
        changed.len() == 5 && changed.iter().all(|&pixels| pixels > 100),
        "the start and 4 moves: {changed:?}"
    );
    let pixels =
        tiny_skia::Pixmap::decode_png(&render("PNG", &["-r", "dungeon"], "a@A!").1).unwrap();
    assert!(
        pixels.data().chunks(4).filter(|&pixel| pixel == [0xff, 0x6b, 0x6b, 0xff]).count() > 3000
    );
}

#[test]
fn what_cannot_be_drawn_is_refused_and_the_old_file_stays() {
    let folder = tempfile::tempdir().unwrap();
    let cases = [
        ("old.gif", building(129, || '.'), "draw a page"),
        ("old.svg", building(1001, || '.'), "draw a page"),
        ("old.html", format!("1001\n{}", "1 1\n.\n0\n".repeat(1001)), "--case"),
        ("old.jpg", building(2, || '.'), "end it in .svg"),
    ];
    for (name, input, advice) in cases {
        let out = folder.path().join(name);
        fs::write(&out, "old").unwrap();
        let run = keygrid(&["render", "-o", out.to_str().unwrap()], input);
        assert!(run.code == 2 && run.err.contains(advice), "{run:?}");
        assert_eq!(fs::read_to_string(out).unwrap(), "old");
    }
}

#[test]
fn play_refuses_a_pipe() {
    let run = keygrid(&["play", "examples/museum.txt"], "");
    assert!(run.code == 2 && run.err.contains("needs a terminal") && run.out.is_empty(), "{run:?}");
}

#[test]
fn a_goal_given_beside_the_file_is_told_with_the_rest_of_the_goal() {
    for (rules, input, headline) in [
        ("aoc2019-18", "a@..", "Reach row 1, column 4 holding every key: 4 moves at best."),
        (
            "boj9328",
            "1 4\n$...\n0",
            "Collect the most `documents` and reach row 1, column 4: 1 of 1",
        ),
    ] {
        let run = keygrid(&["explain", "--rules", rules, "--goal", "1,4"], input);
        assert!(run.out.starts_with(headline), "{run:?}");
    }
}

#[test]
fn a_key_with_no_colour_of_its_own_keeps_clear_of_those_that_have_one() {
    let svg = |name: &str| {
        let rules = format!(
            "format = 1\nextends = 'dungeon'\ncells.r = {{ rule = 'key', item = '{name}' }}"
        );
        Scene::new(&keygrid::Registry::builtin().parse(&rules).unwrap().level("ar@A!").unwrap())
            .svg()
            .unwrap()
    };
    let first_of_palette = "#ff6b6b";
    assert!(svg("blue").contains(first_of_palette) && !svg("red").contains(first_of_palette));
}

#[test]
fn a_long_walk_is_shown_unless_its_frames_would_list_too_much() {
    let rules = "format = 1\nstart.glyph = '@'\ngoal = 'exit'\n[cells]\n'!' = 'exit'\n'$' = 'document'\n'\u{4e00}-\u{50ff}' = 'key'";
    let rules = keygrid::Registry::builtin().parse(rules).unwrap();
    let is_too_long = |keys: usize| {
        let corridor =
            format!("@{}{}!", String::from_iter(('\u{4e00}'..).take(keys)), "$".repeat(9000));
        page(&[Scene::new(&rules.level(&corridor).unwrap())]).unwrap().contains("too long to show")
    };
    assert_eq!([is_too_long(1), is_too_long(600)], [false, true]);
}
