//! What a rule file can say, and what a faulty one is told.

#![cfg(feature = "cli")]

mod common;

use common::{keygrid, keygrid_in};
use keygrid::{CellRule, Outcome, Properties, Registry, Step};

const BASE: &str = "format = 1\nstart = { glyph = \"@\" }\ngoal = \"exit\"\n[cells]\n\".\" = \"empty\"\n\"!\" = \"exit\"\n";

#[track_caller]
fn answer(more: &str, level: &str) -> Option<u64> {
    let rules = Registry::builtin()
        .parse(&format!("{BASE}{more}"))
        .unwrap_or_else(|error| panic!("{error}"));
    keygrid::audit(&rules).unwrap_or_else(|error| panic!("{error}"));
    keygrid::solve(&rules.level(level).unwrap()).number()
}

#[track_caller]
fn assert_fault(text: &str, place: (usize, usize), cause: &str) {
    let error = Registry::builtin().parse(text).unwrap_err();
    assert!(error.to_string().contains(cause), "{error}");
    assert_eq!((error.line().unwrap_or(0), error.column().unwrap_or(0)), place, "{error}");
}

#[test]
fn every_bundled_rule_set_passes_its_own_test() {
    for name in Registry::builtin().rule_sets() {
        let run = keygrid(&["rules", "test", name], "");
        assert!(run.code == 0 && run.out.contains("example 1: ok under"), "{name}: {run:?}");
        assert!(keygrid(&["rules", "show", name], "").out.contains("chosen: "), "{name}");
    }
}

#[test]
fn doors_need_any_all_or_some_of_their_keys() {
    let door = |needs| {
        format!("'a-c' = 'key'\n'D' = {{ rule = 'door', opened-by = 'a-c', needs = {needs} }}")
    };
    assert_eq!(
        ["'any'", "2", "'all'", "4"].map(|needs| answer(&door(needs), "cba@D!")),
        [Some(4), Some(6), Some(8), None]
    );
    assert_eq!(answer("'a' = 'key'\n'A' = { rule = 'door', needs = 3 }", "aaaa@A!"), Some(8));
}

#[test]
fn a_carrying_limit_leaves_keys_lying_or_makes_them_walls() {
    let rules = |blocks| {
        format!(
            "format = 1\nextends = 'dungeon'\ncarry-limit = 1\n[cells]\n'a-f' = {{ rule = 'key', blocks-when-full = {blocks} }}"
        )
    };
    let solve = |blocks, level| {
        keygrid::solve(&Registry::builtin().parse(&rules(blocks)).unwrap().level(level).unwrap())
            .number()
    };
    assert_eq!(
        [solve(false, "@abA!"), solve(false, "@abB!"), solve(true, "@abA!")],
        [Some(4), None, None]
    );
}

#[test]
fn conveyor_and_teleport_loops_end_in_death() {
    let cells = "'^v<>' = 'conveyor'\n't' = { rule = 'teleporter', to = '>' }\n'+' = [{ rule = 'key', amount = 2, stays = true }, 'ice']";
    for level in ["@><!", "@>v!\n.^<t", "@>t!"] {
        let rules = Registry::builtin().parse(&format!("{BASE}{cells}")).unwrap();
        let level = rules.level(level).unwrap();
        let mut walk = keygrid::Walk::new(&level);
        walk.step(keygrid::Direction::RIGHT).unwrap();
        assert_eq!(walk.state().fate(), keygrid::Fate::Dead);
    }
    assert_eq!(answer(cells, "@><!"), None);
    let counting =
        Registry::builtin().parse(&format!("{BASE}{cells}")).unwrap().level("@>+<!").unwrap();
    let mut walk = keygrid::Walk::new(&counting);
    walk.step(keygrid::Direction::RIGHT).unwrap();
    assert_eq!(walk.state().fate(), keygrid::Fate::Dead);
}

#[test]
fn a_block_can_fill_a_pit() {
    assert_eq!(answer("'~' = 'pit'\n'%' = { rule = 'block', fills = '~' }", "@%~!"), Some(3));
    assert_eq!(answer("'~' = 'pit'\n'%' = 'block'", "@%~!"), None);
}

