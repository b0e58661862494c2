//! A map under a mapping becomes levels: one for each puzzle.

mod canvas;
mod handlers;
mod puzzle;
mod scene;
mod tiles;
mod warnings;

use canvas::Canvas;
use handlers::Handlers;
use puzzle::Puzzle;
use scene::{Laid, Scene};

use super::files::check_area;
use super::map::Map;
use super::mapping::Mapping;
use super::shape::Cell;
use crate::error::{Error, Setting};
use crate::format::marks::{Mark, Marks};
use crate::input::Input;
use crate::model::Position;
use crate::ruleset::{Level, PositionNames, RuleSet, Start, WinPlace};

const MAPPING_HELP: &str =
    "map what marks it in a rule file, which `keygrid rules new` can draft from the map";

/// Why a puzzle makes no level.
enum Skip {
    /// The start or the goal that was asked for is in another puzzle.
    Elsewhere(Error),
    /// It has neither a start nor an exit, like a title screen.
    Blank(Error),
    Fault(Error),
}

impl From<Error> for Skip {
    fn from(error: Error) -> Self {
        Self::Fault(error)
    }
}

pub(super) fn levels(
    map: &Map,
    mapping: &Mapping,
    input: &Input,
    rules: &RuleSet,
) -> Result<Vec<Result<Level, Error>>, Error> {
    let handlers = Handlers::new(map, mapping, rules)?;
    let maker = Maker {
        map,
        handlers: &handlers,
        rules,
        marks: &Marks::of(input),
        max_cells: input.max_cells(),
    };
    let puzzles = puzzle::puzzles(map, mapping.join.unwrap_or(true));
    puzzle::check_total_size(&puzzles, input.max_cells())?;
    // Blank puzzles are drawn only if there are no others, so that cases have the same numbers everywhere.
    match maker.levels(&puzzles, false) {
        Err(_) if rules.takes_unfinished() => maker.levels(&puzzles, true),
        levels => levels,
    }
}

struct Maker<'a> {
    map: &'a Map,
    handlers: &'a Handlers<'a>,
    rules: &'a RuleSet,
    marks: &'a Marks,
    max_cells: u64,
}

