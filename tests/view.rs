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

/// Rules with walls, floor, a start and an exit, and then `more`.
fn rules(more: &str) -> RuleSet {
    let basics = "format = 1\nstart.glyph = '@'\ngoal = 'exit'\n\
                  [cells]\n'#' = 'wall'\n'.' = 'empty'\n'!' = 'exit'";
    keygrid::Registry::builtin().parse(&format!("{basics}\n{more}")).unwrap()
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
            let title = level.name().unwrap_or(name);
            assert!(texts.contains(&title) && texts.contains(&"walker"), "{name}: {texts:?}");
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
fn a_page_grows_with_the_pickups_and_not_with_all_that_is_held() {
    let rules = rules("'$' = 'document'\n'\u{4e00}-\u{4eff}' = 'key'");
    let edits = |keys: usize| {
        let keys = String::from_iter(('\u{4e00}'..).take(keys));
        let level = rules.level(&format!("@{keys}{}!", "$".repeat(2000))).unwrap();
        board(&Scene::new(&level))["timelines"][0]["edits"].as_array().unwrap().len()
    };
    // Each pickup is a hop, a tile and a count, of three numbers each.
    assert_eq!([edits(0), edits(200)], [2000 * 9 + 3, 2200 * 9 + 3]);
}

#[test]
fn doors_are_not_asked_again_after_a_pickup_that_opens_nothing() {
    use keygrid::{CellRule, Description, NoParams, Outcome, Properties, Role, Step};
    struct CountingDoor(Arc<AtomicUsize>);
    impl CellRule for CountingDoor {
        fn enter(&self, _step: &mut Step) -> Outcome {
            self.0.fetch_add(1, Ordering::Relaxed);
            Outcome::Blocked
        }

        fn properties(&self) -> Properties {
            Properties::SIMPLE
        }

        fn describe(&self) -> Description {
            Description::new(Role::Door)
        }
    }
    let times_asked = |documents: usize| {
        let asked = Arc::<AtomicUsize>::default();
        let counter = asked.clone();
        let door = move |NoParams, _: &mut _| Ok(CountingDoor(counter.clone()));
        let registry = keygrid::Registry::builtin().with_cell("nosy", door);
        let rules = registry.parse("format = 1\nextends = 'dungeon'\ncells.N = 'nosy'").unwrap();
        let level = rules.level(&format!("N@{}!", "$".repeat(documents))).unwrap();
        let moves = rules.parse_route(&"R".repeat(documents)).unwrap();
        Scene::new(&level).with_show(Show::Map).with_moves(&moves).svg().unwrap();
        asked.load(Ordering::Relaxed)
    };
    assert!(times_asked(1) > 0);
    assert_eq!(times_asked(500), times_asked(1));
}

#[test]
fn replaying_a_route_stops_with_the_budget() {
    let level = dungeon(&format!("@{}!", ".".repeat(1500)));
    let solution = Solver::new().with_route(true).solve(&level);
    let scene = Scene::new(&level).with_solution(&solution);
    assert!(scene.svg().unwrap().contains("route, 1501 moves"));
    let cancelled = Budget::new().with_cancel(Arc::new(AtomicBool::new(true)));
    for budget in [cancelled, Budget::new().with_timeout(std::time::Duration::ZERO)] {
        let scene = scene.clone().with_budget(budget);
        for output in [scene.svg(), scene.explain(), scene.board_json()] {
            assert!(output.unwrap().contains("of 1501 can be shown"));
        }
    }
}

#[test]
fn a_png_has_its_map_and_writes_latin_greek_and_cyrillic() {
    const INK: u32 = 0xeef1f7;
    let level = dungeon("#a@A!");
    let titled = |title| pixels(&Scene::new(&level).with_title(title));
    let untitled = titled("");
    for (what, color) in [("floor", 0x181e2b), ("wall", 0x5a6788), ("exit", 0x2fbf71)] {
        assert!(area_of(&untitled, color) > 3000, "{what}");
    }
    let mut seen = vec![titled("\u{10fffd}")];
    for letter in ["A", "é", "ř", "Ω", "λ", "Ж", "я"] {
        let drawn = titled(letter);
        assert!(area_of(&drawn, INK) > area_of(&untitled, INK) + 100, "{letter} is not drawn");
        assert!(!seen.contains(&drawn), "{letter} is drawn as a box");
        seen.push(drawn);
    }
}

#[test]
fn findings_have_rulers_and_numbers_and_the_map_uses_the_labels_of_their_text() {
    let svg = Scene::new(&dungeon("K@K!#$")).with_show(Show::Findings).svg().unwrap();
    let texts = texts(&svg);
    assert!(texts.iter().any(|text| text.contains("lock K")), "{texts:?}");
    assert_eq!([count(&texts, "K"), count(&texts, "S")], [2, 0], "on the map and in the legend");
    assert_eq!(count(&texts, "6"), 1, "the ruler's last column: {texts:?}");

    let level = dungeon("$#@!#a");
    let svg = Scene::new(&level).svg().unwrap();
    for number in [">1</text>", ">2</text>"] {
        let is_badge = |line: &&str| line.contains("fill=\"#c81e32\"") && line.contains(number);
        assert_eq!(svg.lines().filter(is_badge).count(), 2, "on the map and by its caption");
    }
    let explanation = Scene::new(&dungeon("@!#$")).explain().unwrap();
    let expected = "    1 2 3 4\n  1   ! ██$¹\n  ¹ The treasure";
    assert!(explanation.contains(expected), "{explanation}");
}

#[test]
fn a_finding_on_a_large_map_gets_a_close_up() {
    let with_rows = |rows: usize| {
        let level = dungeon(&format!(".@!\n{}.##\n.#$", "...\n".repeat(rows)));
        Scene::new(&level).with_show(Show::Findings).svg().unwrap()
    };
    assert!(!with_rows(20).contains("Finding 1"));
    let svg = with_rows(90);
    let texts = texts(&svg);
    // The whole map's ruler is too small to have these rows.
    assert!(["Finding 1", "83", "93"].iter().all(|text| texts.contains(text)), "{texts:?}");
    assert!(!texts.contains(&"82"));
}

#[test]
fn a_scene_that_is_given_results_shows_only_those() {
    let level = dungeon("a.@>.A!");
    let solution = Solver::new().with_route(true).solve(&level);
    let report = keygrid::check::check(&level);
    let moves = level.rules().parse_route("LL").unwrap();
    let scene = Scene::new(&level);
    assert_eq!(timeline_kinds(&board(&scene)), ["route", "rounds", "finding", "map"]);
    assert_eq!(timeline_kinds(&board(&scene.clone().with_solution(&solution))), ["route", "map"]);
    let checked = board(&scene.clone().with_report(&report));
    assert_eq!(timeline_kinds(&checked), ["rounds", "finding", "map"]);
    assert_eq!(checked["first"], 1);

    let played = board(&scene.with_show(Show::Map).with_moves(&moves));
    assert_eq!(timeline_kinds(&played), ["moves", "map"]);
    assert_eq!(played["timelines"][0]["moves"], serde_json::json!(["go left"]));
    let palette = played["tiles"].as_object().unwrap();
    assert!(palette.values().any(|look| look["glyph"] == "%" && look["noun"] == "block"));
}

/// What the page says is over each cell of a one-row level, in each frame of its first timeline.
fn overlays_by_frame(level: &Level) -> Vec<Vec<String>> {
    const OVERLAY: u64 = 6;
    let data = board(&Scene::new(level));
    let numbers = |name: &str| -> Vec<u64> {
        let list = data["timelines"][0][name].as_array().unwrap();
        list.iter().map(|number| number.as_u64().unwrap_or(0)).collect()
    };
    let edits = numbers("edits");
    let mut cells = vec![String::new(); level.grid().width() as usize];
    let mut start = 0;
    let mut frames = Vec::new();
    for frame in numbers("frames").chunks(4) {
        for edit in edits[start..frame[3] as usize].chunks(3).filter(|edit| edit[0] == OVERLAY) {
            let details = &data["overlays"][(edit[2] as usize).wrapping_sub(1)]["details"];
            cells[edit[1] as usize] = details.as_str().unwrap_or("").into();
        }
        start = frame[3] as usize;
        frames.push(cells.clone());
    }
    frames
}

#[test]
fn the_page_and_the_gif_show_the_fire_spread() {
    let rules = rules("F = { rule = 'pit', spreads-over = '.', look.name = 'fire' }");
    let level = rules.level("F...@.!").unwrap();
    let burning = |cells: &Vec<String>| cells.iter().take_while(|it| *it == "fire F").count();
    assert_eq!(Vec::from_iter(overlays_by_frame(&level).iter().map(burning)), [1, 2, 3]);

    let bytes = Scene::new(&level).gif().unwrap();
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let mut decoder = options.read_info(&bytes[..]).unwrap();
    let mut frames = 0;
    while let Some(frame) = decoder.read_next_frame().unwrap() {
        let flame = frame.buffer.chunks(4).filter(|&pixel| pixel == [0xf0, 0x56, 0x3c, 0xff]);
        assert!(flame.count() > 200, "frame {frames} paints no new flame");
        frames += 1;
    }
    assert_eq!(frames, 3);
}

#[test]
fn a_guard_walks_and_its_gaze_turns_with_it() {
    let guard = "G = { rule = 'pit', patrols = 'R', watches = 'ahead', sight = 1 }";
    let level = rules(guard).level(".G..#@.!").unwrap();
    let frames = overlays_by_frame(&level);
    assert_eq!(frames[0][..4], ["watched", "pit G facing left", "something comes here", ""]);
    assert_eq!(frames[1][..4], ["", "something comes here", "pit G facing right", "watched"]);
    assert_eq!(frames[2], frames[0]);
    let explanation = Scene::new(&level).explain().unwrap();
    assert!(explanation.contains("░ G←    ██@ → !+"), "{explanation}");
    let svg = Scene::new(&level).svg().unwrap();
    assert!(texts(&svg).contains(&"pit that patrols") && texts(&svg).contains(&"watched"));
}

#[test]
fn floors_are_drawn_apart_and_named() {
    let rules = rules("S = 'stairs'\n[input]\nlayout = ['{any * grid}']");
    let level = rules.level("@.S\n\n!.S\n").unwrap();
    let scene = Scene::new(&level);
    let svg = scene.svg().unwrap();
    assert!(texts(&svg).contains(&"floor 1") && texts(&svg).contains(&"floor 2"));
    let floors = &board(&scene)["floors"];
    assert_eq!(floors[1]["corner"], serde_json::json!([0, 3]));
    let explanation = scene.explain().unwrap();
    for part in ["  floor 1\n  @ → S•\n  floor 2\n", "moves     RR+", "at floor 2, row 1, column 1"]
    {
        assert!(explanation.contains(part), "no {part:?} in\n{explanation}");
    }
}

#[test]
fn a_gate_stands_open_while_its_plate_is_held_down() {
    let rules = rules("'%' = 'block'\np = 'plate'\nx = { rule = 'gate', plates = 'p' }");
    let level = rules.level("p%@x!").unwrap();
    let route = &board(&Scene::new(&level))["timelines"][0];
    let open_gates = |step: usize| {
        let situation = route["frames"][4 * step + 2].as_u64().unwrap() as usize;
        route["situations"][situation]["open"].as_array().unwrap().len()
    };
    assert_eq!([open_gates(0), open_gates(1)], [0, 1]);
    let explanation = Scene::new(&level).explain().unwrap();
    assert!(explanation.contains("%◦@ → x→!+"), "{explanation}");
}

#[test]
fn values_are_drawn_where_they_matter_and_costs_are_told() {
    let hills = rules("'0-9' = 'empty'\n[movement]\ncost = 'there + 1'");
    let level = hills.level("@37!").unwrap();
    let svg = Scene::new(&level).svg().unwrap();
    let drawn = texts(&svg);
    assert!(["3", "7", "route, 3 moves, cost 13"].iter().all(|it| drawn.contains(it)), "{drawn:?}");
    assert!(Scene::new(&level).explain().unwrap().contains("cost      13 in all"));

    let numbers = RuleSet::load("leetcode778").unwrap().level("[[0,21],[105,3]]").unwrap();
    let svg = Scene::new(&numbers).svg().unwrap();
    assert!(["21", "105"].iter().all(|number| texts(&svg).contains(number)), "{:?}", texts(&svg));

    let flat = rules("'0-9' = 'empty'").level("@37!").unwrap();
    assert!(!texts(&Scene::new(&flat).svg().unwrap()).contains(&"7"));
}