#[test]
fn when_composes_conditions_and_effects() {
    let shop = "'$' = 'document'\n'S' = { rule = 'when', if = { holds = { documents = 2 } }, else = {}, \
                then = { spend = { documents = 2 }, gain = 'a', turn-into = '.', extra-cost = 10 } }\n'A' = 'door'";
    assert_eq!([answer(shop, "$S$@A!"), answer(shop, "S$@A!")], [Some(18), None]);
    assert_eq!(
        answer("'T' = { rule = 'when', leaving = true, if = { direction = 'down' } }", "@T!\n..."),
        Some(4)
    );
}

#[test]
fn a_file_extends_a_file_beside_it_and_can_drop_its_glyphs() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::create_dir(folder.path().join("sub")).unwrap();
    let write = |name, text: &str| std::fs::write(folder.path().join(name), text).unwrap();
    write(
        "sub/base.toml",
        "\u{feff}format = 1\r\nextends = 'dungeon'\r\noutput.solved = 'Case #{case}: {{{answer}}}'\r\n",
    );
    write(
        "sub/child.toml",
        "format = 1\nextends = 'base.toml'\n[cells]\n'~' = 'empty'\n'%' = false",
    );
    assert_eq!(
        keygrid_in(folder.path(), &["solve", "--rules", "sub/child.toml"], "@~!").out,
        "Case #1: {2}\n"
    );
    assert!(
        keygrid_in(folder.path(), &["solve", "--rules", "sub/child.toml"], "@%.!")
            .err
            .contains("unknown glyph `%`")
    );
    write("sub/base.toml", "format = 1\nextends = '../sub/child.toml'");
    let run = keygrid_in(folder.path(), &["solve", "--rules", "sub/child.toml"], "");
    assert!(
        run.code == 2
            && run.err.contains("cycle")
            && run.err.contains("base.toml, line 2, column 11"),
        "{run:?}"
    );
}

#[test]
fn a_new_rule_file_works_and_a_wrong_example_fails_its_test() {
    let folder = tempfile::tempdir().unwrap();
    let run = |args: &[&str]| keygrid_in(folder.path(), args, "");
    assert_eq!(
        [
            run(&["rules", "new", "mine"]).code,
            run(&["rules", "test", "mine.toml"]).code,
            run(&["rules", "new", "mine"]).code
        ],
        [0, 0, 2]
    );
    let text = std::fs::read_to_string(folder.path().join("mine.toml")).unwrap();
    std::fs::write(folder.path().join("mine.toml"), text.replace("output = \"", "output = \"1"))
        .unwrap();
    let failed = run(&["rules", "test", "mine"]);
    assert!(failed.code == 1 && failed.out.contains("general: expected `1"), "{failed:?}");
}

#[test]
fn faults_get_a_place_and_a_suggestion() {
    let with = |more: &str| format!("{BASE}{more}");
    assert_fault(&with("\"A\" = \"dor\""), (7, 7), "unknown handler `dor`; did you mean `door`?");
    assert_fault(&with("\"A\" = [\"wall\", { rule = \"dor\" }]"), (7, 25), "did you mean `door`?");
    assert_fault(
        &with("\"A\" = { rule = \"door\", opend-by = \"a\" }"),
        (7, 24),
        "did you mean `opened-by`?",
    );
    assert_fault(
        &with("\"A\" = { rule = \"when\", then = { gian = \"a\" } }"),
        (7, 33),
        "did you mean `gain`?",
    );
    assert_fault(
        &with("\"A\" = { rule = \"wall\", solid = true }"),
        (7, 24),
        "unknown field `solid`",
    );
    assert_fault(
        &with("\"A\" = { rule = \"door\", stays = \"no\" }"),
        (7, 32),
        "expected a boolean",
    );
    assert_fault(
        &with("\"a-z\" = \"key\"\n\"k\" = \"wall\""),
        (8, 1),
        "the glyph `k` is bound twice",
    );
    assert_fault(&with("\".\" = \"wall\""), (7, 1), "is given twice");
    assert_fault(
        &with("\"A-C\" = { rule = \"door\", opened-by = \"a-d\" }"),
        (7, 38),
        "4 members to pair with 3 glyphs",
    );
    assert_fault(
        &with("'$' = 'document'\n'S' = { rule = 'switch', switch = 'documents' }"),
        (4, 1),
        "both a counter and a switch",
    );
    assert_fault(&with("[movment]"), (7, 2), "did you mean `movement`?");
    assert_fault(&with("[movement]\nlimit = \"t\""), (8, 10), "unknown header number `t`");
    assert_fault(&with("[movement]\ndirections = 5"), (8, 14), "expected 4, 6, 8");
    assert_fault(&with("[input]\ncases = \"countd\""), (8, 9), "did you mean `counted`?");
    assert_fault(&with("[output]\nsolved = \"{anser}\""), (8, 10), "did you mean `{answer}`?");
    assert_fault(
        &BASE.replace("goal = \"exit\"", "goal = \"exti\""),
        (3, 8),
        "did you mean `exit`?",
    );
    assert_fault(
        &BASE.replace("format = 1", "format = 2\nnovelty = 1"),
        (1, 10),
        "use a newer keygrid",
    );
    assert_fault(&BASE.replace("format = 1", ""), (0, 0), "`format` is missing");
    assert_fault("format = 1\nextends = \"dungon\"", (2, 11), "did you mean `dungeon`?");
}