impl Maker<'_> {
    fn levels(
        &self,
        puzzles: &[Puzzle],
        takes_blanks: bool,
    ) -> Result<Vec<Result<Level, Error>>, Error> {
        let (mut levels, mut blanks, mut excuse) = (Vec::new(), Vec::new(), None);
        for puzzle in puzzles {
            match self.level(puzzle.clone(), takes_blanks) {
                Ok(level) => levels.push(Ok(level)),
                Err(Skip::Fault(error)) => levels.push(Err(error)),
                Err(Skip::Elsewhere(error)) => excuse = excuse.or(Some(error)),
                Err(Skip::Blank(error)) => {
                    blanks.push(format!(
                        "{} has no start and no exit, so it is left out",
                        puzzle.title()
                    ));
                    excuse = excuse.or(Some(error));
                }
            }
        }
        if let Some(first) = levels.iter_mut().flatten().next() {
            blanks.into_iter().for_each(|warning| first.warn(warning));
        }
        excuse.filter(|_| levels.is_empty()).map_or(Ok(levels), Err)
    }

    fn level(&self, mut puzzle: Puzzle, takes_blanks: bool) -> Result<Level, Skip> {
        let start = self.find(&mut puzzle, self.marks.start.as_ref(), "start")?;
        let goal = self.find(&mut puzzle, self.marks.goal.as_ref(), "goal")?;
        check_area(&puzzle.area, self.max_cells)?;
        let scene = Scene::new(self.map, &puzzle, self.handlers)?;
        let (takes_unfinished, stand_in) =
            (self.rules.takes_unfinished(), Some(puzzle.cell(Position::default())));
        let (start, lack) =
            match start.map_or_else(|| self.start(&puzzle, &scene), |cell| Ok(Some(cell))) {
                Err(Skip::Fault(lack)) if takes_unfinished => (stand_in, Some(lack)),
                Err(Skip::Blank(lack)) if takes_blanks => (stand_in, Some(lack)),
                start => (start?, None),
            };
        let (has_exit, title) = (has_exit(&scene), puzzle.title());
        let mut level = self.build(puzzle, scene, start, goal)?;
        if let Some(lack) = lack {
            level.leave_unfinished(&lack, false);
        } else if level.goal.place == WinPlace::Exit && !has_exit {
            let lack = Error::new(format!("{title} has no exit"))
                .mended_by(Setting::Goal, format!("{MAPPING_HELP}, or give a goal"));
            if !takes_unfinished {
                return Err(lack.into());
            }
            level.leave_unfinished(&lack, true);
        }
        level.warn_of_walled_ends();
        Ok(level)
    }

    fn build(
        &self,
        puzzle: Puzzle,
        scene: Scene,
        start: Option<Cell>,
        goal: Option<Cell>,
    ) -> Result<Level, Error> {
        let mut builder =
            self.rules.level_builder(puzzle.area.height() as u32, puzzle.area.width() as u32)?;
        let tiles = tiles::define(&scene, &mut builder)?;
        for (row, stacks) in (0..).zip(scene.canvas.cells.chunks(puzzle.area.width() as usize)) {
            for (column, &stack) in (0..).zip(stacks) {
                tiles[stack as usize].map(|tile| builder.set(Position::new(row, column), tile));
            }
        }
        start.map(|cell| builder.start(puzzle.position(cell)));
        goal.map(|cell| builder.goal(puzzle.position(cell)));
        puzzle.name().map(|name| builder.name(name));
        let warnings = warnings::unmatched(self.map, &puzzle, &scene)
            .into_iter()
            .chain(warnings::buried(&scene));
        for warning in warnings.chain(warnings::lacking(&scene)) {
            builder.warn(warning);
        }
        let rim = puzzle.borders().filter(|&cell| scene.canvas.is_on_rim(cell));
        builder.drawn_in_editor(rim.map(|cell| puzzle.position(cell)).collect());
        builder.position_names(Gazetteer::new(self.map, puzzle, scene));
        builder.build()
    }

    fn find(
        &self,
        puzzle: &mut Puzzle,
        mark: Option<&Mark>,
        what: &str,
    ) -> Result<Option<Cell>, Skip> {
        let Some(mark) = mark else { return Ok(None) };
        puzzle.find(self.map, mark, what)?.map(Some).ok_or_else(|| {
            let noun = self.map.object_noun;
            let error = Error::new(format!("the {what} `{mark}` is not in {}", puzzle.title()));
            Skip::Elsewhere(
                error.with_help(format!("give X,Y, LEVEL:X,Y, or the id or name of an {noun}")),
            )
        })
    }

    /// The start that the map marks, or none if the rule file gives one.
    fn start(&self, puzzle: &Puzzle, scene: &Scene) -> Result<Option<Cell>, Skip> {
        let title = puzzle.title();
        match scene.starts[..] {
            [only] => Ok(Some(only)),
            [] if self.rules.start() != Start::Placed => Ok(None),
            [] => {
                let error = Error::new(format!("{title} has no start"))
                    .mended_by(Setting::Start, format!("{MAPPING_HELP}, or give a start"));
                Err(if has_exit(scene) { Skip::Fault(error) } else { Skip::Blank(error) })
            }
            [first, second, ..] => {
                let (count, first, second) =
                    (scene.starts.len(), puzzle.describe(first), puzzle.describe(second));
                let apart = if puzzle.parts.len() > 1 {
                    "keep levels apart with `join = false` in [reader], or "
                } else {
                    ""
                };
                let error = Error::new(format!(
                    "{title} has {count} starts: one at {first} and one at {second}"
                ));
                Err(error.mended_by(Setting::Start, format!("{apart}give one as the start")).into())
            }
        }
    }
}

fn has_exit(scene: &Scene) -> bool {
    let empty = scene.handlers.empty.iter().map(|&number| &scene.handlers.all[number]);
    scene
        .handlers_in_use()
        .map(|(_, handler)| handler)
        .chain(empty)
        .any(|handler| handler.may_be_exit)
}

/// Names a cell by its level, `x` and `y`, and by the layers and objects in it.
struct Gazetteer {
    puzzle: Puzzle,
    canvas: Canvas,
    /// Where each piece comes from.
    origins: Vec<Option<String>>,
}

impl Gazetteer {
    fn new(map: &Map, puzzle: Puzzle, scene: Scene) -> Self {
        let origin = |laid: &Laid| {
            let Laid::Piece(piece, _) = laid else { return None };
            let (layer, id) =
                (&piece.subject.thing.layer.name, piece.subject.object.map(|object| &object.id));
            Some(match id.filter(|id| !id.is_empty()) {
                Some(id) => format!("layer {layer}, {} {id}", map.object_noun),
                None => format!("layer {layer}"),
            })
        };
        Self { puzzle, origins: scene.laid.iter().map(origin).collect(), canvas: scene.canvas }
    }
}

impl PositionNames for Gazetteer {
    fn describe(&self, position: Position) -> String {
        let cell = self.puzzle.cell(position);
        let pieces = self.canvas.pieces(self.canvas.stack_at(cell));
        let mut origins: Vec<&str> =
            pieces.filter_map(|piece| self.origins[piece].as_deref()).collect();
        origins.dedup();
        match self.puzzle.describe(cell) {
            place if origins.is_empty() => place,
            place => format!("{place} ({})", origins.join("; ")),
        }
    }
}
