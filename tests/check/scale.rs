//! Large levels, on which the work of the checker must follow the real choices of the player.

use super::*;

/// A hall with one small key, and `locks` locked cells that each hold treasure and another key.
/// The five rows of `annex` lie to its left, and the fourth opens onto it.
fn hall(locks: usize, annex: [&str; 5]) -> String {
    let cells = |glyph: &str| format!("##{}#", format!("{glyph}#").repeat(locks));
    let floor = format!("@k{}!", ".".repeat(2 * locks));
    let rows = [cells("$"), cells("k"), cells("K"), floor, cells("#")];
    annex.iter().zip(rows).map(|(left, right)| format!("{left}{right}/")).collect()
}

#[test]
fn many_keys_do_not_multiply_the_states() {
    let (keys, doors) = (String::from_iter('a'..='z'), String::from_iter('A'..='Z'));
    let vault = RuleSet::load("aoc2019-18").unwrap().level(&format!(
        "{}\n{keys}\n@{}\n{doors}",
        ".".repeat(26),
        ".".repeat(25)
    ));
    let hoard =
        dungeon(&format!("{0}.\n@{1}\n{2}!", "k".repeat(80), ".".repeat(80), "K#".repeat(40)));
    let checker = Checker::new().with_budget(keygrid::Budget::default().with_max_states(5000));
    for level in [vault.unwrap(), hoard] {
        let report = checker.check(&level);
        assert!(report.is_sound() && report.is_complete());
    }
}

#[test]
fn many_states_in_a_row_overflow_no_stack() {
    let level = dungeon(&format!("@{}!", ">".repeat(100_000)));
    let report = std::thread::Builder::new()
        .stack_size(128 << 10)
        .spawn(move || check(&level))
        .unwrap()
        .join()
        .unwrap();
    assert!(report.is_sound());
    assert_eq!(report.route.unwrap().moves().len(), 100_001);
}

#[test]
fn a_harmless_ledge_switch_teleporter_or_block_does_not_multiply_the_locks() {
    for annex in [
        ["###", "###", "...", "v#.", "..."],
        ["###", "###", "###", "$x?", "###"],
        ["$T.", "###", "###", "T..", "###"],
        [".....##", ".....>.", "..%..#.", ".....<.", ".....##"],
    ] {
        let level = extended("cells.T = 'teleporter'", &hall(30, annex));
        assert!(settled_within(2000, &level).is_sound(), "{annex:?}");
    }
}

#[test]
fn it_does_not_matter_which_copies_of_a_key_were_taken() {
    let forks = |end: &str| {
        let [upper, middle, lower] = [">.a.>.", "#####.", ">...>."].map(|part| part.repeat(40));
        dungeon(&format!("@{upper}{end}/.{middle}###/.{lower}###"))
    };
    assert!(settled_within(2000, &forks("aA!")).is_sound());
    assert!(settled_within(2000, &forks(".A!")).soft_lock().is_some());
}

#[test]
fn a_block_in_a_dead_end_stays_out_of_the_hall() {
    for dead_end in ["..%.", "...%"] {
        let level = dungeon(&hall(30, ["####", "####", "####", dead_end, "####"]));
        assert!(settled_within(2000, &level).is_sound(), "{dead_end}");
    }
    // A teleporter leads behind this block, which can then be pushed in front of the exit.
    let report = check(&extended("cells.T = 'teleporter'", "##T####/.%@...!/T######"));
    assert!(culprits(&report).contains(&(1, 1)), "{report:?}");
}

#[test]
fn a_fault_among_many_locks_is_found_and_blamed() {
    for (annex, culprit) in [
        (["###", "###", "###", ".<.", "###"], (3, 1)),
        ([".....>.", ".....#.", "..%..#.", ".....<.", ".....##"], (2, 2)),
    ] {
        let report = settled_within(100_000, &dungeon(&hall(30, annex)));
        assert_eq!(culprits(&report), [culprit], "{annex:?}");
    }
}

#[test]
fn gems_are_no_choices_and_yet_a_drop_that_leaves_them_behind_is_found() {
    let door = "cells.G = { rule = 'door', opened-by = 'treasure', needs = 'every-copy' }";
    let gems = "$".repeat(30);
    let open = extended(door, &format!("#{gems}###/.@{}G!", ".".repeat(30)));
    assert!(settled_within(2000, &open).is_sound());
    let drop = extended(door, &format!("#{gems}####/.@{}>.G!", ".".repeat(29)));
    assert_eq!(culprits(&settled_within(50_000, &drop)), [(1, 31)]);
}

#[test]
fn a_drop_onto_the_door_that_counts_the_gems_leaves_none_behind() {
    let door = "cells.G = { rule = 'door', opened-by = 'treasure', needs = 'every-copy' }";
    let (gems, floor) = ("$".repeat(30), ".".repeat(30));
    for beyond in ["G.!", "GG!"] {
        let level = extended(door, &format!("{gems}#####/{floor}@>{beyond}"));
        assert!(settled_within(2000, &level).is_sound(), "{beyond}");
    }
    // A door that takes fewer gems proves nothing about the next.
    let doors = format!("{door}\ncells.H = {{ rule = 'door', opened-by = 'treasure', needs = 1 }}");
    assert_eq!(culprits(&check(&extended(&doors, "$$@>HG!"))), [(0, 3)]);
}

#[test]
fn a_jam_is_found_among_many_loose_blocks_and_the_list_says_that_it_is_partial() {
    let yard = "@........./.%..%..%../........../........../####.#####/!....#####";
    let report = settled_within(100_000, &dungeon(yard));
    assert!(report.soft_locks_partial && report.soft_lock().is_some(), "{report:?}");
    let out = run("check", &[], yard).out;
    assert!(out.contains("but has at least"), "{out}");
}
