//! Input templates: literal text, arrays, numbers as cells, floors, given cells, lists and rewrites.

use keygrid::stress::{Generator, Style};
use keygrid::{Error, Input, Position, Registry, RuleSet};

const MAZE: &str = "[cells]\n'#' = 'wall'\n'.' = 'empty'\n'!' = 'exit'";
const CORNERS: &str = "start = 'top-left'\ngoal = 'bottom-right'";

fn try_rules(parts: &[&str]) -> Result<RuleSet, Error> {
    Registry::builtin().parse(&format!("format = 1\n{}", parts.join("\n")))
}

fn rules(parts: &[&str]) -> RuleSet {
    try_rules(parts).unwrap_or_else(|error| panic!("{error}"))
}

fn answers(rules: &RuleSet, text: &str) -> Result<Vec<String>, Error> {
    let levels = rules.read(Input::text(text));
    levels.map(|level| Ok(keygrid::solve(&level?).text(rules, 1))).collect()
}

#[track_caller]
fn assert_answer(rules: &RuleSet, text: &str, expected: &str) {
    let found = answers(rules, text).unwrap_or_else(|error| panic!("{error}\n{text}"));
    assert_eq!(found.join(" "), expected, "{text}");
}

#[track_caller]
fn assert_refused(rules: &RuleSet, text: &str, place: (usize, usize), cause: &str) {
    let error = answers(rules, text).unwrap_err();
    assert!(error.to_string().contains(cause), "{error}");
    assert_eq!((error.line().unwrap_or(0), error.column().unwrap_or(0)), place, "{error}");
}

#[test]
fn an_array_is_read_in_each_language_and_labels_may_be_left_out() {
    let rules = RuleSet::load("leetcode1293").unwrap();
    for text in [
        "grid = [[0,1,0],[1,1,0]], k = 1",
        "Example 1:\n\nInput: grid = [[0,1,0],[1,1,0]], k = 1\nOutput: 3\nExplanation:\n(0,0) -> (0,1)",
        "grid={{0, 1, 0},\n  {1, 1, 0},\n}\nk=1",
        "[['0','1','0'],[\"1\",“1”,\"0\"]]\n1",
        "grid =\n[\"010\", \"110\"],\nk =\n1",
        "maze = [[0,1,0],[1,1,0]], 1",
        "0 1 0\n1 1 0\nk = 1",
        "010\n110\n1",
    ] {
        assert_answer(&rules, text, "3");
    }
    assert_answer(&rules, "grid = [[0,1,0],[1,1,0]], k = 0", "-1");
}

#[test]
fn a_faulty_array_is_pointed_at() {
    let rules = RuleSet::load("leetcode1293").unwrap();
    for (text, place, cause) in [
        ("grid = [[0,1],[0]], k = 1", (1, 15), "row 2 has 1 cell, but the grid is 2 wide"),
        ("grid = [[0,2]], k = 1", (1, 12), "unknown glyph `2`"),
        ("grid = [[0,10]], k = 1", (1, 12), "one glyph, not `10`"),
        ("grid = [[0,1}], k = 1", (1, 13), "expected `,` or `]`"),
        ("grid = [0,1], k = 1", (1, 9), "expected a row"),
        ("grid = [[[[0]]]], k = 1", (1, 10), "not a further array"),
        ("grid = [[]], k = 1", (1, 9), "no cells"),
        ("grid = [], k = 1", (1, 8), "no rows"),
        ("grid = [[0]], n = 1", (1, 15), "expected the line `grid = {grid}, k = {k}`"),
        ("grid = [[0]], k = 1.5", (1, 20), "expected the line"),
        ("grid = [[0]]", (2, 1), "ends before the rest of the line"),
        ("grid = [[0]], k = 1\nOutput: 0\nInput: grid = [[0]], k = 1", (3, 1), "more input"),
    ] {
        assert_refused(&rules, text, place, cause);
    }
}

#[test]
fn literal_text_must_be_there() {
    let layout =
        "input = { cases = 'until-end', layout = ['Maze {n}: {height}x{width}', '{grid}'] }";
    let rules = rules(&[CORNERS, layout, MAZE]);
    assert_answer(&rules, "My mazes\nMaze 1: 1x3\n...\nMaze 2 : 2 x 2\n.#\n#.", "2 -1");
    assert_refused(&rules, "Maze 1: 1 3\n...", (1, 11), "`Maze {n}: {height}x{width}`");
}

