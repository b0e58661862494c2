//! What a rule file can say about a map, and what the user is told.

use super::*;

fn solve_with(rules: &str, map: &str) -> String {
    answer("-r r.toml", &[("a.tmx", map), ("r.toml", &extending("tiled", rules))])
}

#[test]
fn a_wide_door_uses_up_one_key() {
    let spent = "[inventory]\nkey = \"spent\"\n";
    let thick = objects(r#"<object id="1" type="door" x="32" y="0" width="48" height="16"/>"#);
    assert_eq!(solve_with(spent, &tmx(7, 1, &(csv("2,4,0,0,0,0,3") + &thick))), "6");
    assert_eq!(solve_with(spent, &tmx(7, 1, &(csv("2,4,0,0,0,5,3") + &thick))), "-1");
    let grown = format!("{spent}[[reader.match]]\nis = \"door\"\ngrow = [1, 0]\ncell = \"door\"");
    assert_eq!(solve_with(&grown, &tmx(9, 1, &csv("2,4,0,5,0,0,0,0,3"))), "8");
    assert_eq!(solve_with(&grown, &tmx(9, 1, &csv("2,4,0,5,0,0,5,0,3"))), "-1");
}

#[test]
fn a_wide_key_is_one_key() {
    let wide = objects(r#"<object id="1" type="key" x="16" y="0" width="32" height="16"/>"#);
    let spent = "[inventory]\nkey = \"spent\"";
    assert_eq!(solve_with(spent, &tmx(6, 1, &(csv("2,0,0,5,0,3") + &wide))), "5");
    assert_eq!(solve_with(spent, &tmx(6, 1, &(csv("2,0,0,5,5,3") + &wide))), "-1");
}

#[test]
fn references_and_numbers_fill_parameters() {
    let placed = objects(
        r#"<object id="1" name="pad" x="24" y="8"><properties><property name="to" type="object" value="2"/>
        <property name="toll" type="class"><properties><property name="cost" type="int" value="5"/></properties></property>
        </properties></object><object id="2" x="56" y="8"/>"#,
    );
    let rules = "[[reader.match]]\nis = \"p*d\"\ncell = { rule = \"teleporter\", to = \"{to}\", cost = \"{#toll.cost}\" }";
    assert_eq!(solve_with(rules, &tmx(5, 1, &(csv("2,0,1,0,3") + &placed))), "6");
}

#[test]
fn an_empty_cell_is_floor_unless_the_mapping_says_otherwise() {
    let map = tmx(3, 2, &csv("2,0,3, 9,9,9"));
    assert_eq!(solve_with("", &map), "2");
    assert_eq!(
        solve_with(
            "[reader]\nempty = \"wall\"\n[[reader.match]]\ntile = 8\ncell = \"empty\"",
            &map
        ),
        "4"
    );
}

#[test]
fn a_wall_wins_unless_it_is_replaced() {
    let map =
        tmx(4, 1, &(csv("2,4,1,3") + &objects(r#"<object id="7" type="door" x="40" y="8"/>"#)));
    let run = keygrid("solve a.tmx", &[("a.tmx", &map)]);
    assert_eq!(
        (&*run.out, &*run.err),
        ("-1\n", "warning: in a wall or off the map, so out of reach: object 7\n")
    );
    assert_eq!(
        solve_with("[[reader.match]]\nis = \"door\"\ncell = \"door\"\nreplaces = true", &map),
        "3"
    );
}

#[test]
fn what_is_passed_over_is_listed() {
    let map = tmx(
        5,
        1,
        &(csv("2,9,9,5,3") + &objects(r#"<object id="7" name="torch&#x9b;" x="8" y="8"/>"#)),
    );
    let warnings = "warning: not matched in layer `main`, so ignored: tile 8 (2 times)\n\
        warning: not matched in layer `things`, so ignored: object 7 `torch\\u{9b}`\n\
        warning: nothing gives `key`, which tile 4 of layer main needs\n";
    assert_eq!(
        keygrid("solve a.tmx", &[("a.tmx", &map)]),
        Run { code: 0, out: "-1\n".into(), err: warnings.into() }
    );
}

#[test]
fn a_fault_in_a_mapping_points_at_its_line() {
    for (line, cause) in [
        ("cell = \"dor\"", "did you mean `door`"),
        ("cell = { rule = \"key\", item = \"{hue}\" }", "object 2 has no value for `hue`"),
        ("cell = { rule = \"key\", amount = \"{#color}\" }", "not a whole number"),
        ("cell = { rule = \"key\", item = \"{@slef}\" }", "did you mean `@self`"),
        ("cell = [\"exit\", { rule = \"key\", iten = \"{color}\" }]", "did you mean `item`"),
        ("layr = \"x\"", "did you mean `layer`"),
    ] {
        let rules = extending("tiled", &format!("[[reader.match]]\nis = \"key\"\n{line}"));
        refuses("-r r.toml", &[("a.tmx", VAULT), ("r.toml", &rules)], &[cause, "r.toml, line 5"]);
    }
}

#[test]
fn start_and_goal_give_what_a_map_lacks() {
    let bare = tmx(3, 2, &csv("0,1,0, 0,0,0"));
    refuses("", &[("a.tmx", &bare)], &["no start", "--start"]);
    refuses("--start 0,0", &[("a.tmx", &bare)], &["no exit", "--goal"]);
    assert_eq!(answer("--start 0,0 --goal 2,0", &[("a.tmx", &bare)]), "4");
    assert_eq!(answer("--goal 2", &[("a.tmx", VAULT)]), "3");
    refuses("--goal door", &[("a.tmx", VAULT)], &["could be the one at x 6, y 1"]);
    refuses("", &[("a.tmx", &tmx(3, 1, &csv("2,2,3")))], &["2 starts"]);
}

#[test]
fn start_and_goal_count_rows_and_columns_in_text() {
    assert_eq!(answer("-r dungeon --start 1,1 --goal 2,3", &[("a.txt", "..@\n!..\n")]), "3");
    assert_eq!(answer("-r dungeon --goal 1,3", &[("a.txt", "..@\n!..\n")]), "0");
    assert_eq!(answer("-r dungeon --start 1,3", &[("a.txt", "...\n!..\n")]), "3");
    refuses("-r dungeon --goal 0,0", &[("a.txt", "..@\n!..\n")], &["from 1,1 to 2,3"]);
}

#[test]
fn a_draft_works_as_it_is() {
    let odd =
        VAULT.replace("type=\"key\"", "name=\"Big &quot;Key&quot;\"").replace("color", "Key type");
    for (name, map, moves) in
        [("a.tmx", VAULT, "21"), ("a.tmx", &odd, "21"), ("a.ldtk", CELLAR, "13")]
    {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join(name), map).unwrap();
        assert_eq!(
            common::keygrid_in(folder.path(), &["rules", "new", "mine", "--from", name], "").code,
            0
        );
        assert!(
            std::fs::read_to_string(folder.path().join("mine.toml")).unwrap().contains("# GUESS")
        );
        let run = common::keygrid_in(folder.path(), &["solve", "--rules", "mine.toml", name], "");
        assert_eq!((run.out.trim(), &*run.err), (moves, ""));
    }
}

#[test]
fn check_takes_the_maps_of_a_folder_and_names_their_keys() {
    let files = [
        ("m/a.tmx", VAULT),
        ("m/b.json", CELLAR),
        ("m/set.tsx", "<tileset/>"),
        ("m/package.json", "{}"),
    ];
    let run = keygrid("check m", &files);
    assert_eq!(run.code, 0, "{run:?}");
    assert!(
        ["2 levels", "finds red key", "gold door"].iter().all(|words| run.out.contains(words)),
        "{}",
        run.out
    );
}

#[test]
fn both_editors_have_one_convention() {
    let entries = |file: &'static str| file.split_once("[[reader.fallback]]").unwrap().1;
    assert_eq!(
        entries(include_str!("../../rules/tiled.toml")),
        entries(include_str!("../../rules/ldtk.toml"))
    );
}

#[test]
fn the_manual_lists_exactly_the_fields_and_placeholders_that_exist() {
    let manual = include_str!("../../docs/editors.md");
    for (heading, rules) in [
        ("### The reader", "[reader]\nzzzzzz = 1"),
        ("### An entry", "[[reader.match]]\nzzzzzz = 1"),
        ("### A link", "[[reader.match]]\nlink = { zzzzzz = 1 }"),
        ("### Placeholders", "[[reader.match]]\ncell = { rule = \"key\", item = \"{@zzzzzz}\" }"),
    ] {
        let error =
            keygrid::Registry::builtin().parse(&extending("tiled", rules)).unwrap_err().to_string();
        let known: Vec<&str> = error.rsplit_once("known: ").unwrap().1.split(", ").collect();
        let section = manual.split_once(heading).unwrap().1.split("\n#").next().unwrap();
        let names = section.lines().filter_map(|line| line.strip_prefix("| `")?.split('`').next());
        let names = names.filter(|name| !name.starts_with('{') || name.starts_with("{@"));
        let listed: Vec<&str> = names
            .map(|name| name.trim_matches(['{', '}']))
            .filter(|&name| name != "rule")
            .collect();
        assert_eq!(listed, known, "{heading}");
    }
}

#[test]
fn rules_show_lists_the_entries_in_the_order_in_which_they_are_tried() {
    let rules =
        extending("ldtk", "[[reader.match]]\ntargeted-by = 'Lever'\nvisible = true\ncell = 'pit'");
    let shown = keygrid("rules show mine.toml", &[("mine.toml", &rules)]).out;
    let rows: Vec<String> =
        shown.lines().map(|line| Vec::from_iter(line.split_whitespace()).join(" ")).collect();
    let legend = &rows[rows.iter().position(|row| row == "Legend").unwrap() + 1..];
    assert_eq!(legend[0], "pit targeted by lever; visible");
    assert_eq!(
        legend[1],
        "link is door or doors; `color|colour` is unset; `map|destination|to` is *"
    );
    assert_eq!(
        legend[5],
        r#"door (opened-by = "{color|colour} key") is door, doors, gate, lock, locked*door or door*locked"#
    );
    assert!(legend.contains(&"floor a cell with none of these".into()), "{shown}");
}
