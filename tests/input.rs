//! Input as people bring it: what must read as the clean file does, and what must be refused.

#![cfg(feature = "cli")]

mod common;

use std::io::Read;

use keygrid::{Error, Input, Registry, RuleSet};

const CLEAN: &str = "2\n3 4\n****\naA$*\n****\n0\n3 3\n*C*\n$$*\n***\nzc\n";

/// Hands out one byte at a time, so that every line and character is split between reads.
struct Trickle(std::vec::IntoIter<u8>);

impl Read for Trickle {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        Ok(self.0.next().map(|byte| buffer[0] = byte).iter().count())
    }
}

fn read(rules: &RuleSet, input: Input) -> Result<Vec<String>, Error> {
    rules.read(input).map(|level| Ok(keygrid::solve(&level?).text(rules, 1))).collect()
}

fn under(rules: &RuleSet, bytes: impl AsRef<[u8]>) -> Result<Vec<String>, Error> {
    let whole = read(rules, Input::new("in", std::io::Cursor::new(bytes.as_ref().to_vec())));
    let trickled = read(rules, Input::new("in", Trickle(Vec::from(bytes.as_ref()).into_iter())));
    assert_eq!(whole.as_ref().map_err(Error::message), trickled.as_ref().map_err(Error::message));
    whole
}

#[track_caller]
fn assert_reads(rules: &str, bytes: impl AsRef<[u8]>, expected: &[&str]) {
    let shown = String::from_utf8_lossy(bytes.as_ref());
    assert_eq!(
        under(&RuleSet::load(rules).unwrap(), &bytes)
            .unwrap_or_else(|error| panic!("{error}\n{shown}")),
        expected,
        "{shown}"
    );
}

#[track_caller]
fn assert_refused(rules: &str, bytes: impl AsRef<[u8]>, place: (usize, usize), cause: &str) {
    let error = under(&RuleSet::load(rules).unwrap(), bytes).unwrap_err();
    assert!(error.to_string().contains(cause), "{error}");
    assert_eq!((error.line().unwrap_or(0), error.column().unwrap_or(0)), place, "{error}");
}

fn as_people_save_it(clean: &str) -> Vec<Vec<u8>> {
    let each_line = |change: &dyn Fn(&str) -> String| {
        clean.lines().map(|line| change(line) + "\n").collect::<String>()
    };
    let utf16 = |text: String, bytes: fn(u16) -> [u8; 2]| {
        text.encode_utf16().flat_map(bytes).collect::<Vec<u8>>()
    };
    let texts = [
        clean.replace('\n', "\r\n"),
        clean.replace('\n', "\r"),
        clean.replace('\n', "\r\r\n"),
        format!("\u{feff}{clean}"),
        clean.trim_end().into(),
        format!("\n\n{}\n", clean.replace('\n', "\n \n")),
        each_line(&|line| format!("    {line}")),
        each_line(&|line| format!("\t{line} \t")),
        each_line(&|line| format!("\u{a0}{}\u{a0}\u{200b}", line.replace(' ', "\u{a0}"))),
        format!("```text\n{clean}```\n"),
        format!("# https://example.org/problem 의 예제 😀\n{clean}"),
        format!("Sample Input 1:\n\n```\n{clean}\n```"),
        format!("{clean}\u{1a}"),
    ];
    let mut files: Vec<Vec<u8>> = texts.into_iter().map(String::into_bytes).collect();
    files.push(utf16(
        format!("\u{feff}My 😀 level: first try\r\n{}", clean.replace('\n', "\r\n")),
        u16::to_le_bytes,
    ));
    files.push(utf16(format!("\u{feff}{clean}"), u16::to_be_bytes));
    files.push(utf16(clean.into(), u16::to_le_bytes));
    files
}

