//! Plugins as an outside crate writes them.

use keygrid::{
    Binding, CellRule, Direction, Error, Goal, Input, Item, Level, LevelStream, Movement, NoParams,
    Outcome, Position, PositionNames, Properties, Reader, Registry, RuleSet, Setup, Solver, Status,
    Step, Strategy, Tile, Verdict, Walk, solve,
};
use serde::Deserialize;

/// The answer, after checking that every strategy that accepts the level gives it, by a route that wins.
fn answer(level: &Level) -> Option<u64> {
    let (solver, expected) = (Solver::new().with_route(true), solve(level));
    for solution in
        Strategy::ALL.iter().filter_map(|&strategy| solver.solve_by(strategy, level).ok())
    {
        assert_eq!(
            (solution.status, solution.answer),
            (expected.status, expected.answer),
            "{}",
            solution.strategy
        );
        assert_eq!(solution.route.is_some(), solution.status == Status::Solved);
        if let Some(route) = solution.route {
            assert!(matches!(solver.replay(level, &route), Verdict::Wins { .. }), "{route}");
        }
    }
    expected.number()
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct CreakyParams {
    patience: u32,
}

/// Can be stepped on `patience` times in all.
struct Creaky {
    creaks: Item,
    patience: u32,
}

impl CellRule for Creaky {
    fn enter(&self, step: &mut Step) -> Outcome {
        step.set(self.creaks, step.count(self.creaks) + 1);
        if step.count(self.creaks) > self.patience {
            step.refuse(|_| "the guard would wake".into())
        } else {
            Outcome::Pass
        }
    }

    fn properties(&self) -> Properties {
        Properties::SIMPLE - Properties::MONOTONE
    }
}

fn creaky() -> Registry {
    Registry::builtin().with_cell("creaky", |CreakyParams { patience }, setup| match patience {
        0 => Err(Error::new("use a wall instead").in_field("patience")),
        _ => Ok(Creaky { creaks: setup.slot("creaks"), patience }),
    })
}

fn creaky_file(params: &str) -> Result<RuleSet, Error> {
    creaky().parse(&format!(
        "format = 1\nextends = \"dungeon\"\n[cells]\n\"=\" = {{ rule = \"creaky\", {params} }}"
    ))
}

const HALL: &str = "a==@A!\n.#.###\n...###";

#[test]
fn a_handler_with_a_parameter_and_a_slot_works_from_a_file_and_from_the_builder() {
    for (patience, expected) in [(1, None), (2, Some(16)), (3, Some(12)), (4, Some(8))] {
        let binding = Binding::new("creaky").with_param("patience", patience);
        let built = creaky()
            .builder("creaky")
            .set("extends", "dungeon")
            .cell("=", binding)
            .build()
            .unwrap();
        for rules in [built, creaky_file(&format!("patience = {patience}")).unwrap()] {
            let level = rules.level(HALL).unwrap();
            assert_eq!(answer(&level), expected);
            assert_eq!(solve(&level).strategy, Strategy::Layered);
        }
    }
}

#[test]
fn a_refused_step_gives_its_reason_and_leaves_the_slot_alone() {
    let rules = creaky_file("patience = 1").unwrap();
    let level = rules.level(HALL).unwrap();
    let mut walk = Walk::new(&level);
    walk.step(Direction::LEFT).unwrap();
    let refusal = walk.step(Direction::LEFT).unwrap_err();
    assert_eq!(refusal.reason, "the creaky `=` at row 1, column 2: the guard would wake");
    assert_eq!(walk.state().inventory().count(rules.item("creaks").unwrap()), 1);
}

#[test]
fn a_bad_parameter_is_pointed_at() {
    for (params, message, column) in [
        ("patiense = 1", "unknown field `patiense`; did you mean `patience`?", 26),
        ("patience = 0", "use a wall instead", 37),
    ] {
        let error = creaky_file(params).unwrap_err();
        assert_eq!(
            (error.message(), error.line(), error.column()),
            (message, Some(4), Some(column))
        );
    }
}

/// Walks right only, and may paint the cell it stands on at a cost of 5.
struct Painter(Tile);

impl Movement for Painter {
    fn directions(&self) -> &[Direction] {
        &[Direction::RIGHT]
    }

    fn actions(&self) -> &[&'static str] {
        &["paint"]
    }

    fn act(&self, _action: &str, step: &mut Step) -> Outcome {
        step.set_tile(step.position(), self.0);
        step.set_cost(5);
        Outcome::Pass
    }
}

#[derive(Deserialize)]
struct NoneLeftParams {
    glyph: String,
}

struct NoneLeft(Tile);

impl Goal for NoneLeft {
    fn is_met(&self, step: &Step) -> bool {
        step.cells_of(self.0).iter().all(|&cell| step.tile_at(cell) != Some(self.0))
    }
}

/// A fence a line, as its length and then the planks that are bare.
struct Fences;

impl Reader for Fences {
    fn read(&self, mut input: Input, rules: &RuleSet) -> Result<LevelStream, Error> {
        let fence = |(number, line): (usize, &str)| {
            let numbers: Result<Vec<u32>, _> = line.split(' ').map(str::parse).collect();
            let numbers =
                numbers.map_err(|_| Error::new("expected numbers").at_line(number, 1, line))?;
            let mut level = rules.level_builder(1, numbers[0])?;
            for &plank in &numbers[1..] {
                level.set(Position::new(0, plank), rules.tile("x").unwrap());
            }
            level.start(Position::new(0, 0)).position_names(Fences);
            level.build()
        };
        let levels: Vec<_> = (1..).zip(input.read_text(1000)?.lines()).map(fence).collect();
        Ok(Box::new(levels.into_iter()))
    }
}

impl PositionNames for Fences {
    fn describe(&self, position: Position) -> String {
        format!("plank {}", position.column)
    }
}

#[test]
fn a_movement_a_goal_and_a_reader_plug_in() {
    let registry = Registry::builtin()
        .with_movement("painter", |NoParams, setup| Ok(Painter(setup.tile(".")?)))
        .with_goal("none-left", |NoneLeftParams { glyph }, setup| Ok(NoneLeft(setup.tile(&glyph)?)))
        .with_reader("fences", |NoParams, _| Ok(Fences));
    let file = r#"
        format = 1
        movement = "painter"
        reader = "fences"
        goal = { rule = "none-left", glyph = "x" }
        cells = { ".x" = "empty" }
    "#;
    let rules = registry.parse(file).unwrap();
    let levels: Vec<Level> = rules.read(Input::text("9 1 3\n4")).map(Result::unwrap).collect();
    assert_eq!(levels.iter().map(answer).collect::<Vec<_>>(), [Some(13), Some(0)]);
    let route = Solver::new().with_route(true).solve(&levels[0]).route.unwrap();
    assert_eq!(rules.parse_route("R{paint}RR{paint}").unwrap(), route);
    assert_eq!(levels[0].describe_position(Position::new(0, 3)), "plank 3");
    assert_eq!(rules.level("3\nthree").unwrap_err().line(), Some(2));
}

/// A user's own wall, key, door and document.
enum Own {
    Wall,
    Pickup(Item),
    Door(Item),
}

impl CellRule for Own {
    fn enter(&self, step: &mut Step) -> Outcome {
        match *self {
            Self::Pickup(item) if step.gain(item, 1) => step.take(),
            Self::Pickup(_) => {}
            Self::Door(key) if step.holds(key) => {}
            Self::Door(_) | Self::Wall => return Outcome::Blocked,
        }
        Outcome::Pass
    }

    fn properties(&self) -> Properties {
        match self {
            Self::Wall => Properties::WALL,
            Self::Pickup(_) => Properties::PICKUP,
            Self::Door(_) => Properties::SIMPLE,
        }
    }
}

/// The same five puzzles from the handlers whose names start with `prefix`.
fn puzzles(prefix: &str) -> [RuleSet; 5] {
    let key = |setup: &mut Setup| setup.key(&setup.glyph().to_lowercase());
    let base = Registry::builtin()
        .with_cell("own-wall", |NoParams, _| Ok(Own::Wall))
        .with_cell("own-key", move |NoParams, setup| Ok(Own::Pickup(key(setup))))
        .with_cell("own-door", move |NoParams, setup| Ok(Own::Door(key(setup))))
        .with_cell("own-document", |NoParams, setup| Ok(Own::Pickup(setup.counter("documents"))))
        .builder("puzzle")
        .set("start", "top-left")
        .cell(".", "empty");
    let cells = [("#", "wall"), ("a-h", "key"), ("A-H", "door"), ("$", "document")];
    let base = cells.iter().fold(base, |base, (glyphs, name)| {
        base.cell(glyphs, Binding::new(format!("{prefix}{name}")))
    });
    [
        base.clone().set("goal.most", "documents"),
        base.clone().set("goal.most", "documents").set("goal.reach", "bottom-right"),
        base.clone().set("goal", "bottom-right"),
        base.clone().set("goal", "bottom-right").set("movement.limit", 40).set("carry-limit", 2),
        base.set("goal", "every-key"),
    ]
    .map(|builder| builder.build().unwrap())
}

#[test]
fn own_copies_of_the_bundled_handlers_get_the_same_strategies_and_answers() {
    let (mut random, mut used) = (fastrand::Rng::with_seed(3), Vec::new());
    let solver = Solver::new().with_route(true);
    for (bundled, own) in puzzles("").iter().zip(&puzzles("own-")) {
        for round in 0..60 {
            let side = [4, 8, 12][round % 3];
            let mut rows = vec![vec!['.'; side]; side];
            for glyph in "#".repeat(side * side / 4).chars().chain("abcdefghABCDEFGH$$".chars()) {
                rows[random.usize(..side)][random.usize(..side)] = glyph;
            }
            rows[0][0] = '.';
            let text = rows.iter().map(String::from_iter).collect::<Vec<_>>().join("\n");
            let (bundled, own) = (bundled.level(&text).unwrap(), own.level(&text).unwrap());
            let (expected, found) = (solver.solve(&bundled), solver.solve(&own));
            assert_eq!(
                (found.strategy, found.states),
                (expected.strategy, expected.states),
                "{text}"
            );
            assert_eq!(answer(&own), expected.number(), "{text}");
            used.push(found.strategy);
        }
    }
    for strategy in Strategy::ALL {
        assert!(used.contains(strategy), "{strategy} was never chosen");
    }
}

#[test]
fn a_name_cannot_be_defined_as_two_things() {
    let mut level = RuleSet::load("dungeon").unwrap().level_builder(1, 2).unwrap();
    let rock = level.define("rock", "wall").unwrap();
    level.define("moss", "empty").unwrap();
    assert_eq!(level.define("rock", "wall").unwrap(), rock);
    assert!(level.define("rock", "empty").unwrap_err().message().contains("already defined"));

    level.start(Position::new(0, 0)).goal(Position::new(0, 1));
    let mut again = level.build().unwrap().rules().level_builder(1, 2).unwrap();
    assert_eq!(again.define("rock", "wall").unwrap(), rock);
    assert!(again.define("moss", "wall").is_err());
}

/// A block on every plate.
struct Weighted {
    plate: Tile,
    block: Tile,
}

impl Goal for Weighted {
    fn is_met(&self, step: &Step) -> bool {
        step.cells_of(self.plate).iter().all(|&cell| step.tile_at(cell) == Some(self.block))
    }
}

#[test]
fn the_rest_of_a_game_has_the_same_start_for_a_plugin() {
    let registry = Registry::builtin().with_goal("weighted", |NoParams, setup| {
        Ok(Weighted { plate: setup.tile("_")?, block: setup.tile("%")? })
    });
    let rules = registry
        .parse("format = 1\nextends = 'dungeon'\ngoal.rule = 'weighted'\ncells._ = 'empty'")
        .unwrap();
    // A plate that a block now hides still counts.
    for (map, whole, rest) in [("_%@%_", Some(3), Some(2)), ("__%@", None, None)] {
        let level = rules.level(map).unwrap();
        let mut walk = Walk::new(&level);
        walk.step(Direction::LEFT).unwrap();
        assert_eq!([answer(&level), answer(&walk.remainder())], [whole, rest], "{map}");
    }
}
