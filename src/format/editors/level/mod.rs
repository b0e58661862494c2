//! A map under a mapping becomes levels, one for each puzzle.
//!
//! `handlers` matches each tile and object to an entry, `links` finds where stairs and warps lead,
//! and `layout` groups the rooms into puzzles. For each of those, `painting` puts the elements on
//! their cells, `tiles` gives each distinct cell a tile, and `findings` reports what was left out.

mod canvas;
mod findings;
mod footprint;
mod handlers;
mod layout;
mod links;
mod names;
mod painting;
mod puzzle;
mod tiles;

use findings::ImportReview;
use handlers::AppliedMapping;
use links::LinkTable;
use names::MapPositionNames;
use painting::Painting;
use puzzle::Puzzle;

use super::files::check_area;
use super::geometry::MapCell;
use super::map::EditorMap;
use super::mapping::Mapping;
use crate::error::{Error, Setting};
use crate::format::marks::{Mark, Marks};
use crate::input::Input;
use crate::model::{Direction, Position};
use crate::ruleset::{Level, RuleSet, Start, WinPlace};

const MAPPING_HELP: &str =
    "map what marks it in a rule file, which `keygrid rules new` can draft from the map";

/// Why a puzzle makes no level.
enum NoLevel {
    /// The start or the goal that was asked for is in another puzzle.
    Elsewhere(Error),
    /// It has neither a start nor an exit, like a title screen.
    Blank(Error),
    Fault(Error),
}

impl From<Error> for NoLevel {
    fn from(error: Error) -> Self {
        Self::Fault(error)
    }
}

/// Which incomplete puzzles become levels all the same, so that they can be drawn.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Leniency {
    None,
    /// Those that lack a start or an exit.
    Unfinished,
    /// Also those that lack both.
    Blank,
}

/// A puzzle that is to be one level.
struct Case {
    puzzle: Puzzle,
    /// What kept it from being played together with the rooms that are linked to it.
    joint_fault: Option<Error>,
}

pub(super) fn levels(
    map: &EditorMap,
    mapping: &Mapping,
    input: &Input,
    rules: &RuleSet,
) -> Result<Vec<Result<Level, Error>>, Error> {
    let applied = AppliedMapping::new(map, mapping, rules)?;
    let links = links::resolve(map, &applied)?;
    let passages = links::passages(map, &applied, &links);
    let joins_edges = mapping.join.unwrap_or(true);
    let puzzles = layout::puzzles(map, joins_edges, &passages, longest_step(rules));
    let islands: Vec<Puzzle> =
        puzzles.iter().flat_map(|puzzle| layout::islands(map, puzzle)).collect();
    layout::check_total_size(&puzzles, input.max_cells())?;
    layout::check_total_size(&islands, input.max_cells())?;
    let maker = LevelMaker {
        map,
        applied: &applied,
        links: &links,
        rules,
        marks: &Marks::of(input),
        max_cells: input.max_cells(),
        may_split: mapping.floors.is_empty(),
    };
    let mut cases: Vec<Case> = puzzles.into_iter().flat_map(|puzzle| maker.cases(puzzle)).collect();
    cases.sort_by_key(|case| case.puzzle.rooms[0].room);
    if !rules.takes_unfinished() {
        return maker.levels(&cases, Leniency::None);
    }
    // Blank puzzles are drawn only if there are no others, so that a case has the same number
    // under every command.
    maker.levels(&cases, Leniency::Unfinished).or_else(|_| maker.levels(&cases, Leniency::Blank))
}

/// The most rows or columns that one step crosses, and at least 1.
fn longest_step(rules: &RuleSet) -> i64 {
    let length = |direction: &Direction| direction.rows().abs().max(direction.columns().abs());
    // A run is several steps, each of which a wall stops.
    let steps = rules.legend().moves.kinds.iter().flat_map(|kind| &kind.steps);
    steps.map(|(direction, _)| length(direction)).fold(1, i32::max).into()
}

struct LevelMaker<'a> {
    map: &'a EditorMap,
    applied: &'a AppliedMapping<'a>,
    links: &'a LinkTable,
    rules: &'a RuleSet,
    marks: &'a Marks,
    max_cells: u64,
    /// It is false if the rule file lists floors, and so says that they are one game.
    may_split: bool,
}

