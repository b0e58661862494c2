//! The command line's own promises: output, exit codes, and routes.

#![cfg(feature = "cli")]

mod common;

use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};

use common::{KEYGRID, keygrid, keygrid_in};

const OPEN_CASE: &str = "1 2\n$$\n0\n";

#[test]
fn json_has_the_answer_and_never_the_judges_text() {
    let run = keygrid(
        &["solve", "--rules", "hdu1885", "--json", "--route", "--strategy", "general"],
        "1 2\n*X\n1 3\n*#X\n0 0\n",
    );
    let solved = r#"{"case":1,"status":"solved","answer":1,"strategy":"general","route":"R"}"#;
    assert_eq!(
        run.out,
        format!(
            "{solved}\n{}\n",
            r#"{"case":2,"status":"unsolvable","answer":null,"strategy":"general"}"#
        )
    );
    let run = keygrid(&["solve", "--rules", "poj2157", "--json"], "1 3\nSXG\n0 0\n");
    assert_eq!(
        (run.code, run.out.trim()),
        (0, r#"{"case":1,"status":"unsolvable","answer":false,"strategy":"closure"}"#)
    );
}

#[test]
fn stats_go_to_standard_error_and_a_strategy_that_does_not_apply_says_why() {
    let run = keygrid(&["solve", "--stats"], OPEN_CASE);
    assert!(run.out == "2\n" && run.err.starts_with("case 1: strategy closure"), "{run:?}");
    let run = keygrid(&["solve", "--rules", "dungeon", "--strategy", "layered"], "@%.!");
    assert!(
        run.code == 2
            && run
                .err
                .contains("the block `%` can look at or change other cells (it is not LOCAL)"),
        "{run:?}"
    );
}

#[test]
fn a_spent_budget_gives_exit_3_and_later_cases_are_still_answered() {
    let wide = format!("2 60 999\n@{}^\n{}\n", ".".repeat(58), ".".repeat(60));
    let run = keygrid(&["solve", "--rules", "hdu1429", "--max-states", "20"], wide + "1 2 9\n@^\n");
    assert_eq!((run.code, run.out.as_str()), (3, "unknown\n1\n"));
    assert!(run.err.contains("case 1: the budget of states ran out"), "{run:?}");
}

#[test]
fn one_bad_file_does_not_stop_the_others() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("good.txt"), OPEN_CASE).unwrap();
    let run = keygrid_in(folder.path(), &["solve", "good.txt", "missing.txt", ".", "good.txt"], "");
    assert_eq!((run.code, run.out.as_str(), run.err.matches("error:").count()), (2, "2\n2\n", 2));
}

#[test]
fn bad_usage_is_exit_2() {
    for args in [
        &["solv"][..],
        &["solve", "--jobs", "0"],
        &["solve", "--max-memory", "64"],
        &["solve", "--timeout", "-1"],
        &["replay"],
        &[],
    ] {
        let run = keygrid(args, OPEN_CASE);
        assert_eq!((run.code, run.out.as_str()), (2, ""), "{args:?}");
    }
}

#[test]
fn each_answer_comes_as_its_case_does_and_a_closed_pipe_ends_it_quietly() {
    let mut child = Command::new(KEYGRID)
        .arg("solve")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let (mut input, mut output) =
        (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()));
    input.write_all(b"999999999\n").unwrap();
    for _ in 0..3 {
        input.write_all(OPEN_CASE.as_bytes()).unwrap();
        let mut line = String::new();
        output.read_line(&mut line).unwrap();
        assert_eq!(line, "2\n");
    }
    drop(output);
    while input.write_all(OPEN_CASE.as_bytes()).is_ok() {}
    let end = child.wait_with_output().unwrap();
    assert_eq!((end.status.code(), end.stderr), (Some(0), Vec::new()));
}

#[test]
fn replay_names_the_first_illegal_move_and_why() {
    let cases = [
        ("lrrr", 0, "wins: 4 moves"),
        ("R", 1, "move 1 (`R`) is illegal: the door `A` at row 1, column 3: needs `a`"),
        ("LU", 1, "move 2 (`U`) is illegal: it leads off the map"),
        ("LD", 1, "move 2 (`D`) is illegal: the wall `#` at row 2, column 1 is in the way"),
        ("D", 1, "move 1 (`D`) kills the walker"),
        ("L R", 1, "does not win: after 2 moves"),
        ("LRRRL", 1, "the game is already won"),
        ("(DL)", 1, "these rules have no move down-left"),
        ("J[1,4]", 1, "offers no jump"),
        ("2:L", 1, "the level has only 1 walker"),
        ("R[1,1]", 1, "the walker is not outside"),
        ("LX", 2, "`X` is not a move"),
        ("{fly}", 2, "unknown action `fly`"),
        ("J[0,1]", 2, "both counted from 1"),
    ];
    for (route, code, words) in cases {
        let run = keygrid(&["replay", "--rules", "dungeon", "--route", route], "a@A!\n#~##");
        assert!(
            run.code == code && (run.out.clone() + &run.err).contains(words),
            "{route}: {run:?}"
        );
    }
}

