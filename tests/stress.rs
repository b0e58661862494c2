//! `keygrid stress` against solvers with known faults.

#![cfg(feature = "cli")]

mod common;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use common::{Run, keygrid_in};
use keygrid::{Input, RuleSet};
use tempfile::TempDir;

static SOLVER: LazyLock<PathBuf> = LazyLock::new(|| {
    let solver = Path::new(env!("CARGO_TARGET_TMPDIR"))
        .join(format!("faulty{}", std::env::consts::EXE_SUFFIX));
    let mut rustc = Command::new(std::env::var_os("RUSTC").unwrap_or("rustc".into()));
    rustc.args(["--edition=2024", "-Copt-level=1", "tests/stress/faulty.rs", "-o"]).arg(&solver);
    assert!(rustc.current_dir(env!("CARGO_MANIFEST_DIR")).status().unwrap().success());
    solver
});

fn stress(flags: &[&str], fault: &str) -> (Run, TempDir) {
    let folder = TempDir::new().unwrap();
    let args = [&["stress", "--out", "found.txt"], flags, &["--", SOLVER.to_str().unwrap(), fault]]
        .concat();
    (keygrid_in(folder.path(), &args, ""), folder)
}

/// The input that a hunt saved, with the cells of each of its cases. It must be valid, and fail again.
fn caught(fault: &str) -> (String, Vec<u32>) {
    let (run, folder) = stress(&["--duration", "300"], fault);
    assert!(run.code == 1 && run.out.starts_with("Found a wrong answer"), "{run:?}");
    let input = std::fs::read_to_string(folder.path().join("found.txt")).unwrap();
    let expected = keygrid_in(folder.path(), &["solve", "found.txt"], "").out;
    if input.starts_with("1\n") {
        let explanation = keygrid_in(folder.path(), &["explain", "found.txt"], "").out;
        assert!(
            run.out.contains(&format!("Why:\n  {}", explanation.lines().next().unwrap())),
            "{run:?}"
        );
    }
    assert_eq!(common::run(Command::new(&*SOLVER).arg("none"), &input).out, expected);
    assert_ne!(common::run(Command::new(&*SOLVER).arg(fault), &input).out, expected);
    let levels = RuleSet::load("boj9328").unwrap().read(Input::text(input.clone()));
    let sizes =
        levels.map(Result::unwrap).map(|level| (level.grid().height(), level.grid().width()));
    let cells = sizes
        .inspect(|&(height, width)| assert!(height >= 2 && width >= 2))
        .map(|size| size.0 * size.1);
    (input, cells.collect())
}

#[test]
fn faults_within_one_case_are_shrunk_to_one_tiny_case() {
    for fault in ["floor-only", "border-door", "counts-twice"] {
        let (input, cells) = caught(fault);
        assert!(matches!(cells[..], [..=16]), "{fault}:\n{input}");
    }
}

#[test]
fn what_is_kept_from_the_case_before_is_shown_with_two_cases() {
    for fault in ["keeps-keys", "keeps-doors"] {
        let (input, cells) = caught(fault);
        assert!(cells.len() == 2 && cells[0] + cells[1] <= 16, "{fault}:\n{input}");
    }
}

#[test]
fn a_fault_with_one_letter_keeps_that_letter() {
    let (input, cells) = caught("one-letter");
    assert!(input.contains('q') && input.contains('Q') && matches!(cells[..], [..=16]), "{input}");
}

#[test]
fn a_fault_at_the_largest_size_keeps_the_size_and_loses_the_rest() {
    let row = ".".repeat(100) + "\n";
    assert_eq!(caught("largest").0, format!("1\n100 100\n{}0\n", row.repeat(100)));
}

#[test]
fn a_right_program_passes_however_it_spaces_its_answers() {
    let (run, folder) = stress(&["--duration", "0.2", "--size", "20x200"], "loose");
    assert!(
        run.code == 0 && run.out.contains("from 2x2 to 20x100") && run.out.contains("allows 1 s"),
        "{run:?}"
    );
    assert!(!folder.path().join("found.txt").exists());
}

#[test]
fn passing_the_judges_limit_only_warns() {
    let folder = TempDir::new().unwrap();
    let rules = folder.path().join("strict.toml");
    std::fs::write(&rules, "format = 1\nextends = \"boj9328\"\n[limits]\nseconds = 0.000001\n")
        .unwrap();
    let (run, _) =
        stress(&["--duration", "1ms", "--size", "4x4", "--rules", rules.to_str().unwrap()], "none");
    assert!(run.code == 0 && run.err.starts_with("warning: the slowest run"), "{run:?}");
}