impl LevelMaker<'_> {
    /// `puzzle` as one case, or else each of its islands as a case. A portal may lead to the next
    /// level of a series as well as to another part of one game. The islands are taken for a series
    /// if several are complete and none has a fault, or if they cannot be played together.
    fn cases(&self, puzzle: Puzzle) -> Vec<Case> {
        let joined = Case { puzzle, joint_fault: None };
        if !self.may_split || !joined.puzzle.has_several_islands() {
            return vec![joined];
        }
        let obstacle = |puzzle: &Puzzle| self.level(puzzle.clone(), Leniency::None).err();
        let mut islands = layout::islands(self.map, &joined.puzzle);
        islands.retain(|island| !self.map.rooms[island.rooms[0].room].is_only_linked);
        let obstacles: Vec<NoLevel> = islands.iter().filter_map(obstacle).collect();
        let complete = islands.len() - obstacles.len();
        let has_fault = obstacles.iter().any(|obstacle| matches!(obstacle, NoLevel::Fault(_)));
        let joint_fault = if complete > 1 && !has_fault {
            None
        } else if complete > 0
            && let Some(NoLevel::Fault(error)) = obstacle(&joined.puzzle)
        {
            Some(error)
        } else {
            return vec![joined];
        };
        let case = |puzzle| Case { puzzle, joint_fault: joint_fault.clone() };
        islands.into_iter().map(case).collect()
    }

    fn levels(
        &self,
        cases: &[Case],
        leniency: Leniency,
    ) -> Result<Vec<Result<Level, Error>>, Error> {
        let mut levels = Vec::new();
        let mut warnings = self.map.warnings.clone();
        // The first reason to leave a puzzle out, which is the error if all are left out.
        let mut reason = None;
        for Case { puzzle, joint_fault } in cases {
            match self.level(puzzle.clone(), leniency) {
                Ok(mut level) => {
                    if let Some(fault) = joint_fault {
                        let title = puzzle.title();
                        level.warn(format!("{title} is played alone, since {}", fault.message()));
                    }
                    levels.push(Ok(level));
                }
                // What it lacks may lie behind a link, so the fault to mend is the joint one.
                Err(NoLevel::Fault(error)) => {
                    levels.push(Err(joint_fault.clone().unwrap_or(error)))
                }
                Err(NoLevel::Elsewhere(error)) => reason = reason.or(Some(error)),
                Err(NoLevel::Blank(error)) => {
                    let title = puzzle.title();
                    warnings.push(format!("{title} has no start and no exit, so it is left out"));
                    reason = reason.or(Some(error));
                }
            }
        }
        if let Some(first) = levels.iter_mut().flatten().next() {
            for warning in warnings {
                first.warn(warning);
            }
        }
        match reason {
            Some(error) if levels.is_empty() => Err(error),
            _ => Ok(levels),
        }
    }

    fn level(&self, mut puzzle: Puzzle, leniency: Leniency) -> Result<Level, NoLevel> {
        let given_start = self.find(&mut puzzle, self.marks.start.as_ref(), "start")?;
        let goal = self.find(&mut puzzle, self.marks.goal.as_ref(), "goal")?;
        check_area(&puzzle.area, self.max_cells)?;
        let painting = Painting::new(self.map, &puzzle, self.applied, self.links)?;
        let takes_unfinished = leniency != Leniency::None;
        let start = match given_start {
            Some(cell) => Ok(Some(cell)),
            None => self.start(&puzzle, &painting),
        };
        // A level that is only drawn still has to be built with some start.
        let stand_in = Some(puzzle.cell(Position::default()));
        let (start, no_start) = match start {
            Err(NoLevel::Fault(error)) if takes_unfinished => (stand_in, Some(error)),
            Err(NoLevel::Blank(error)) if leniency == Leniency::Blank => (stand_in, Some(error)),
            start => (start?, None),
        };
        let may_have_exit = painting.may_have_exit();
        let has_several_islands = puzzle.has_several_islands();
        let title = puzzle.title();
        let mut level = self.build(puzzle, painting, start, goal)?;
        // The border of the grid is not that of each map in it.
        let has_outside = level.topology().has_outside() || level.goal.is_outside;
        if has_several_islands && (has_outside || self.rules.movement().wraps()) {
            let message = format!(
                "{title} lies in several parts, so it cannot wrap round or have an outside"
            );
            return Err(Error::new(message).into());
        }
        if let Some(error) = no_start {
            level.leave_unfinished(&error, false);
        } else if level.goal.place == WinPlace::Exit && !may_have_exit {
            let error = Error::new(format!("{title} has no exit"))
                .mended_by(Setting::Goal, format!("{MAPPING_HELP}, or give a goal"));
            if !takes_unfinished {
                return Err(error.into());
            }
            level.leave_unfinished(&error, true);
        }
        level.warn_of_walled_ends();
        Ok(level)
    }

    fn build(
        &self,
        puzzle: Puzzle,
        painting: Painting,
        start: Option<MapCell>,
        goal: Option<MapCell>,
    ) -> Result<Level, Error> {
        let width = puzzle.area.width() as u32;
        let mut builder = self.rules.level_builder(puzzle.area.height() as u32, width)?;
        let used = painting.canvas.used_stacks();
        let tiles = tiles::define(&painting, &puzzle, &used, &mut builder)?;
        for (row, stacks) in (0..).zip(painting.canvas.cells.chunks(width as usize)) {
            for (column, &stack) in (0..).zip(stacks) {
                if let Some(tile) = tiles[stack as usize] {
                    builder.set(Position::new(row, column), tile);
                }
            }
        }
        if let Some(cell) = start {
            builder.start(puzzle.position(cell));
        }
        if let Some(cell) = goal {
            builder.goal(puzzle.position(cell));
        }
        if let Some(name) = puzzle.name() {
            builder.name(name);
        }
        ImportReview { map: self.map, puzzle: &puzzle, painting: &painting, used: &used }
            .report(&mut builder);
        let rim = puzzle.borders().filter(|&cell| painting.canvas.is_on_rim(cell));
        builder.drawn_in_editor(rim.map(|cell| puzzle.position(cell)).collect());
        builder.position_names(MapPositionNames::new(puzzle, painting));
        builder.build()
    }

    /// The cell of the start or the goal that was given beside the file, if one was.
    fn find(
        &self,
        puzzle: &mut Puzzle,
        mark: Option<&Mark>,
        what: &str,
    ) -> Result<Option<MapCell>, NoLevel> {
        let Some(mark) = mark else { return Ok(None) };
        if let Some(cell) = puzzle.find(self.map, mark, what)? {
            return Ok(Some(cell));
        }
        let room = self.map.dialect.room_noun.to_uppercase();
        let object = self.map.dialect.object_noun;
        let error = Error::new(format!("the {what} `{mark}` is not in {}", puzzle.title()))
            .with_help(format!("give X,Y, {room}:X,Y, or the id or name of an {object}"));
        Err(NoLevel::Elsewhere(error))
    }

    /// The start that the map marks, or none if the rule file gives one.
    fn start(&self, puzzle: &Puzzle, painting: &Painting) -> Result<Option<MapCell>, NoLevel> {
        let title = puzzle.title();
        match painting.starts[..] {
            [only] => Ok(Some(only)),
            [] if self.rules.start() != Start::Placed => Ok(None),
            [] => {
                let error = Error::new(format!("{title} has no start"))
                    .mended_by(Setting::Start, format!("{MAPPING_HELP}, or give a start"));
                let is_blank = !painting.may_have_exit();
                Err(if is_blank { NoLevel::Blank(error) } else { NoLevel::Fault(error) })
            }
            [first, second, ..] => {
                let error = Error::new(format!(
                    "{title} has {} starts: one at {} and one at {}",
                    painting.starts.len(),
                    puzzle.describe(first),
                    puzzle.describe(second)
                ));
                let help = if puzzle.rooms.len() > 1 && !puzzle.has_several_islands() {
                    "keep levels apart with `join = false` in [reader], or give one as the start"
                } else {
                    "give one as the start"
                };
                Err(error.mended_by(Setting::Start, help).into())
            }
        }
    }
}
