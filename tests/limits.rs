//! The limits of text and rule files, each at its edge and just past it.

mod common;

use keygrid::{Registry, RuleSet};

/// Asserts that `attempt` works at `edge` and is refused, in these `words`, at one more.
#[track_caller]
fn assert_edge<T: std::fmt::Debug>(
    edge: usize,
    words: &str,
    attempt: impl Fn(usize) -> Result<T, keygrid::Error>,
) {
    attempt(edge).unwrap_or_else(|error| panic!("{error}"));
    let error = attempt(edge + 1).unwrap_err();
    assert!(error.message().contains(words), "{error}");
}

#[test]
fn text_is_read_up_to_its_limits() {
    let [vault, building] = ["aoc2019-18", "boj9328"].map(|name| RuleSet::load(name).unwrap());
    let below = |above: String| building.level(&format!("{above}1 1\n$\n0\n"));
    assert_edge(64, "at most 64 walkers", |count| vault.level(&"@".repeat(count)));
    assert_edge(16 << 20, "longer than", |length| {
        vault.level(&format!("@{}", ".".repeat(length - 1)))
    });
    assert_edge(1 << 20, "longer than", |length| below("?".repeat(length) + "\n"));
    assert_edge(199, "limit of 199 title lines", |count| below("A title!\n".repeat(count)));
    assert_edge(999_999, "blank lines", |count| below("\n".repeat(count)));
}

#[test]
fn rule_files_are_read_up_to_their_limits() {
    let (folder, registry) = (tempfile::tempdir().unwrap(), Registry::builtin());
    let write = |name: usize, text: String| {
        let path = folder.path().join(format!("{name}.toml"));
        std::fs::write(&path, text).unwrap();
        path
    };
    let extending = |parent: &str| format!("format = 1\nextends = '{parent}'\n");
    assert_edge(4 << 20, "longer than", |size| {
        registry.load(write(
            0,
            format!("{:#<size$}", extending("dungeon"), size = 100) + &"#".repeat(size - 100),
        ))
    });
    assert_edge(32, "more than 32 files", |files| {
        let chain = (2..=files).map(|link| {
            write(
                link,
                extending(&if link == 2 { "dungeon".into() } else { format!("{}.toml", link - 1) }),
            )
        });
        registry.load(chain.collect::<Vec<_>>().pop().unwrap())
    });
    assert_edge(100, "at most 100 long", |rows| {
        registry.parse(&format!("{}movement.directions = [[{rows}, 0]]", extending("dungeon")))
    });
    assert_edge(65_406, "kinds of cell than the limit of 65406", |kinds| {
        let last = char::from_u32(0x20000 + kinds as u32 - 1).unwrap();
        registry.parse(&format!("{}cells.'\u{20000}-{last}' = 'wall'", extending("dungeon")))
    });
}

#[test]
fn a_builder_defines_as_many_kinds_as_a_rule_file() {
    let rules = RuleSet::load("dungeon").unwrap();
    assert_edge(65_406, "kinds of cell than the limit of 65406", |kinds| {
        let mut level = rules.level_builder(1, 1)?;
        (0..kinds).try_for_each(|kind| level.define(&format!("kind {kind}"), "wall").map(drop))
    });
}

#[cfg(target_os = "linux")]
#[test]
fn under_a_cap_on_memory_too_much_is_refused_and_a_budget_holds() {
    let capped = |arguments: &str, input: &str| {
        let script = format!("ulimit -v 400000; exec \"$0\" solve --jobs 1 {arguments}");
        common::run(std::process::Command::new("sh").args(["-c", &script, common::KEYGRID]), input)
    };
    assert!(capped("", "1\n10001 10000\n").err.contains("up to 2 billion (see --max-cells)"));
    assert!(capped("--max-cells 2G", "1\n40000 40000\n").err.contains("not enough memory"));
    let zeros = "0,".repeat(16 << 20);
    let padded = format!(
        r#"{{"notes": [{zeros}0], "grid": [[[1,0,0]], [[8,1,0]]], "agent_pos": [0,0], "agent_dir": 0}}"#
    );
    assert_eq!(capped("--rules minigrid", &padded).out, "1\n");
    let boxes = format!("@{}\n{}", ".".repeat(11), ".%..%..%..%.\n............\n".repeat(5));
    assert_eq!(capped("--rules dungeon --strategy plain --max-memory 20M", &boxes).code, 3);
}
