//! Things that patrol, blink or watch. Each is an *actor* with a period of its own, and every
//! *visit* that it pays a cell in that period, with its body or its gaze, is listed under that cell.

use std::sync::Arc;

use super::behavior::{Behavior, Motion};
use super::terrain::{Presence, Terrain};
use crate::collections::Map;
use crate::error::Error;
use crate::model::{Clock, Direction, Position, Tile};

/// The most turns and visits that all actors of a level may have between them.
const MAX_VISITS: usize = 4_000_000;

#[derive(Default)]
pub(super) struct Actors {
    actors: Vec<Actor>,
    visits: Map<Position, Vec<Visit>>,
    size: usize,
    pub(super) obstructed: Option<Position>,
}

struct Actor {
    tile: Tile,
    behavior: Arc<Behavior>,
    /// Where it is and which way it last walked, for each turn until it is back.
    path: Vec<(Position, Option<Direction>)>,
}

struct Visit {
    /// It happens whenever the time is `turn` more than a multiple of `period`.
    turn: u32,
    period: u32,
    presence: Presence,
    /// Where the body goes next, if it allows no swap.
    next: Option<Position>,
}

impl Actors {
    pub(super) fn is_empty(&self) -> bool {
        self.actors.is_empty()
    }

    pub(super) fn tiles(&self) -> impl Iterator<Item = Tile> {
        self.actors.iter().map(|actor| actor.tile)
    }

    /// Adds an actor on each of `cells`, and returns the clock that they need.
    pub(super) fn add(
        &mut self,
        tile: Tile,
        behavior: &Arc<Behavior>,
        terrain: &Terrain,
        cells: &[Position],
    ) -> Result<Clock, Error> {
        let mut clock = Clock::STOPPED;
        for &cell in cells {
            let stops = self.stops(&behavior.motion, terrain, cell);
            let actor = Actor { tile, behavior: behavior.clone(), path: with_headings(&stops) };
            let own = actor.clock()?;
            for turn in 0..own.period {
                self.list_visits(&actor, terrain, turn, own.period)?;
            }
            clock = clock.join(own)?;
            self.actors.push(actor);
        }
        Ok(clock)
    }

    /// Each cell of a round from `start`, with the step that leads on from it.
    fn stops(&mut self, motion: &Motion, terrain: &Terrain, start: Position) -> Stops {
        let steps = match *motion {
            Motion::Patrols(ref steps) => steps.clone(),
            Motion::Paces(direction) => {
                let back = direction.reversed();
                let ahead = terrain.lane(start, direction).count();
                let behind = terrain.lane(start, back).count();
                let legs = [(direction, ahead), (back, ahead + behind), (direction, behind)];
                legs.into_iter().flat_map(|(way, count)| vec![Some(way); count]).collect()
            }
            _ => Vec::new(),
        };
        let mut stops = Vec::new();
        let mut cell = start;
        for step in steps {
            let next = step.and_then(|direction| terrain.ahead(cell, direction));
            if step.is_some() && next.is_none() {
                self.obstructed.get_or_insert(start);
            }
            stops.push((cell, step.filter(|_| next.is_some())));
            cell = next.unwrap_or(cell);
        }
        if cell != start {
            for index in (0..stops.len()).rev() {
                let (before, step) = stops[index];
                stops.push((cell, step.map(Direction::reversed)));
                cell = before;
            }
        }
        if stops.is_empty() {
            stops.push((start, None));
        }
        stops
    }

