//! Frames that the engine computed: a walk move by move, or the flood of the rounds.

use std::collections::BTreeMap;

use smallvec::SmallVec;

use super::look::{Held, Looks};
use crate::error::{Error, Setting};
use crate::graph::Walk;
use crate::model::{Action, Direction, Fate, Move, Position, Route, State, Tile};
use crate::ruleset::Level;

const MAX_MOVES: usize = 1_000_000;
/// Each status lists all that is held and open, so these grow as the pickups times the kinds of key.
const MAX_LISTED: usize = 5_000_000;

/// Column and row. The outside is the ring of cells round the map.
pub(crate) type Spot = (i32, i32);

pub(crate) fn spot(at: Position) -> Spot {
    (at.column as i32, at.row as i32)
}

/// Why a cell is pointed at.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Flag {
    Goal,
    Blamed,
    Unreached,
    Fatal,
}

/// How a walker got to a spot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Link {
    Step,
    Leap,
    /// By some way round the outside.
    Unseen,
}

/// What differs from the frame before.
#[derive(Default)]
pub(super) struct Frame {
    pub(super) by: Option<Move>,
    pub(super) hops: SmallVec<[(Spot, Link); 1]>,
    pub(super) changes: Vec<(Position, Tile)>,
    pub(super) flooded: Vec<Position>,
    /// An index into [`Reel::statuses`].
    pub(super) status: usize,
}

#[derive(Clone, Default)]
pub(crate) struct Status {
    pub(crate) held: Vec<Held>,
    pub(crate) notes: Vec<String>,
    pub(crate) heading: Option<Direction>,
    pub(crate) open: Vec<Tile>,
    pub(crate) round: Option<usize>,
}

/// Its first frame is the start.
pub(super) struct Reel {
    pub(super) frames: Vec<Frame>,
    pub(super) statuses: Vec<Status>,
    listed: usize,
}

impl Status {
    pub(crate) fn of(looks: &Looks, state: &State) -> Self {
        let (heading, mut notes) = looks.bearing(state);
        match state.fate() {
            Fate::Won => notes.push("won".into()),
            Fate::Dead => notes.push("dead".into()),
            Fate::Playing => {}
        }
        Self {
            held: looks.held(state.inventory()),
            notes,
            heading,
            open: looks.open_tiles(state.inventory()),
            round: None,
        }
    }
}

impl Reel {
    pub(super) fn still(looks: &Looks) -> Self {
        Self {
            frames: vec![Frame::default()],
            statuses: vec![Status::of(looks, looks.level.start())],
            listed: 0,
        }
    }

    /// Adds a status.
    pub(super) fn note(&mut self, status: Status) -> Result<(), Error> {
        self.listed += status.held.len() + status.open.len();
        self.statuses.push(status);
        if self.listed <= MAX_LISTED {
            return Ok(());
        }
        let message =
            format!("its frames would list more than {MAX_LISTED} items and open doors in all");
        Err(Error::new(format!("the level is too long to show: {message}"))
            .mended_by(Setting::Show, "show the map instead"))
    }

    pub(super) fn walk(looks: &Looks, route: &Route) -> Result<Self, Error> {
        if route.moves().len() > MAX_MOVES {
            let message = format!(
                "a route of {} moves is too long to show: the most is {MAX_MOVES}",
                route.moves().len()
            );
            return Err(
                Error::new(message).mended_by(Setting::Show, "show the rounds or the map instead")
            );
        }
        let (level, mut reel) = (looks.level, Self::still(looks));
        let (mut walk, mut before) = (Walk::new(level), level.start().clone());
        let acts = !level.movement().actions().is_empty();
        let mut changed: BTreeMap<Position, Tile> = BTreeMap::new();
        for &by in route.moves() {
            let Ok((trail, written)) = walk.step_noting_changes(by) else { break };
            let (state, from) = (walk.state(), before.walkers[by.walker]);
            let is_new = |&(at, now): &(Position, Tile)| {
                changed.insert(at, now).or(level.grid().get(at)) != Some(now)
            };
            let changes =
                written.map(|at| (at, state.tile_at(level.grid(), at))).filter(is_new).collect();
            if acts || state.inventory != before.inventory || state.fate != before.fate {
                reel.note(Status::of(looks, state))?;
                before.inventory.clone_from(&state.inventory);
            }
            before.walkers[by.walker] = state.walkers[by.walker];
            let hops = hops(level, by.action, from, &trail, state.walkers[by.walker]);
            reel.frames.push(Frame {
                by: Some(by),
                hops,
                changes,
                flooded: Vec::new(),
                status: reel.statuses.len() - 1,
            });
        }
        Ok(reel)
    }

    /// What frame number `index` shows, in a few words.
    #[cfg(feature = "images")]
    pub(super) fn caption(&self, index: usize) -> String {
        match (self.frames[index].by, self.statuses[self.frames[index].status].round) {
            (Some(_), _) => format!("move {index} of {}", self.frames.len() - 1),
            (_, Some(round)) => format!("round {}", round + 1),
            _ => "start".into(),
        }
    }
}

fn hops(
    level: &Level,
    action: Action,
    from: Position,
    trail: &[Position],
    end: Position,
) -> SmallVec<[(Spot, Link); 1]> {
    let (mut hops, mut last) = (SmallVec::new(), spot(from));
    let mut way = None;
    if let Action::Go(direction) | Action::Enter(direction, _) = action {
        way = Some((direction.columns(), direction.rows()));
    }
    let ring = |(x, y): Spot| {
        (x.clamp(-1, level.grid().width() as i32), y.clamp(-1, level.grid().height() as i32))
    };
    if let (Action::Enter(_, cell), Some((x, y))) = (action, way) {
        last = ring((spot(cell).0 - x, spot(cell).1 - y));
        hops.push((last, Link::Unseen));
    }
    for next in trail.iter().map(|&at| spot(at)) {
        let offset = (next.0 - last.0, next.1 - last.1);
        let is_step = !matches!(action, Action::Jump(_))
            && (Some(offset) == way || offset.0.abs().max(offset.1.abs()) <= 1);
        hops.push((next, if is_step { Link::Step } else { Link::Leap }));
        (last, way) = (next, if is_step { Some(offset) } else { way });
    }
    if let Some((x, y)) = way.filter(|_| end == Position::OUTSIDE) {
        hops.push((ring((last.0 + x, last.1 + y)), Link::Step));
    }
    hops
}
