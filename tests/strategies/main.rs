//! Every strategy, on every rule set that it accepts, against the others and a naive solver, with
//! every route replayed.

#[path = "../common/mod.rs"]
mod common;
mod naive;
mod puzzle;

use std::collections::HashMap;

use keygrid::{
    Answer, Budget, Level, OutOfBudget, Registry, RuleSet, Solution, Solver, Status, Strategy,
    Verdict,
};
use puzzle::{Goal, Puzzle};

/// The answer of each strategy that accepts `level`, with and without a route. Each route is replayed.
fn answers(level: &Level, context: &str) -> Vec<(Strategy, Option<Answer>)> {
    let mut answers = Vec::new();
    for (&strategy, with_route) in Strategy::ALL
        .iter()
        .chain(&[Strategy::Plain])
        .flat_map(|strategy| [(strategy, false), (strategy, true)])
    {
        let Ok(solution) = Solver::new().with_route(with_route).solve_by(strategy, level) else {
            continue;
        };
        assert_eq!(
            solution.route.is_some(),
            with_route && solution.status == Status::Solved,
            "{strategy} on\n{context}"
        );
        if let Some(route) = &solution.route {
            let saved = level.rules().parse_route(&route.to_string()).unwrap();
            let verdict = Solver::new().replay(level, &saved);
            let Verdict::Wins { cost, collected, .. } = verdict else {
                panic!("{strategy}: {route}: {verdict:?} on\n{context}")
            };
            let achieved = collected.unwrap_or(cost);
            assert!(
                solution.number().is_none_or(|number| number == achieved),
                "{strategy}: {route} gives {achieved} on\n{context}"
            );
        }
        answers.push((strategy, solution.answer));
    }
    answers
}

#[test]
fn generated_rule_sets_give_the_naive_answer_under_every_strategy() {
    let rounds = std::env::var("KEYGRID_ROUNDS").map_or(2500, |rounds| rounds.parse().unwrap());
    let (registry, mut solved) = (Registry::builtin(), HashMap::<Strategy, usize>::new());
    for seed in 0..rounds {
        let puzzle = Puzzle::random(&mut fastrand::Rng::with_seed(seed));
        let Ok(expected) = naive::solve(&puzzle) else { continue };
        let context = format!("seed {seed}\n{}\n{}", puzzle.rules(), puzzle.level());
        let rules =
            registry.parse(&puzzle.rules()).unwrap_or_else(|error| panic!("{error}\n{context}"));
        let level =
            rules.level(&puzzle.level()).unwrap_or_else(|error| panic!("{error}\n{context}"));
        let answer = if puzzle.yes_no {
            Some(Answer::YesNo(expected.is_some()))
        } else {
            expected.map(Answer::Number)
        };
        assert_eq!(keygrid::solve(&level).answer, answer, "{context}");
        for (strategy, found) in answers(&level, &context) {
            assert_eq!(found, answer, "{strategy} on\n{context}");
            *solved.entry(strategy).or_default() +=
                usize::from(expected > Some(1) || (puzzle.yes_no && puzzle.goal != Goal::EveryKey));
        }
    }
    assert!(
        Strategy::ALL.iter().all(|strategy| solved[strategy] > 40),
        "some strategy was hardly tried: {solved:?}"
    );
}

#[test]
fn on_large_maps_the_strategies_that_work_in_words_equal_general() {
    let rounds = std::env::var("KEYGRID_ROUNDS").map_or(2500, |rounds| rounds.parse().unwrap());
    let (registry, mut compared) = (Registry::builtin(), HashMap::<Strategy, usize>::new());
    let solver = Solver::new().with_budget(Budget::default().with_max_states(20_000));
    for seed in 0..rounds {
        let mut random = fastrand::Rng::with_seed(seed);
        let puzzle = Puzzle::random(&mut random).enlarged(&mut random);
        let level = registry.parse(&puzzle.rules()).unwrap().level(&puzzle.level()).unwrap();
        let is_settled = |solution: &Solution| !matches!(solution.status, Status::Unknown(_));
        let by = |strategy, route| {
            solver.clone().with_route(route).solve_by(strategy, &level).ok().filter(is_settled)
        };
        for (strategy, route) in
            [(Strategy::Closure, false), (Strategy::Layered, false), (Strategy::Layered, true)]
        {
            let Some(found) = by(strategy, route) else { continue };
            let Some(expected) = by(Strategy::General, false) else { break };
            assert_eq!(
                found.answer,
                expected.answer,
                "{strategy}, seed {seed}\n{}\n{}",
                puzzle.rules(),
                puzzle.level()
            );
            *compared.entry(strategy).or_default() += usize::from(expected.states > 256);
        }
    }
    assert!(
        compared.len() == 2 && compared.values().all(|&count| count > 20),
        "hardly tried: {compared:?}"
    );
}