    fn list_visits(
        &mut self,
        actor: &Actor,
        terrain: &Terrain,
        turn: u32,
        period: u32,
    ) -> Result<(), Error> {
        let behavior = &actor.behavior;
        let mut visit = |cell, presence, next| {
            self.size += 1;
            self.visits.entry(cell).or_default().push(Visit { turn, period, presence, next });
        };
        if let Some((cell, _)) = actor.at(turn).filter(|_| !behavior.is_fixture()) {
            let next = actor.at(turn + 1).filter(|_| !behavior.swaps).map(|(next, _)| next);
            visit(cell, Presence::of_body(behavior.is_solid), next);
        }
        actor.for_each_watched(terrain, turn, |cell| visit(cell, Presence::DEADLY, None));
        self.size += 1;
        if self.size > MAX_VISITS {
            return Err(Error::new(format!(
                "over one period, the things that patrol, blink or watch cover more cells than the \
                 limit of {MAX_VISITS}"
            )));
        }
        Ok(())
    }

    fn visits_at(&self, time: u32, cell: Position) -> impl Iterator<Item = &Visit> {
        let visits = self.visits.get(&cell).into_iter().flatten();
        visits.filter(move |visit| time % visit.period == visit.turn)
    }

    #[inline]
    pub(super) fn presence(&self, time: u32, cell: Position) -> Presence {
        self.visits_at(time, cell).map(|visit| visit.presence).collect()
    }

    /// Whether an actor that allows no swap goes from one cell to another after `time`.
    pub(super) fn goes(&self, time: u32, from: Position, to: Position) -> bool {
        self.visits_at(time, from).any(|visit| visit.next == Some(to))
    }

    pub(super) fn for_each_at(
        &self,
        time: u32,
        mut visit: impl FnMut(Tile, Position, Option<Direction>),
    ) {
        for actor in &self.actors {
            if let Some((cell, walked)) = actor.at(time) {
                let looks = if let [only] = actor.looks(time)[..] { Some(only) } else { None };
                visit(actor.tile, cell, looks.or(walked));
            }
        }
    }

    pub(super) fn watched_at(&self, terrain: &Terrain, time: u32) -> Vec<Position> {
        let mut cells = Vec::new();
        for actor in &self.actors {
            actor.for_each_watched(terrain, time, |cell| cells.push(cell));
        }
        cells.sort_unstable();
        cells.dedup();
        cells
    }
}

type Stops = Vec<(Position, Option<Direction>)>;

/// Pairs each cell of a round with the last step that led toward it, in place of the next step.
fn with_headings(stops: &Stops) -> Stops {
    let mut heading = stops.iter().rev().find_map(|&(_, step)| step);
    let mut path = Vec::new();
    for &(cell, step) in stops {
        path.push((cell, heading));
        heading = step.or(heading);
    }
    path
}

impl Actor {
    fn clock(&self) -> Result<Clock, Error> {
        let rotating = self.behavior.gaze.as_ref().filter(|gaze| gaze.rotates);
        let rotation = rotating.map_or(1, |gaze| gaze.directions.len());
        let mut clock = Clock::STOPPED;
        for period in [self.path.len(), self.behavior.blinks.len(), rotation] {
            clock = clock.join(Clock::new(0, period as u64)?)?;
        }
        Ok(clock)
    }

    /// Its cell and the way that it last walked, unless it has blinked away.
    fn at(&self, time: u32) -> Option<(Position, Option<Direction>)> {
        let blinks = &self.behavior.blinks;
        blinks[time as usize % blinks.len()].then(|| self.path[time as usize % self.path.len()])
    }

    /// The ways that it looks.
    fn looks(&self, time: u32) -> Vec<Direction> {
        let Some(gaze) = &self.behavior.gaze else { return Vec::new() };
        match gaze.directions.len() {
            0 => Vec::from_iter(self.at(time).and_then(|(_, walked)| walked)),
            count if gaze.rotates => vec![gaze.directions[time as usize % count]],
            _ => gaze.directions.clone(),
        }
    }

    fn for_each_watched(&self, terrain: &Terrain, time: u32, mut visit: impl FnMut(Position)) {
        let (Some(gaze), Some((cell, _))) = (&self.behavior.gaze, self.at(time)) else { return };
        for direction in self.looks(time) {
            terrain.line_of_sight(cell, direction).take(gaze.sight as usize).for_each(&mut visit);
        }
    }
}