#[test]
fn cells_can_be_numbers_of_any_length() {
    let input = "input.values = { rule = 'empty', cost = '{value}' }";
    let rules = rules(&[CORNERS, input, "cells.0 = 'wall'"]);
    assert_answer(&rules, "1 10\n20 1", "11");
    assert_answer(&rules, "Costs\n  1  00\n300   7", "307");
    assert_refused(&rules, "1 2\n3 x4", (2, 3), "`x4` is no whole number");
    assert_refused(&rules, "1 2\n3 4 55", (2, 5), "row 2 has 3 cells");
    assert_refused(
        &rules,
        "1 2\n3 -2",
        (2, 1),
        "`number -2` at row 2, column 2 of the map does not suit",
    );
    let too_many: Vec<String> = (1..66_000).map(|number| number.to_string()).collect();
    assert_refused(&rules, &too_many.join(" "), (1, 1), "more kinds of cell than the limit");

    let input = "input = { values = 'empty', layout = ['grid = {grid}'] }";
    let heights = self::rules(&[CORNERS, input, "movement.if = 'there < here'"]);
    assert_answer(&heights, "[[100,-5],[\"20\",-1]]", "2");
    assert_answer(&heights, "[[100,-5],[-2,-1]]", "-1");
}

#[test]
fn a_size_can_be_fixed() {
    let rules = rules(&[CORNERS, "input = { size = [2, 3], cases = 'until-end' }", MAZE]);
    assert_answer(&rules, "...\n...\n.#.\n#..", "3 -1");
    assert_refused(&rules, "...\n", (2, 1), "ends before row 2 of 2");
    assert_refused(&rules, "....\n....", (1, 4), "the grid is 3 wide");
}

#[test]
fn the_start_and_the_goal_can_come_from_the_input() {
    let from_one =
        rules(&["input.layout = ['{height} {width}', '{start}', '{goal}', '{grid}']", MAZE]);
    for cells in ["1 3\n2 1", "1,3\n(2, 1)"] {
        assert_answer(&from_one, &format!("2 3\n{cells}\n#..\n..."), "3");
    }
    assert_refused(&from_one, "2 3\n0 3\n2 1\n...\n...", (2, 1), "the start is off the map");
    assert_refused(&from_one, "2 3\n1 3\n 2 4\n...\n...", (3, 2), "the columns run from 1 to 3");
    assert_eq!(from_one.level("1 2\n1 1\n1 2\n.#").unwrap().warnings().len(), 1);

    let layout =
        "input.layout = ['maze = {grid}, start = {start}, end = ({goal.column},{goal.row})']";
    let from_zero = rules(&[layout, "input.counts-from = 0", MAZE]);
    assert_answer(&from_zero, "maze = [\"....\",\"....\"], start = [1,0], end = (3,0)", "4");
    assert_refused(&from_zero, "maze = [\"..\"], end = (1,0), start = [0,0]", (1, 16), "expected");
}

#[test]
fn headings_have_the_puzzles_own_codes() {
    let rules = rules(&[
        "movement.turn-cost = 10",
        "input.layout = ['{height} {width}', '{grid}', '{start} {start.heading}', '{goal}']",
        "input.headings = { E = 'right', S = 'down' }",
        MAZE,
    ]);
    assert_answer(&rules, "1 2\n..\n1 1 E\n1 2", "1");
    assert_answer(&rules, "1 2\n..\n1 1 S\n1 2", "11");
    assert_refused(&rules, "1 2\n..\n1 1 N\n1 2", (3, 5), "expected a heading: `E` or `S`");
}

#[test]
fn header_numbers_may_still_be_called_start_goal_and_floors() {
    let rules = rules(&[
        "start = 'top-left'\ngoal.holding.coins = 'goal'\ninventory.coins.start = 'start'",
        "input.layout = ['{floors} {start} {goal}', '{grid}']",
        "cells = { '.' = 'empty', '$' = { rule = 'document', item = 'coins' } }",
    ]);
    assert_answer(&rules, "7 1 3\n.$$$", "2");
}