#[test]
fn every_layout_reads_the_same_however_it_was_saved() {
    let samples: [(&str, &str, &[&str]); 8] = [
        ("boj9328", CLEAN, &["1", "2"]),
        ("boj2206", "2 4\n0110\n0100\n", &["5"]),
        ("hdu1429", "2 3 5\n@J^\nj**\n\n2 3 4\n@J^\nj**\n", &["4", "-1"]),
        ("poj2157", "2 2\nSa\nXG\n0 0\n", &["YES"]),
        ("usaco-dream", "2 3\n1 4 0\n2 3 1\n", &["3"]),
        ("leetcode864", "[\"bA@.\",\"#B#a\"]\n", &["6"]),
        ("dungeon", "#####\na@A.!\n#####\n", &["5"]),
        ("aoc2019-18", "######\nb.A@.a\n######\n", &["7"]),
    ];
    for (rules, clean, expected) in samples {
        as_people_save_it(clean).into_iter().for_each(|file| assert_reads(rules, file, expected));
    }
}

#[test]
fn spaces_between_glyphs_and_their_absence_are_both_read() {
    assert_reads("boj9328", "1\n3 3\n* C *\n* $ *\n* * *\nz c\n", &["1"]);
    assert_reads("usaco-dream", "2 3\n140\n231\n", &["3"]);
    assert_reads("dungeon", "# # # #\na @ A !\n", &["4"]);
}

#[test]
fn one_case_needs_no_count_and_may_have_any_shape() {
    assert_reads("boj9328", "3 1\n$\n*\n$\n0", &["2"]);
    assert_reads("boj9328", format!("Input\n1\n1 300\n{}\n0", "$".repeat(300)), &["300"]);
    assert_reads("boj9328", "0\n", &[]);
}

#[test]
fn a_json_grid_may_be_named_spread_out_or_quoted_as_python_does() {
    for text in [
        "grid = [\"bA@.\",\"#B#a\"]",
        "Input: grid = [\n  \"bA@.\",\n  \"\\u0023B#a\",\n]",
        "['bA@.', '#B#a']",
    ] {
        assert_reads("leetcode864", text, &["6"]);
    }
    assert_refused("leetcode864", "[\"@.a\",\"#?#\"]", (1, 10), "unknown glyph `?`");
    assert_refused("leetcode864", "[\"@.a\" \"###\"]", (1, 8), "expected `,` or `]`");
    assert_refused("leetcode864", "[\"@.a\",", (2, 1), "ends before");
}

#[test]
fn plain_rows_are_read_where_there_is_no_json_grid() {
    for text in
        ["bA@.\n#B#a\n", "Example 1:\n```\nb A @ .\n# B # a\n```", "Face\n[\"bA@.\",\"#B#a\"]"]
    {
        assert_reads("leetcode864", text, &["6"]);
    }
    assert_reads("leetcode864", format!("@\n{}a\n", ".\n".repeat(500)), &["501"]);
    assert_refused("leetcode864", "bA@.\n#B#\n", (2, 4), "row 2 has 3 cells");
    assert_refused("leetcode864", "no grid here", (1, 1), "expected the grid as a JSON array");
}

#[test]
fn a_faulty_row_is_pointed_at() {
    assert_refused(
        "boj9328",
        CLEAN.replace("aA$*", "aA$"),
        (4, 4),
        "row 2 has 3 cells, but the grid is 4 wide",
    );
    assert_refused("boj9328", CLEAN.replace("$$*", "$$*.."), (9, 4), "case 2");
    assert_refused("boj9328", CLEAN.replace("aA$*", "aA#*"), (4, 3), "$ * . A-Z a-z");
    assert_refused("boj9328", CLEAN.replace("aA$*", " aA＄*"), (4, 4), "U+FF04");
    assert_refused("boj9328", CLEAN.replace("aA$*\n", ""), (5, 1), "the grid ends after 2 rows");
    assert_refused("dungeon", "@.!\n\n.@.", (3, 2), "a second start");
    assert_refused("dungeon", "..!", (1, 1), "no start `@`");
}

#[test]
fn a_faulty_key_line_is_pointed_at() {
    assert_refused("boj9328", CLEAN.replace("\n0\n", "\n"), (6, 1), "the key line is missing");
    assert_refused("boj9328", CLEAN.replace("zc\n", ""), (11, 1), "ends before the key line");
    assert_refused("boj9328", CLEAN.replace("zc", "zC"), (11, 2), "`C` in the key line is no key");
}

