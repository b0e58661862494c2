//! What every target asks of the levels that it reads.

use std::sync::LazyLock;

use keygrid::{
    Budget, Error, FileSystem, Input, Level, Registry, RuleSet, Solver, Strategy, Verdict,
};

const MAX_CELLS: u64 = 10_000;
const MAX_LEVELS: usize = 4;

/// A solver whose budget keeps each run short.
pub fn solver() -> Solver {
    Solver::new()
        .with_route(true)
        .with_budget(Budget::default().with_max_states(2_000).with_max_memory(16 << 20))
}

/// The value, or else `None` once the error has been worded, which has slicing of its own to get wrong.
pub fn accepted<T>(result: Result<T, Error>) -> Option<T> {
    result
        .map_err(|error| assert!(!error.to_string().contains('\x1b'), "an escape in {error:?}"))
        .ok()
}

/// The rule set of a rule file. A run must not depend on the disk, so the file can extend only a
/// bundled one.
pub fn rule_set(text: &str) -> Option<RuleSet> {
    static REGISTRY: LazyLock<Registry> = LazyLock::new(|| {
        Registry::builtin().with_file_system(FileSystem::in_memory([("", ""); 0]))
    });
    accepted(REGISTRY.parse(text))
}

/// Reads `bytes` as a file of levels, and solves the first few.
pub fn read_and_solve(rules: &RuleSet, bytes: &[u8]) {
    solve_first(rules, FileSystem::in_memory([("fuzz", bytes)]).open("fuzz").unwrap());
}

/// Reads `text` as several files, each after a line `=== PATH`, and solves the first few levels of
/// the first file. A file called `rules.toml` takes the place of `rules`.
pub fn read_and_solve_files(rules: &RuleSet, text: &str) {
    let files: Vec<_> = text.split("=== ").filter_map(|file| file.split_once('\n')).collect();
    let Some(&(first, _)) = files.first() else { return };
    let own_rules =
        files.iter().find(|file| file.0 == "rules.toml").and_then(|file| rule_set(file.1));
    let input = FileSystem::in_memory(files).open(first).unwrap();
    solve_first(own_rules.as_ref().unwrap_or(rules), input);
}

fn solve_first(rules: &RuleSet, input: Input) {
    for level in rules.read(input.with_max_cells(MAX_CELLS)).take(MAX_LEVELS).filter_map(accepted) {
        solve(&level);
    }
}

/// All strategies that finish must agree, and each route must survive saving and then win.
fn solve(level: &Level) {
    let solver = solver();
    let mut agreed = None;
    for solution in
        Strategy::ALL.iter().filter_map(|&strategy| solver.solve_by(strategy, level).ok())
    {
        if matches!(solution.status, keygrid::Status::Unknown(_)) {
            continue;
        }
        let result = (solution.status, solution.answer);
        assert_eq!(result, *agreed.get_or_insert(result), "{} disagrees", solution.strategy);
        if let Some(route) = &solution.route {
            assert_eq!(level.rules().parse_route(&route.to_string()).as_ref(), Ok(route));
            let verdict = solver.replay(level, route);
            assert!(
                matches!(verdict, Verdict::Wins { .. } | Verdict::Unknown(_)),
                "{route}: {verdict:?}"
            );
        }
    }
}