#[test]
fn floors_are_counted_or_set_apart_by_blank_lines() {
    let with = |input: &str| {
        rules(&["start.glyph = '@'\ngoal = 'exit'\nmovement.directions = 6", input, MAZE])
    };
    let counted = with("input.layout = ['{floors} {height} {width}', '{floors * grid}']");
    for text in
        ["2 2 2\n@#\n.#\n\n#!\n..\n", "2 2 2\n@#\n.#\n#!\n..", "2 2 2\n\n@#\n\n.#\n\n#!\n\n.."]
    {
        assert_answer(&counted, text, "4");
    }
    assert_refused(&counted, "2 2 2\n@#\n\n.#\n#!\n..", (4, 1), "every floor must have 2 rows");
    assert_refused(&counted, "2 2 2\n@#\n.#\n\n#!", (6, 1), "ends before row 2 of 2 on floor 2");
    assert_refused(&counted, "0 2 2\n", (1, 1), "`floors` cannot be less than 1");
    assert_refused(&counted, "9999 999 999\n", (1, 1), "past the limit");

    let moved = counted.read(Input::text("2 2 2\n@#\n.#\n#!\n..").with_start("2:2,2")).next();
    assert_eq!(keygrid::solve(&moved.unwrap().unwrap()).number(), Some(1));

    let bare = with("input.layout = ['{any * grid}']");
    assert_answer(&bare, "@#\n.#\n\n#!\n..\n\n", "4");
    assert_refused(&bare, "@#\n.#\n\n#!", (4, 1), "floor 2 has 1 row, but the first floor has 2");
    assert_refused(&bare, "@#\n\n#!.", (3, 3), "the grid is 2 wide");

    let array = with("input.layout = ['tower = {any * grid}']");
    assert_answer(&array, "[['@#','.#'], [['#','!'],['.','.']]]", "4");
    assert_refused(&array, "[['@#','.#'], ['#!']]", (1, 15), "floor 2 has 1 row");
}

#[test]
fn a_list_puts_handlers_on_cells_and_between_them() {
    let rules = RuleSet::load("hdu4845").unwrap();
    // The key shares its cell with a wall, which must outlast it.
    let case = "2 2 1\n2\n1 2 2 2 0\n2 2 2 1 1\n1\n1 2 1\n";
    assert_answer(&rules, case, "4");
    assert_answer(&rules, &format!("{case}\n1 2 1\n0\n0"), "4 1");
    for (text, place, cause) in [
        ("2 2 1\n2\n1 1 1 2 0\n0\n", (4, 2), "line 2 of the 2 in the list `doors`"),
        ("2 2 1\n0\n2\n1 1 1", (5, 1), "ends before line 2 of the 2 in the list `keys`"),
        ("2 2 1\n1\n1 1 2 2 0\n0", (3, 5), "do not share a side"),
        ("2 2 1\n0\n1\n3 1 1", (4, 1), "there is no row 3"),
        ("2 2 1\n1000001\n", (2, 1), "the limit of 1000000 lines"),
    ] {
        assert_refused(&rules, text, place, cause);
    }
}

#[test]
fn what_a_list_adds_leaves_the_start_and_the_exit_as_they_were() {
    let rules = rules(&[
        "start.glyph = '@'\ngoal = { reach = 'exit', holding.gold = 'all' }",
        "input.layout = ['map = {grid}, gold = {any * gold}']\ninput.counts-from = 0",
        "input.lists.gold = { line = '{cell} {n}', put = { rule = 'document', item = 'gold', amount = '{n}' } }",
        MAZE,
    ]);
    assert_answer(&rules, "map = ['@!.'], gold = []", "1");
    assert_answer(&rules, "map = ['@!.'], gold = [[0,1,5],\n [0, 2, 7]]", "3");
    assert_answer(&rules, "map = ['@!.'], gold = [[0,0,5]]", "3");
}

#[test]
fn a_map_with_no_grid_is_filled() {
    let rules = rules(&[
        CORNERS,
        "input.layout = ['{size}', '{any * switches}']",
        "input.fill = { rule = 'door', opened-by = 'light {cell}' }",
        "input.lists.switches = { line = '{cell} {other}', put = { rule = 'key', item = 'light {other}' } }",
        "inventory.'light 1,2'.start = 1\ninventory.'light 1,2'.kind = 'kept'",
    ]);
    assert_answer(&rules, "2\n1 2 2 2", "2");
    assert_answer(&rules, "2\n2 1 2 2", "-1");
}

#[test]
fn comments_and_titles_stand_between_bare_grids() {
    let rules = rules(&[
        "start.glyph = '@'\ngoal = 'exit'\ninput = { cases = 'until-end', comment = [';', 'Author:'] }",
        MAZE,
        "' ' = 'empty'",
    ]);
    let text = "; 1\n ###\n#@ !#\n; 2\n@#!\nAuthor: nobody\n\nLevel three\n\n@\n#\n\n;\n";
    assert_answer(&rules, text, "2 -1 -1");
    assert_refused(&rules, "@!\n  \n@!", (3, 1), "line 2 is not empty but holds spaces");
}