#[test]
fn fewer_or_more_cases_than_counted_are_refused() {
    assert_refused("boj9328", CLEAN.replacen('2', "3", 1), (12, 1), "case 3 of the 3");
    assert_refused(
        "boj9328",
        CLEAN.replacen('2', "1", 1),
        (7, 1),
        "more input after the 1 case counted",
    );
    assert_refused("boj9328", &CLEAN[2..], (6, 1), "several cases need their count");
    assert_refused("poj2157", "1 2\nSG\n0 0\n1 2\nSG\n", (4, 1), "after the line of zeros");
}

#[test]
fn empty_and_binary_input_is_refused() {
    assert_refused("boj9328", " \n\n", (0, 0), "the input is empty");
    assert_refused("boj9328", b"\x7fELF\x02\x01\x01\0\0\0", (1, 8), "binary data");
    assert_refused("dungeon", b"\x89PNG\r\n\x1a\n\0\0", (3, 1), "binary data");
}

#[test]
fn a_line_that_could_be_a_row_is_never_skipped() {
    assert_refused("dungeon", "##X##\n@...!\n", (1, 3), "unknown glyph `X`");
    assert_refused("dungeon", "####\n@...!\n", (2, 5), "the first row, on line 1, sets the width");
    assert_refused("aoc2019-18", "vault\n@.a\n", (2, 4), "row 2 has 3 cells");
    assert_reads("aoc2019-18", "abc\n@..\n", &["3"]);
    assert_refused("hdu1429", "@.^\n...\n2 3 9\n@.^\n...\n", (1, 1), "could be a row");
    assert_refused("boj2206", "010\n000\n", (1, 1), "expected the line `height width`");
}

#[test]
fn oversized_and_endless_input_is_refused_at_once() {
    assert_refused("boj9328", "1\n10001 10000\n", (2, 1), "past the limit of 100000000 cells");
    assert_refused(
        "boj9328",
        "1\n99999999999999999999 99999999999999999999\n",
        (2, 1),
        "past the limit",
    );
    assert_refused("boj9328", "1\n0 5\n", (2, 1), "`height` cannot be less than 1");
    for (rules, start, byte) in [
        ("boj9328", "", b'1'),
        ("boj9328", "1\n5 5\n", b'.'),
        ("boj9328", "", b'\n'),
        ("dungeon", "", b'#'),
    ] {
        let endless = Input::new("in", start.as_bytes().chain(std::io::repeat(byte)));
        let error = read(&RuleSet::load(rules).unwrap(), endless).unwrap_err();
        assert!(
            error.message().contains("longer than") || error.message().contains("blank lines"),
            "{error}"
        );
    }
}

#[test]
fn the_limit_on_cells_holds_at_its_edge_and_a_flag_moves_it() {
    for (rules, text) in [
        ("boj9328", "2 3\n...\n...\n0"),
        ("dungeon", "@..\n..!"),
        ("leetcode864", "[\"@..\",\"..a\"]"),
    ] {
        let code =
            |cells| common::keygrid(&["solve", "--rules", rules, "--max-cells", cells], text).code;
        assert_eq!((code("6"), code("5")), (0, 2), "{rules}");
    }
}

#[test]
fn answers_before_a_fault_are_printed_and_the_error_shows_its_line() {
    let run = common::keygrid(&["solve"], CLEAN.replace("$$*", "$\u{1b}*"));
    assert_eq!((run.code, run.out.as_str()), (2, "1\n"));
    let expected = "error: unknown glyph `\\u{1b}`\n  --> <stdin>, case 2, line 9, column 2\n   9 | $\\u{1b}*\n     |  ^\n";
    assert!(run.err.starts_with(expected), "{}", run.err);
}

#[test]
fn where_a_space_is_a_cell_rows_may_be_ragged() {
    let rules = "format = 1\nstart.glyph = '@'\ngoal = 'exit'\ninput.cases = 'until-end'\n[cells]\n' ' = 'empty'\n'#' = 'wall'\n'!' = 'exit'";
    let rules = Registry::builtin().parse(rules).unwrap();
    assert_eq!(under(&rules, " #\n@# !\n #\n  #  \n\n@ !\n").unwrap(), ["-1", "2"]);
    assert_eq!(under(&rules, "@\n \n!\n\n \n@#!\n").unwrap(), ["2", "4"]);
    assert_eq!(under(&rules, "#\n@#!\n").unwrap(), ["-1"]);
    assert_eq!(under(&rules, "@#!\n   #\n").unwrap(), ["4"]);
}