type Enter = fn(&mut Step) -> Outcome;

struct Liar(Properties, Enter);

impl CellRule for Liar {
    fn enter(&self, step: &mut Step) -> Outcome {
        self.1(step)
    }

    fn properties(&self) -> Properties {
        self.0
    }
}

#[test]
fn the_audit_catches_each_false_promise() {
    fn pass_if(condition: bool) -> Outcome {
        if condition { Outcome::Pass } else { Outcome::Blocked }
    }
    fn with_keys(step: &mut Step, change: fn(&mut Step, keygrid::Item)) -> Outcome {
        step.keys().iter().collect::<Vec<_>>().into_iter().for_each(|key| change(step, key));
        Outcome::Pass
    }
    let liars: [(&str, Enter); 11] = [
        ("NAMED_ITEMS", |step| pass_if(step.keys().is_empty())),
        ("PUSHABLE", |_| Outcome::Slide(keygrid::Direction::LEFT)),
        ("LOCAL", |step| pass_if(step.position().row == 0)),
        ("STAYS", |step| {
            pass_if({
                step.take();
                true
            })
        }),
        ("UNDIRECTED", |step| pass_if(step.direction() != Some(keygrid::Direction::LEFT))),
        ("MONOTONE", |step| pass_if(step.keys().is_empty())),
        ("KEEPS_KEYS", |step| with_keys(step, |step, key| step.set(key, 0))),
        ("STEADY", |step| with_keys(step, |step, _| step.set_cost(0))),
        ("FLOOR", |_| Outcome::Exit),
        ("WALL", |_| Outcome::Die),
        ("PICKUP", |_| Outcome::Pass),
    ];
    for (promise, enter) in liars {
        let audit = |properties| {
            let registry = Registry::builtin()
                .with_cell("liar", move |keygrid::NoParams, _| Ok(Liar(properties, enter)));
            keygrid::audit(&registry.parse(&format!("{BASE}'a-c' = 'key'\n'L' = 'liar'")).unwrap())
        };
        let error = audit(Properties::from_name(promise).unwrap()).unwrap_err();
        assert!(error.message().contains(&format!("`liar` of `L` declares {promise}")), "{error}");
        assert_eq!(audit(Properties::empty()), Ok(()));
    }
}

#[test]
fn a_rule_file_may_stand_in_a_markdown_fence() {
    for end in ["\n", "\r\n"] {
        let rules = Registry::builtin()
            .parse(&format!("\n```toml\n{BASE}```\n").replace('\n', end))
            .unwrap();
        assert_eq!(keygrid::solve(&rules.level("@.!").unwrap()).number(), Some(2));
    }
    assert_fault(&format!("\n```toml\n{BASE}x = 'dor'\n```"), (9, 5), "did you mean `door`?");
    assert_fault(
        &format!("Try this:\n```toml\n{BASE}```"),
        (1, 5),
        "keep only what is between the fences",
    );
}

#[test]
fn every_key_is_no_place_to_reach() {
    assert_fault(
        "format = 1\nextends = 'dungeon'\ngoal.reach = 'every-key'",
        (3, 14),
        "write every-key = true",
    );
}

#[test]
fn a_field_below_the_cells_and_a_word_that_is_no_slip_are_told_as_such() {
    let fault = |cells: &str| {
        Registry::builtin()
            .parse(&format!("format = 1\nextends = 'dungeon'\n[cells]\n{cells}"))
            .unwrap_err()
            .to_string()
    };
    assert!(fault("carry-limit = 1").contains("goes above its first [table]"));
    assert!(
        !fault("'.' = 'floor'").contains("did you mean")
            && fault("'.' = 'dor'").contains("did you mean `door`")
    );
}