#[test]
fn a_row_that_is_no_longer_as_it_was_read_is_not_quoted() {
    let rules =
        rules(&["start.glyph = '@'\ngoal = 'exit'", MAZE, "G = { rule = 'pit', drifts = 'up' }"]);
    assert_refused(&rules, "@G@!", (1, 3), "line 1, column 3\n  help:");
}

#[test]
fn a_listed_number_must_fit_in_64_bits() {
    let rules = RuleSet::load("hdu4845").unwrap();
    let text = |door: u64, key: u64| format!("1 2 1\n1\n1 1 1 2 {door}\n1\n1 1 {key}");
    assert_answer(&rules, &text(1 << 62, 1 << 62), "1");
    assert_refused(&rules, &text(u64::MAX, 1 << 63), (3, 9), "too large for 64 bits");
}

#[test]
fn a_pattern_is_rewritten_and_its_absence_is_noticed() {
    let rules = RuleSet::load("aoc2019-18-part2").unwrap();
    let unedited = rules.level("a...\n#.@.\n#...").unwrap();
    let edited = rules.level("a@#@\n####\n#@#@").unwrap();
    assert_eq!(unedited.grid(), edited.grid());
    assert_eq!(unedited.grid().get(Position::new(0, 1)), rules.tile("@"));
    assert!(unedited.warnings().is_empty() && edited.warnings().is_empty());
    assert_eq!(rules.level("a.@").unwrap().warnings().len(), 1);
}

#[test]
fn a_layout_that_cannot_be_read_is_refused_at_its_line() {
    let list = |fields: &str| {
        format!("{{ layout = ['{{grid}}, {{any * a}}'], lists.a = {{ {fields} }} }}")
    };
    for (input, cause) in [
        ("{ layout = ['{height}'] }".into(), "or else the height and the width"),
        ("{ layout = ['{height}{width}', '{grid}'] }".into(), "need a space"),
        ("{ layout = ['{grid}', '{k}'] }".into(), "nothing can follow"),
        ("{ layout = ['{n * grid}', '{n}'] }".into(), "unknown count `n`"),
        ("{ layout = ['{size}', '{2 * doors}'] }".into(), "unknown list `doors`"),
        ("{ layout = ['{start.row}', '{grid}'] }".into(), "one row and one column"),
        ("{ layout = ['{size', '{grid}'] }".into(), "has no partner"),
        ("{ layout = ['{any * grid}'], cases = 'until-end' }".into(), "must end an input of one"),
        ("{ layout = ['{size}', '{grid}'], size = [2, 2] }".into(), "given once"),
        ("{ comment = '#' }".into(), "a row could start"),
        ("{ fill = 'wall' }".into(), "no \"{grid}\""),
        ("{ values = 'emty' }".into(), "did you mean `empty`"),
        ("{ rewrite = [{ from = ['..'], to = ['#'] }] }".into(), "of one size"),
        (list("line = '{n}', put = 'wall'"), "needs a `{cell}`"),
        (list("line = '{cell}', between = 'wall'"), "needs a second cell"),
        (list("line = '{cell} {other}', between = 'key'"), "cannot be taken"),
        (list("line = '{cell} {kind}', put = { rule = 'key', item = '{knd}' }"), "mean `kind`"),
    ] {
        let input: String = input;
        let error = try_rules(&[CORNERS, &format!("input = {input}"), MAZE]).unwrap_err();
        assert!(error.message().contains(cause) && error.line() == Some(4), "{input}\n{error}");
    }
}

#[test]
fn generated_input_has_the_judges_exact_form() {
    let form = |rules: &RuleSet| {
        let generator = Generator::new(rules).unwrap().with_size(2, 2).with_style(Style::Noise);
        let text = generator.generate(1).unwrap().unwrap();
        text.replace(|c: char| c.is_ascii_digit() || "#.!".contains(c), "x")
    };
    assert_eq!(form(&RuleSet::load("leetcode1293").unwrap()), "grid = [[x,x],[x,x]], k = x\n");
    let given = rules(&["input.layout = ['m = {grid}, a = {start}', '{goal}']", MAZE]);
    assert_eq!(form(&given), "m = [[\"x\",\"x\"],[\"x\",\"x\"]], a = [x,x]\nx x\n");
    let floors = rules(&[CORNERS, "input.layout = ['{2 * grid}']", MAZE]);
    assert_eq!(form(&floors), "xx\nxx\n\nxx\nxx\n");
}