#[test]
fn only_a_line_of_words_is_a_title_above_a_bare_grid() {
    for (rules, text, column) in [
        ("dungeon", "___.\n@#.!\n", 1),
        ("dungeon", "….a\n@#A.!\n", 1),
        ("dungeon", "．．．\n@#!\n", 1),
        ("dungeon", ".….\n.#…\n@###!\n", 2),
        ("leetcode864", "b…a\n##@##\n", 2),
        ("aoc2019-18", "a…bc…d\n@.......\n", 2),
    ] {
        assert_refused(rules, text, (1, column), "unknown glyph");
    }
    for title in ["Input:", "level_1.txt", "## Level 1 ##", "예제", "https://example.org/7"] {
        assert_reads("dungeon", format!("{title}\n@.........!\n"), &["10"]);
    }
}

#[test]
fn a_title_as_wide_as_a_bare_grid_gets_a_warning() {
    let rules = RuleSet::load("dungeon").unwrap();
    let warnings = |text| rules.level(text).unwrap().warnings().to_vec();
    assert_eq!(
        warnings("zzz.\n@#.!"),
        ["line 1 was skipped as a title, though it is as wide as the grid"]
    );
    assert!(warnings("My first level\n@#.!").is_empty());
}

#[test]
fn a_line_in_an_older_encoding_is_skipped_if_it_is_a_comment_and_else_named() {
    let cp949 = b"2\n# \xbf\xb9\xc1\xa6 1\n1 2\n$.\n0\n# \xbf\xb9\xc1\xa6 2\n1 2\n$$\n0\n";
    assert_reads("boj9328", cp949, &["1", "2"]);
    assert_refused("boj9328", b"1\n1\xa02\n$.\n0\n", (2, 1), "not UTF-8");
    assert_refused("boj9328", b"1\n1 2\n$.\xa0\n0\n", (3, 3), "not UTF-8");
    assert_refused("boj9328", b"1\n1 2\n$.\n\xe9\n", (4, 1), "not UTF-8");
    assert_refused("dungeon", b"\x85.a\n@#A.!\n", (1, 1), "not UTF-8");
}

#[test]
fn a_leetcode_example_may_come_with_its_output() {
    let example = "Input: grid = [\"bA@.\",\"#B#a\"]\nOutput: 6\nExplanation: take a,\nthen b.\n";
    assert_reads("leetcode864", example, &["6"]);
    assert_refused("leetcode864", example.repeat(2), (5, 1), "more input after the case");
}

#[test]
fn a_spaced_cell_of_two_digits_is_not_read_as_two_cells() {
    assert_refused("usaco-dream", "2 3\n1 10\n10 1\n", (2, 3), "one glyph, not `10`");
}

#[test]
fn plain_rows_stand_in_for_a_json_grid_that_has_lines_after_it() {
    let rules =
        "format = 1\nextends = 'boj14442'\ninput = { layout = ['{grid}', '{k}'], grid = 'json' }";
    let rules = Registry::builtin().parse(rules).unwrap();
    for text in ["[\"01\",\"10\"]\n10", "01\n10\n10\n"] {
        assert_eq!(under(&rules, text).unwrap(), ["3"]);
    }
}

#[cfg(unix)]
#[test]
fn a_pipe_in_a_folder_is_passed_over() {
    let folder = tempfile::tempdir().unwrap();
    let made = std::process::Command::new("mkfifo").arg(folder.path().join("a.txt")).status();
    assert!(made.unwrap().success());
    std::fs::write(folder.path().join("b.txt"), "@.!").unwrap();
    let run = common::keygrid_in(folder.path(), &["check", "--rules", "dungeon", "."], "");
    assert!(run.code == 0 && run.out.contains("b.txt") && !run.out.contains("a.txt"), "{run:?}");
}