#[test]
fn every_vector_path_finds_the_same_shortest_routes() {
    let mut random = fastrand::Rng::with_seed(6);
    for (rules, header, glyphs) in
        [("boj14442", "70 130 3", "0000000111"), ("abc420d", "70 130", "............##ox?")]
    {
        let glyphs: Vec<char> = glyphs.chars().collect();
        let mut rows: Vec<String> = (0..70)
            .map(|_| (0..130).map(|_| glyphs[random.usize(..glyphs.len())]).collect())
            .collect();
        rows[0].replace_range(..3, if rules == "abc420d" { "S.." } else { "000" });
        rows[69].replace_range(127.., if rules == "abc420d" { "..G" } else { "000" });
        let input = format!("{header}\n{}\n", rows.join("\n"));
        let run = |path: &str, flags: &[&str]| {
            let mut command = std::process::Command::new(common::KEYGRID);
            common::run(
                command.args(["solve", "--rules", rules]).args(flags).env("KEYGRID_VECTORS", path),
                &input,
            )
            .out
        };
        let (answer, routed) =
            (run("portable", &["--strategy", "general"]), run("portable", &["--route"]));
        assert!(
            answer.trim().parse::<u32>().is_ok() && routed.starts_with(&answer),
            "{answer} and {routed}"
        );
        for path in ["portable", "avx2", "pext"] {
            assert_eq!(
                [run(path, &[]), run(path, &["--route"])],
                [answer.clone(), routed.clone()],
                "{rules} on {path}"
            );
        }
    }
}

#[test]
fn generated_rule_sets_keep_their_promises() {
    for seed in 0..60 {
        let rules = Puzzle::random(&mut fastrand::Rng::with_seed(seed)).rules();
        keygrid::audit(&Registry::builtin().parse(&rules).unwrap())
            .unwrap_or_else(|error| panic!("{error}\n{rules}"));
    }
}

#[test]
fn more_than_64_keys_work_under_every_strategy() {
    let rules = "format = 1\nstart = 'top-left'\ngoal = { reach = 'exit', yes-no = YES_NO }\n[cells]\n'.' = 'empty'\n'!' = 'exit'\n\
                 '\u{4e00}-\u{4e95}' = 'key'\n'\u{5000}-\u{5095}' = { rule = 'door', opened-by = '\u{4e00}-\u{4e95}' }";
    for (pairs, yes_no) in [(64, false), (65, true), (65, false), (150, true), (150, false)] {
        let rules =
            Registry::builtin().parse(&rules.replace("YES_NO", &yes_no.to_string())).unwrap();
        let corridor: String = (0..pairs)
            .flat_map(|pair| [0x4e00 + pair, 0x5000 + pair])
            .filter_map(char::from_u32)
            .collect();
        let (open, last_key) =
            (format!(".{corridor}!"), char::from_u32(0x4e00 + pairs - 1).unwrap());
        for (text, moves) in
            [(open.replace(last_key, "."), None), (open, Some(2 * u64::from(pairs) + 1))]
        {
            let expected = if yes_no {
                Some(Answer::YesNo(moves.is_some()))
            } else {
                moves.map(Answer::Number)
            };
            let answers = answers(&rules.level(&text).unwrap(), &text);
            assert!(
                answers.len() >= if pairs < 100 { 4 } else { 2 }
                    && answers.iter().all(|(_, answer)| *answer == expected),
                "{pairs}: {answers:?}"
            );
        }
    }
}