#[test]
fn a_crash_is_shown_with_its_message_made_harmless() {
    let (run, _) = stress(&[], "crashes");
    assert!(
        run.code == 1
            && run.out.starts_with("Found a crash")
            && run.out.contains("Input:\n  1\n  2 2\n"),
        "{run:?}"
    );
    assert!(
        run.out.contains("\\u{1b}[2Jout of cheese") && run.out.ends_with(" crashes < found.txt\n"),
        "{run:?}"
    );
}

#[test]
fn a_hang_is_stopped_and_shrunk() {
    let (run, folder) = stress(&["--time-limit", "1.5", "--size", "2x2"], "hangs");
    assert!(
        run.code == 1 && run.out.starts_with("Found a time-out (still running after 1.5 s)"),
        "{run:?}"
    );
    let input = std::fs::read_to_string(folder.path().join("found.txt")).unwrap();
    assert!(input.starts_with("1\n2 2\n") && input.matches('$').count() == 1, "{input}");
}

#[test]
fn a_flood_is_stopped_and_shown_in_part() {
    let (run, _) = stress(&[], "floods");
    assert!(
        run.code == 1 && run.out.starts_with("Found a flood of output") && run.out.len() < 2000,
        "{run:?}"
    );
}

#[test]
fn a_program_that_never_reads_a_large_input_gets_its_verdict() {
    let folder = TempDir::new().unwrap();
    let rules = folder.path().join("large.toml");
    let limits = "[limits]\nheight = 400\nwidth = 400\ncases = 1\n";
    std::fs::write(&rules, format!("format = 1\nextends = \"boj9328\"\n{limits}")).unwrap();
    let (run, _) = stress(&["--rules", rules.to_str().unwrap()], "deaf");
    assert!(run.code == 1 && run.out.contains("Your program printed:\n  (nothing)"), "{run:?}");
}

#[test]
fn what_cannot_be_run_gets_no_verdict() {
    let folder = TempDir::new().unwrap();
    for (args, cause) in [
        (&["stress", "--", "./no-such-program"][..], "cannot start `./no-such-program`"),
        (&["stress", "--", "python3 solution.py"], "no shell"),
        (&["stress", "--size", "1x5", "--", "x"], "is 2 to 100, not 1"),
        (&["stress", "--rules", "boj1194", "--size", "1x1", "--", "x"], "found no 1x1 grid"),
    ] {
        let run = keygrid_in(folder.path(), args, "");
        assert!(run.code == 2 && run.out.is_empty() && run.err.contains(cause), "{run:?}");
    }
}

const BRIEF: [&str; 4] = ["--duration", "1ms", "--size", "4x4"];

#[cfg(target_os = "linux")]
#[test]
fn a_deep_recursion_gets_a_judges_stack() {
    let (run, _) = stress(&BRIEF, "recurses");
    assert_eq!(run.code, 0, "{run:?}");
}

#[test]
fn the_exception_is_shown_though_a_long_trace_follows_it() {
    let (run, _) = stress(&[], "throws");
    let exception = "The exception:\n  Exception in thread \"main\" java.lang.StackOverflowError\n";
    assert!(run.code == 1 && run.out.contains(exception), "{run:?}");
    assert!(
        run.out.contains("Hint:\n  it ran out of stack") && !run.out.contains("\\t"),
        "{run:?}"
    );
}

#[test]
fn a_program_that_fails_before_it_reads_gets_no_verdict() {
    for flags in [&[][..], &["--input-file", "keys.in"]] {
        let (run, folder) = stress(flags, "no-class");
        let cause =
            "exit code 1 before it read its input: Error: Could not find or load main class";
        assert!(run.code == 2 && run.out.is_empty() && run.err.contains(cause), "{run:?}");
        assert!(!folder.path().join("found.txt").exists());
    }
}

#[test]
fn a_program_with_named_files_runs_in_a_folder_of_its_own() {
    let folder = TempDir::new().unwrap();
    let program = format!("./solver{}", std::env::consts::EXE_SUFFIX);
    // A copy would be open for writing while other tests start processes, and so could not be run.
    let near = TempDir::new_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    std::fs::hard_link(&*SOLVER, near.path().join(&program)).unwrap();
    std::fs::write(near.path().join("keys.in"), "mine").unwrap();
    let hunt = |flags: &[&str], fault| {
        let args = [&["stress"], flags, &["--", &program, fault, "files"]].concat();
        keygrid_in(near.path(), &args, "")
    };
    let files = ["--input-file", "keys.in", "--output-file", "keys.out"];

    let run = hunt(&[BRIEF, files].concat(), "none");
    assert_eq!(run.code, 0, "{run:?}");
    let run = hunt(&files, "counts-twice");
    assert!(run.code == 1 && run.out.contains(" keygrid-failure.txt keys.in && "), "{run:?}");
    assert!(hunt(&files, "crashes").out.starts_with("Found a crash"));
    assert_eq!(std::fs::read_to_string(near.path().join("keys.in")).unwrap(), "mine");
    assert!(!near.path().join("keys.out").exists());

    let run = hunt(&["--input-file", "../keys.in"], "none");
    assert!(run.code == 2 && run.err.contains("not a bare file name"), "{run:?}");
    let run = hunt(&["--out", &program], "none");
    assert!(run.code == 2 && run.err.contains("will not overwrite"), "{run:?}");
    let args = ["stress", "--", SOLVER.to_str().unwrap(), "none", "files"];
    assert_eq!(keygrid_in(folder.path(), &args, "").code, 2);
}