#[test]
fn a_route_must_collect_all_that_can_be_had() {
    let input = format!("2\n1 1\n*\n0\n{OPEN_CASE}");
    let replay = |route| keygrid(&["replay", "--case", "2", "--route", route], &input);
    assert_eq!(
        [replay("R[1,1]R").code, replay("D[1,2]UU[1,1]").code, replay("R[1,2]").code],
        [0, 0, 1]
    );
    assert_eq!(replay("R[1,1]").out, "does not win: it collects 1, and 2 can be had\n");
    assert!(
        keygrid(&["replay", "--case", "3", "--route", ""], &input)
            .err
            .contains("the input has 2 cases")
    );
}

#[test]
fn every_subcommand_has_an_example_in_its_help() {
    let subcommands = |parent: &[&str]| -> Vec<String> {
        let help = keygrid(&[parent, &["--help"]].concat(), "").out;
        let listed = help
            .lines()
            .skip_while(|line| *line != "Commands:")
            .skip(1)
            .take_while(|line| !line.is_empty());
        listed
            .filter_map(|line| line.split_whitespace().next())
            .filter(|&name| name != "help")
            .map(String::from)
            .collect()
    };
    let (top, rules) = (subcommands(&[]), subcommands(&["rules"]));
    assert!(top.len() >= 11 && rules.len() >= 4);
    for path in
        top.iter().map(|name| vec![&**name]).chain(rules.iter().map(|name| vec!["rules", name]))
    {
        let help = keygrid(&[&path[..], &["--help"]].concat(), "").out;
        let example = help.split_once("Example").map_or("", |(_, example)| example);
        assert!(example.contains(&format!("keygrid {}", path.join(" "))), "{help}");
    }
}

#[test]
fn completions_know_the_flags() {
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        let run = keygrid(&["completions", shell], "");
        assert!(run.code == 0 && run.out.contains("max-states"), "{shell}");
    }
}

#[test]
fn only_the_command_line_speaks_of_flags() {
    let error = keygrid::RuleSet::load("boj9328").unwrap().level("@.!").unwrap_err().to_string();
    assert!(error.ends_with("it may need another"), "{error}");
    for command in ["solve", "explain"] {
        let run = keygrid(&[command], "@.!");
        assert!(run.err.ends_with("it may need another (see --rules)\n"), "{run:?}");
    }
}

#[cfg(unix)]
#[test]
fn no_output_overwrites_a_file_that_the_command_reads() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name| folder.path().join(name);
    let files = [
        ("level.svg", "a.@A!"),
        ("base.toml", "format = 1\nextends = 'dungeon'"),
        ("game.toml", "format = 1\nextends = 'base.toml'"),
    ];
    for (name, text) in files {
        std::fs::write(path(name), text).unwrap();
    }
    std::os::unix::fs::symlink("level.svg", path("soft.svg")).unwrap();
    std::fs::hard_link(path("level.svg"), path("hard.dot")).unwrap();
    for (command, out) in [
        ("graph", "hard.dot"),
        ("graph", "game.toml"),
        ("graph", "./base.toml"),
        ("render", "level.svg"),
        ("render", "soft.svg"),
    ] {
        let args = [command, "--rules", "game.toml", "level.svg", "-o", out];
        let run = keygrid_in(folder.path(), &args, "");
        assert!(run.code == 2 && run.err.contains("will not overwrite"), "{args:?}: {run:?}");
    }
    let mut redirected = Command::new(KEYGRID);
    redirected.args(["render", "--rules", "dungeon", "-o"]).arg(path("level.svg"));
    redirected.stdin(std::fs::File::open(path("level.svg")).unwrap());
    assert_eq!(redirected.output().unwrap().status.code(), Some(2));
    for (name, text) in files {
        assert_eq!(std::fs::read_to_string(path(name)).unwrap(), text);
    }

    // An earlier output is no input.
    for _ in 0..2 {
        let args = ["graph", "--rules", "game.toml", "level.svg", "-o", "level.dot"];
        assert_eq!(keygrid_in(folder.path(), &args, "").code, 0);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn help_that_cannot_be_written_is_exit_2() {
    for args in [&["--help"][..], &["--version"], &["solve", "--help"]] {
        let full = std::fs::File::create("/dev/full").unwrap();
        let output = Command::new(KEYGRID).args(args).stdout(full).output().unwrap();
        assert_eq!(output.status.code(), Some(2), "{args:?}");
    }
}

#[test]
fn the_library_writes_what_the_command_line_prints() {
    use keygrid::report::{Diagram, Reporter, RuleTests, Summary};

    let text = "a.@>.A!";
    let rules = keygrid::RuleSet::load("dungeon").unwrap();
    let level = rules.level(text).unwrap();
    let solver = keygrid::Solver::new().with_route(true);
    let solution = solver.solve(&level);
    let report = keygrid::check::check(&level);
    let reporter = Reporter::new(&level);
    let mut dot = Vec::new();
    Diagram::of_regions(&level).write_dot(&mut dot).unwrap();
    for (args, written) in [
        ("solve -r dungeon --route", reporter.solution_text(&solution)),
        ("solve -r dungeon --route --json", reporter.solution_json(&solution) + "\n"),
        ("check -r dungeon", reporter.with_file("standard input").check_text(&report)),
        ("check -r dungeon --json", reporter.check_json(&report) + "\n"),
        ("graph -r dungeon", String::from_utf8(dot).unwrap()),
        ("rules show dungeon", Summary::new(&rules).unwrap().text()),
        ("rules test dungeon", RuleTests::run(&rules, &solver).text()),
    ] {
        assert_eq!(keygrid(&Vec::from_iter(args.split(' ')), text).out, written, "{args}");
    }
}