#[test]
fn many_breaks_make_a_long_chain_of_layers() {
    let (rules, mut random) = (RuleSet::load("boj14442").unwrap(), fastrand::Rng::with_seed(5));
    for breaks in [0, 1, 7, 14, 15, 16, 31, 40] {
        let rows: String = (0..30 * 31)
            .map(|cell| {
                if cell % 31 == 30 {
                    '\n'
                } else if random.u8(..10) < 7 {
                    '1'
                } else {
                    '0'
                }
            })
            .collect();
        let level = rules.level(&format!("30 30 {breaks}\n{rows}")).unwrap();
        let by = |strategy| Solver::new().solve_by(strategy, &level).unwrap().answer;
        assert_eq!(by(Strategy::Layered), by(Strategy::General), "{breaks}\n{rows}");
    }
}

#[test]
fn a_spent_budget_is_unknown_and_never_unsolvable() {
    let open = format!("@{}\n", ".".repeat(199)) + &format!("{}\n", ".".repeat(200)).repeat(199);
    let level = RuleSet::load("dungeon").unwrap().level(&open).unwrap();
    let budgets = [
        (Budget::default().with_max_states(100), OutOfBudget::States),
        (Budget::default().with_max_memory(1000), OutOfBudget::Memory),
        (Budget::default().with_timeout(std::time::Duration::from_nanos(1)), OutOfBudget::Time),
        (Budget::default().with_cancel(std::sync::Arc::new(true.into())), OutOfBudget::Cancelled),
    ];
    for (budget, cause) in budgets {
        for strategy in [Strategy::Layered, Strategy::General] {
            let solution =
                Solver::new().with_budget(budget.clone()).solve_by(strategy, &level).unwrap();
            assert_eq!(
                (solution.status, solution.answer),
                (Status::Unknown(cause), None),
                "{strategy}"
            );
        }
    }
    assert_eq!(keygrid::solve(&level).status, Status::Unsolvable);
}

#[test]
fn an_endless_search_reports_progress_and_can_be_cancelled_from_there() {
    let rules = "format = 1\nstart = 'top-left'\ngoal = 'exit'\n[cells]\n'.' = 'empty'\n'+' = { rule = 'key', amount = 2, stays = true }";
    let level = Registry::builtin().parse(rules).unwrap().level(".+").unwrap();
    let flag = std::sync::Arc::new(std::sync::atomic::AtomicBool::new(false));
    let budget = Budget::default().with_cancel(flag.clone());
    let budget = budget.with_progress(move |progress| {
        flag.store(progress.states > 0, std::sync::atomic::Ordering::Relaxed)
    });
    assert_eq!(
        Solver::new().with_budget(budget).solve(&level).status,
        Status::Unknown(OutOfBudget::Cancelled)
    );
}

/// Every strategy's answer under a rule file with these `lines`, which must all be `expected`.
#[track_caller]
fn assert_all_answer(lines: &str, text: &str, expected: Option<Answer>) {
    let rules =
        Registry::builtin().parse(&format!("format = 1\nstart.glyph = '@'\n{lines}")).unwrap();
    let answers = answers(&rules.level(text).unwrap(), text);
    assert!(
        !answers.is_empty() && answers.iter().all(|(_, answer)| *answer == expected),
        "{answers:?}"
    );
}

#[test]
fn a_pickup_that_a_cell_turns_into_is_counted() {
    let cells = "[cells]\n'$' = 'document'\n'a' = 'key'\n'C' = { rule = 'when', then = { turn-into = '$' } }";
    assert_all_answer(&format!("goal.most = 'documents'\n{cells}"), "$@C", Some(Answer::Number(2)));
}

#[test]
fn an_exit_that_is_taken_too_early_is_gone() {
    let rules = "goal = { reach = 'exit', holding = { documents = 'all' }, yes-no = true }\n[cells]\n'$' = 'document'\n'E' = ['document', 'exit']";
    assert_all_answer(rules, "@E$", Some(Answer::YesNo(false)));
    assert_all_answer(rules, "$@E", Some(Answer::YesNo(true)));
}

#[test]
fn a_ride_past_the_longest_is_death_under_every_strategy() {
    let rules = "goal.holding.n = N\n[cells]\n'>' = 'conveyor'\n'<' = [{ rule = 'when', if.lacks.n = N, then.gain.n = 1 }, 'conveyor']";
    assert_all_answer(&rules.replace('N', "30000"), "@><", Some(Answer::Number(1)));
    assert_all_answer(&rules.replace('N', "40000"), "@><", None);
}