#[test]
fn a_time_out_or_a_slow_run_counts_only_if_it_happens_again() {
    for (fault, time_limit) in [("hangs-once", "1.5"), ("slow-once", "10")] {
        let (run, folder) = stress(&[&BRIEF[..], &["--time-limit", time_limit]].concat(), fault);
        assert!(run.code == 0 && run.err.is_empty(), "{run:?}");
        assert!(folder.path().join("was-slow").exists());
    }
}

#[test]
fn a_finding_that_cannot_be_saved_is_still_shown() {
    let folder = TempDir::new().unwrap();
    let args = ["stress", "--out", "missing/found.txt", "--", SOLVER.to_str().unwrap(), "deaf"];
    let run = keygrid_in(folder.path(), &args, "");
    assert!(
        run.code == 2
            && run.out.contains("Input:\n  1\n  2 2\n")
            && run.err.contains("cannot write"),
        "{run:?}"
    );
}

#[cfg(target_os = "linux")]
mod processes {
    use std::process::Stdio;
    use std::time::Duration;

    use super::*;

    fn eventually(is_so: impl Fn() -> bool) -> bool {
        (0..2000).any(|_| {
            std::thread::sleep(Duration::from_millis(10));
            is_so()
        })
    }

    fn assert_children_are_gone(folder: &Path) {
        let children = std::fs::read_to_string(folder.join("children")).unwrap();
        let runs = |id| {
            std::fs::read_to_string(format!("/proc/{id}/stat"))
                .is_ok_and(|stat| !stat.contains(") Z "))
        };
        assert!(!children.is_empty() && eventually(|| !children.lines().any(runs)));
    }

    #[test]
    fn children_left_behind_are_stopped_and_hold_up_nothing() {
        let (run, folder) = stress(&["--duration", "1ms", "--size", "4x4"], "forks");
        assert_eq!(run.code, 0, "{run:?}");
        assert_children_are_gone(folder.path());
    }

    fn interrupted(fault: &str) -> (Option<i32>, String) {
        let folder = TempDir::new().unwrap();
        let mut command = Command::new(common::KEYGRID);
        command
            .current_dir(folder.path())
            .args(["stress", "--duration", "300", "--"])
            .arg(&*SOLVER)
            .arg(fault);
        let hunt = command.stdout(Stdio::piped()).spawn().unwrap();
        assert!(eventually(
            || std::fs::metadata(folder.path().join("children")).is_ok_and(|list| list.len() > 0)
        ));
        assert!(
            Command::new("sh")
                .args(["-c", &format!("kill -INT {}", hunt.id())])
                .status()
                .unwrap()
                .success()
        );
        let output = hunt.wait_with_output().unwrap();
        assert_children_are_gone(folder.path());
        (output.status.code(), String::from_utf8(output.stdout).unwrap())
    }

    #[test]
    fn ctrl_c_shows_the_smallest_failure_so_far() {
        let (code, out) = interrupted("stalls");
        assert!(
            code == Some(1)
                && out.contains("Shrinking was interrupted")
                && out.contains("printed:\n  -1"),
            "{out}"
        );
    }

    #[test]
    fn a_hang_up_ends_a_hunt_unless_nohup_started_it() {
        for (starter, code) in [("nohup", 0), ("env", 3)] {
            let folder = TempDir::new().unwrap();
            let mut command = Command::new(starter);
            // The tests themselves may be running under `nohup`.
            command.args((starter == "env").then_some("--default-signal=HUP"));
            command.args([common::KEYGRID, "stress", "--size", "4x4", "--duration"]);
            command.args([if code == 0 { "2" } else { "300" }, "--"]).arg(&*SOLVER).arg("forks");
            let hunt = command.current_dir(&folder).stdout(Stdio::piped()).spawn().unwrap();
            assert!(eventually(|| folder.path().join("children").exists()));
            let kill = format!("kill -HUP {}", hunt.id());
            assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
            assert_eq!(hunt.wait_with_output().unwrap().status.code(), Some(code), "{starter}");
        }
    }

    #[test]
    fn ctrl_c_before_any_fault_is_no_pass() {
        assert_eq!(interrupted("forks").0, Some(3));
    }
}
