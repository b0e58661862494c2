//! What the manual says that the generated rule sets mean, written out again with no code of
//! keygrid's: whole states, copied for every step.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap, HashMap};

use crate::puzzle::Handler::*;
use crate::puzzle::{DOWN, Goal, Kind, LEAPS, LEFT, Part, Puzzle, RIGHT, UP, Way};
use crate::things::Thing;

const MAX_STATES: usize = 1200;

#[derive(Clone, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
struct State {
    /// `None` is outside.
    at: Option<Way>,
    /// In reading order.
    cells: Vec<char>,
    things: Vec<Thing>,
    /// After 5 it goes back to 4, since no rule can tell those from 6 and 7.
    time: u32,
    heading: Option<Way>,
    straight: u32,
    has_key: bool,
    small_keys: u32,
    coins: u32,
    fuel: u32,
    switch: bool,
    is_on_exit: bool,
    is_won: bool,
}

#[derive(Clone, Copy)]
enum Forced {
    Step(Way, u64),
    Warp(Way),
}

/// A step that is being taken.
#[derive(Clone)]
struct Step {
    state: State,
    way: Option<Way>,
    /// The values of the cell left and the cell entered.
    values: [i64; 2],
    price: u64,
    extra: u64,
    is_exit: bool,
    forced: Option<Forced>,
    /// The cells that the move has entered so far.
    trail: Vec<Way>,
}

/// The cost of a move, the state after it, and the cells that it enters.
type Successor = (u64, State, Vec<Way>);

enum Stopped {
    Refused,
    Dead,
}

/// What is true of a level.
pub(crate) struct Truth {
    pub(crate) answer: Option<u64>,
    /// Whether some state that can be reached alive has no way to win.
    pub(crate) has_dead_end: bool,
}

pub(crate) struct World<'a> {
    pub(crate) puzzle: &'a Puzzle,
    size: Way,
    /// The cells at the start, with floor where things move.
    first: Vec<char>,
}

pub(crate) fn add(cell: Way, way: Way) -> Way {
    [0, 1, 2].map(|axis| cell[axis] + way[axis])
}

pub(crate) fn reversed(way: Way) -> Way {
    way.map(|length| -length)
}

/// `None` if there are too many states to tell.
pub(crate) fn solve(puzzle: &Puzzle) -> Option<Truth> {
    let size = [puzzle.cells.len(), puzzle.cells[0].len(), puzzle.cells[0][0].len()];
    let written = puzzle.cells.concat().concat();
    let first = written.iter().map(|&it| if "FWwRGBS".contains(it) { '.' } else { it }).collect();
    let world = World { puzzle, size: size.map(|it| it as i32), first };
    let Some((start, start_cost)) = world.start(&written) else {
        return Some(Truth { answer: None, has_dead_end: false });
    };

    let mut edges: HashMap<State, Vec<State>> = HashMap::new();
    let mut queue = BinaryHeap::from([Reverse((start_cost, start))]);
    let mut reached = BTreeSet::<Way>::new();
    let mut answer = None;
    while let Some(Reverse((cost, state))) = queue.pop() {
        if edges.contains_key(&state) || puzzle.limit.is_some_and(|limit| cost > limit) {
            continue;
        }
        if edges.len() > MAX_STATES {
            return None;
        }
        reached.extend(state.at);
        let changed = state.cells.iter().zip(&world.first).filter(|(now, first)| now != first);
        answer = match puzzle.goal {
            Goal::Keys => answer.max(Some(state.has_key.into())),
            Goal::CellsChanged => answer.max(Some(changed.count() as u64)),
            _ if !state.is_won => answer,
            Goal::MostAtExit { .. } => answer.max(Some(state.coins.into())),
            _ => answer.or(Some(cost)),
        };
        let successors = if state.is_won { Vec::new() } else { world.successors(&state) };
        for (more, next, trail) in &successors {
            let total =
                if puzzle.goal == Goal::HighestCost { cost.max(*more) } else { cost + more };
            reached
                .extend(trail.iter().filter(|_| puzzle.limit.is_none_or(|limit| total <= limit)));
            queue.push(Reverse((total, next.clone())));
        }
        edges.insert(state, successors.into_iter().map(|(_, next, _)| next).collect());
    }

    if puzzle.goal == Goal::CellsReached && !edges.is_empty() {
        answer = Some(reached.len() as u64);
    }

    let mut hopeful: BTreeSet<&State> = edges.keys().filter(|state| state.is_won).collect();
    loop {
        let leads_on = |next: &Vec<State>| next.iter().any(|it| hopeful.contains(it));
        let more = edges.iter().filter(|(state, next)| !hopeful.contains(state) && leads_on(next));
        let more: Vec<&State> = more.map(|(state, _)| state).collect();
        if more.is_empty() {
            return Some(Truth { answer, has_dead_end: hopeful.len() < edges.len() });
        }
        hopeful.extend(more);
    }
}

/// The map.
impl World<'_> {
    fn all_cells(&self) -> impl Iterator<Item = Way> + use<> {
        let [_, height, width] = self.size;
        let count = self.first.len() as i32;
        (0..count).map(move |index| [index / width / height, index / width % height, index % width])
    }

    pub(crate) fn is_on_map(&self, cell: Way) -> bool {
        (0..3).all(|axis| (0..self.size[axis]).contains(&cell[axis]))
    }

    fn index(&self, [floor, row, column]: Way) -> usize {
        ((floor * self.size[1] + row) * self.size[2] + column) as usize
    }

    pub(crate) fn first_glyph(&self, cell: Way) -> char {
        self.first[self.index(cell)]
    }

    /// A camera is a wall that watches.
    fn kind(&self, glyph: char) -> &Kind {
        let glyph = if glyph == 'C' { '#' } else { glyph };
        self.puzzle.kinds.iter().find(|kind| kind.glyph == glyph).unwrap()
    }

    /// What the cell had under it at the start, or else the cell itself.
    fn ground(&self, cell: Way) -> char {
        let glyph = self.first_glyph(cell);
        self.kind(glyph).under.unwrap_or(glyph)
    }

    fn is_plain_floor(&self, glyph: char) -> bool {
        self.kind(glyph).parts.iter().all(is_plain)
    }

    pub(crate) fn is_wall(&self, cell: Way) -> bool {
        let parts = &self.kind(self.first_glyph(cell)).parts;
        let is_wall = |it: &Part| it.handler == Wall && !it.is_sided && it.condition().is_none();
        parts.iter().any(is_wall) && parts.iter().all(|part| is_wall(part) || is_plain(part))
    }

    /// A cell looks like the first of its handlers that looks like anything.
    pub(crate) fn is_opaque(&self, cell: Way) -> bool {
        let mut handlers = self.kind(self.first_glyph(cell)).parts.iter().map(|part| part.handler);
        let face = handlers.find(|handler| !matches!(handler, Floor | Toll | Fee));
        matches!(face, Some(Door | Lock | Latch | Gate | PlateGate | Block))
    }

    fn neighbor(&self, cell: Way, way: Way) -> Option<Way> {
        let next = Some(add(cell, way)).filter(|&next| self.is_on_map(next))?;
        let has_stairs = self.ground(cell) == '=' && self.ground(next) == '=';
        (way[0] == 0 || self.puzzle.moves.joins_floors || has_stairs).then_some(next)
    }

    fn value(&self, state: &State, place: Option<Way>) -> i64 {
        place.map_or(0, |cell| self.kind(state.cells[self.index(cell)]).value)
    }
}

fn is_plain(part: &Part) -> bool {
    matches!(part.handler, Floor | Marker(_))
        && part.cost.is_none()
        && !part.is_sided
        && part.condition().is_none()
}

/// Steps.
impl World<'_> {
    fn begin(&self, state: &State, to: Option<Way>, way: Option<Way>, price: u64) -> Step {
        let values = [state.at, to].map(|place| self.value(state, place));
        Step {
            state: state.clone(),
            way,
            values,
            price,
            extra: 0,
            is_exit: false,
            forced: None,
            trail: Vec::new(),
        }
    }

    fn holds(&self, part: &Part, step: &Step) -> bool {
        let state = &step.state;
        match part.condition() {
            None => true,
            Some("time % 2 == 0") => state.time.is_multiple_of(2),
            Some("time < 3") => state.time < 3,
            Some("fuel > 1") => state.fuel > 1,
            Some("fuel < 2") => state.fuel < 2,
            Some("not a") => !state.has_key,
            Some("direction == right") => step.way == Some(RIGHT),
            Some("there > here") => step.values[1] > step.values[0],
            Some("heading != down") => state.heading != Some(DOWN),
            Some(other) => panic!("{other} has no meaning here"),
        }
    }

    fn take(&self, state: &mut State, kind: &Kind, cell: Way) {
        let floor = Some(self.ground(cell)).filter(|&it| self.is_plain_floor(it)).unwrap_or('.');
        let under = kind.under.filter(|&it| !self.is_plain_floor(it));
        state.cells[self.index(cell)] = under.unwrap_or(floor);
    }

    fn meet(&self, step: &mut Step, kind: &Kind, part: &Part, cell: Way) -> Result<(), Stopped> {
        if !self.holds(part, step) {
            return Ok(());
        }
        step.price = part.cost.unwrap_or(step.price);
        let state = &mut step.state;
        let is_held =
            |plate| state.at == Some(plate) || !self.is_plain_floor(state.cells[self.index(plate)]);
        let plates: Vec<Way> = self.all_cells().filter(|&it| self.ground(it) == 'o').collect();
        let is_refused = match part.handler {
            Wall => true,
            Door => !state.has_key,
            Lock => state.small_keys == 0,
            Gate => !state.switch,
            Ledge => step.way.is_some_and(|way| way != RIGHT),
            PlateGate => plates.is_empty() || !plates.into_iter().all(is_held),
            _ => false,
        };
        match part.handler {
            _ if is_refused => return Err(Stopped::Refused),
            Pit => return Err(Stopped::Dead),
            Exit => step.is_exit = true,
            Coin => state.coins = (state.coins + 1).min(3),
            Key => state.has_key = true,
            SmallKey => state.small_keys = (state.small_keys + 1).min(2),
            Lock => state.small_keys -= 1,
            Switch => state.switch = !state.switch,
            Ice => step.forced = step.way.map(|way| Forced::Step(way, 0)).or(step.forced),
            Conveyor => step.forced = Some(Forced::Step(DOWN, 1)),
            Pad if step.way.is_some() => {
                let pads: Vec<Way> =
                    self.all_cells().filter(|&it| self.first_glyph(it) == kind.glyph).collect();
                let next = pads.iter().find(|&&pad| pad > cell).or(pads.first());
                step.forced = next.map(|&pad| Forced::Warp(pad)).or(step.forced);
            }
            Block => {
                let beyond = step.way.and_then(|way| self.neighbor(cell, way));
                let is_free = |&it: &Way| {
                    state.at != Some(it) && self.is_plain_floor(state.cells[self.index(it)])
                };
                let beyond = beyond.filter(is_free).ok_or(Stopped::Refused)?;
                state.cells[self.index(beyond)] = match kind.glyph {
                    '%' | '*' if self.first_glyph(beyond) == '*' => '*',
                    '*' => '%',
                    glyph => glyph,
                };
            }
            Toll => step.extra += 2 + kind.value as u64,
            Refuel => state.fuel = state.fuel.max(3),
            _ => {}
        }
        if matches!(part.handler, Coin | Key | SmallKey | Lock | Block) {
            self.take(state, kind, cell);
        }
        Ok(())
    }

    fn leave(&self, step: &mut Step, cell: Way, way: Way) -> Result<(), Stopped> {
        let kind = self.kind(step.state.cells[self.index(cell)]);
        let crosses = way[1] > 0 || way[2] < 0;
        for part in kind.parts.iter().filter(|part| crosses || !part.is_sided) {
            match part.handler {
                Fee => step.extra += 1,
                Latch if !step.state.has_key => return Err(Stopped::Refused),
                _ => {}
            }
            if part.is_sided {
                self.meet(step, kind, part, cell)?;
            }
        }
        Ok(())
    }

    fn enter(&self, step: &mut Step, cell: Way) -> Result<(), Stopped> {
        let kind = self.kind(step.state.cells[self.index(cell)]);
        let crosses = step.way.is_some_and(|way| way[1] < 0 || way[2] > 0);
        for part in kind.parts.iter().filter(|part| crosses || !part.is_sided) {
            self.meet(step, kind, part, cell)?;
        }
        step.state.at = Some(cell);
        step.trail.push(cell);
        Ok(())
    }

    /// A step onto `cell` that leaves no cell: from outside, or by a warp.
    fn arrive(
        &self,
        state: &State,
        cell: Way,
        way: Option<Way>,
        price: u64,
    ) -> Result<Step, Stopped> {
        if self.is_solid(&state.things, state.time, cell) {
            return Err(Stopped::Refused);
        }
        let mut step = self.begin(state, Some(cell), way, price);
        self.enter(&mut step, cell).map(|()| step)
    }

    fn walk(&self, state: &State, way: Way, price: u64) -> Result<Step, Stopped> {
        let from = state.at.ok_or(Stopped::Refused)?;
        let to = self.neighbor(from, way);
        let has_outside = self.puzzle.starts_outside || self.puzzle.goal == Goal::Outside;
        let is_open = match to {
            Some(cell) => !self.is_solid(&state.things, state.time, cell),
            None => has_outside && from[0] == 0 && way[0] == 0,
        };
        if !is_open {
            return Err(Stopped::Refused);
        }
        let mut step = self.begin(state, to, Some(way), price);
        self.leave(&mut step, from, way)?;
        match to {
            Some(cell) => self.enter(&mut step, cell)?,
            None => step.state.at = None,
        }
        Ok(step)
    }
}

/// Turns.
impl World<'_> {
    fn start(&self, written: &[char]) -> Option<(State, u64)> {
        let puzzle = self.puzzle;
        let things = self.all_cells().zip(written).filter(|(_, it)| "FWwRGBSC".contains(**it));
        let mut things: Vec<_> = things.map(|(cell, &it)| self.first_thing(it, cell)).collect();
        things.sort();
        let state = State {
            at: self.all_cells().find(|&cell| self.first_glyph(cell) == '@'),
            cells: self.first.clone(),
            things,
            heading: puzzle.starts_facing_right.then_some(RIGHT),
            small_keys: 1,
            fuel: 2,
            ..State::default()
        };
        let unentered = self.begin(&state, state.at, None, 0);
        let mut step = unentered.clone();
        if puzzle.enters && self.enter(&mut step, state.at?).is_err() {
            step = unentered;
        }
        step.state.is_on_exit = step.is_exit;
        step.state.is_won = self.stops() && self.is_met(&step.state);
        Some((step.state, step.price + step.extra))
    }

    fn stops(&self) -> bool {
        self.puzzle.goal != Goal::MostAtExit { stops: false }
    }

    fn keeps_heading(&self) -> bool {
        let Puzzle { moves, kinds, goal, starts_facing_right, .. } = self.puzzle;
        let mut parts = kinds.iter().flat_map(|kind| &kind.parts);
        moves.turn_cost
            || moves.turns
            || moves.limits_straight
            || moves.cannot_reverse
            || *starts_facing_right
            || *goal == Goal::CornerFacingUp
            || parts.any(|part| part.condition() == Some("heading != down"))
    }

    fn is_met(&self, state: &State) -> bool {
        let is_astray =
            |cell| "%*".contains(state.cells[self.index(cell)]) && self.ground(cell) != 'T';
        let is_there = match self.puzzle.goal {
            Goal::Exit | Goal::HighestCost | Goal::MostAtExit { .. } => state.is_on_exit,
            Goal::ExitWithFuel => {
                state.is_on_exit && state.fuel >= 2 && state.time.is_multiple_of(2)
            }
            Goal::CornerFacingUp => {
                state.at == self.all_cells().last() && state.heading.is_none_or(|it| it == UP)
            }
            Goal::Outside => state.at.is_none(),
            Goal::BlocksOnTargets => !self.all_cells().any(is_astray),
            Goal::WalkerOnTarget => state.at.is_some_and(|cell| self.ground(cell) == 'T'),
            Goal::Keys | Goal::CellsReached | Goal::CellsChanged => false,
        };
        is_there && state.straight != 1
    }

    /// Turns the walker for `length` steps of `way`, and returns what that costs.
    fn steer(&self, state: &mut State, way: Way, length: u32) -> Option<u64> {
        let moves = self.puzzle.moves;
        if way[0] != 0 || !self.keeps_heading() {
            return Some(0);
        }
        let mut quarters = 0;
        if let Some(heading) = state.heading.filter(|&heading| heading != way) {
            if state.straight == 1 || moves.cannot_reverse && heading == reversed(way) {
                return None;
            }
            let angle = |way: Way| f64::from(way[1]).atan2(way[2].into()).to_degrees().round();
            let between = (angle(heading) - angle(way)).abs();
            quarters = (between.min(360.0 - between) / 90.0).ceil() as u64;
            state.straight = 0;
        }
        state.heading = Some(way);
        state.straight += if moves.limits_straight { length } else { 0 };
        (state.straight <= 3).then_some(if moves.turn_cost { 2 * quarters } else { 0 })
    }

    /// What the kind of a move toward `to` does, and the move's price.
    fn set_out(&self, state: &mut State, to: Option<Way>, is_leap: bool) -> Option<u64> {
        let moves = self.puzzle.moves;
        let rise = self.value(state, to) - self.value(state, state.at);
        if is_leap {
            state.small_keys = state.small_keys.checked_sub(1)?;
            return Some(2);
        }
        state.fuel = state.fuel.checked_sub(moves.burns_fuel.into())?;
        let slope = if moves.pays_for_slope { rise.unsigned_abs() } else { 0 };
        (rise <= 1 || !moves.climbs_one).then_some(1 + slope)
    }

    /// A move of `length` steps, of which the first is onto `entrance` if that is given.
    fn go(
        &self,
        before: &State,
        way: Way,
        length: u32,
        is_leap: bool,
        entrance: Option<Way>,
    ) -> Option<Step> {
        let mut state = before.clone();
        let to = entrance.or_else(|| self.neighbor(before.at?, way));
        let price = self.set_out(&mut state, to, is_leap)?;
        let turning = self.steer(&mut state, way, length)?;
        let mut step = match entrance {
            Some(cell) => self.arrive(&state, cell, Some(way), price).ok()?,
            None => self.walk(&state, way, price).ok()?,
        };
        if length == 2 {
            if step.forced.is_some() || self.is_deadly(&state.things, state.time, step.state.at?) {
                return None;
            }
            let so_far = step.price + step.extra;
            let passed = step.trail.clone();
            step = self.walk(&step.state, way, 0).ok()?;
            step.trail.extend(passed);
            step.extra += so_far;
        }
        step.extra += turning;
        Some(step)
    }

    fn successors(&self, state: &State) -> Vec<Successor> {
        let moves = self.puzzle.moves;
        let mut ways = Vec::new();
        for way in [UP, DOWN, LEFT, RIGHT] {
            ways.extend((1..=1 + u32::from(moves.runs)).map(|length| (way, length, false)));
        }
        ways.extend([([1, 0, 0], 1, false), ([-1, 0, 0], 1, false)]);
        ways.extend(LEAPS.iter().filter(|_| moves.leaps).map(|&way| (way, 1, true)));

        let mut firsts = Vec::new();
        for (way, length, is_leap) in ways {
            if state.at.is_some() {
                firsts.extend(self.go(state, way, length, is_leap, None));
            } else if length == 1 && way[0] == 0 && !(is_leap && way == RIGHT) {
                let is_edge =
                    |&cell: &Way| cell[0] == 0 && !self.is_on_map(add(cell, reversed(way)));
                let edge = self.all_cells().filter(is_edge);
                firsts.extend(edge.filter_map(|cell| self.go(state, way, 1, is_leap, Some(cell))));
            }
        }
        let stay = |state: &State, price| Step {
            is_exit: state.is_on_exit && !self.stops(),
            ..self.begin(state, state.at, None, price)
        };
        let mut waited = state.clone();
        if moves.waits
            && let Some(price) = self.set_out(&mut waited, state.at, false)
        {
            firsts.push(stay(&waited, price));
        }
        for way in [UP, DOWN, LEFT, RIGHT] {
            let mut turned = state.clone();
            if moves.turns && state.at.is_some() && state.heading != Some(way) {
                firsts.extend(self.steer(&mut turned, way, 0).map(|price| stay(&turned, price)));
            }
        }

        let mut found: Vec<_> =
            firsts.into_iter().filter_map(|it| self.finish(state, it)).collect();
        // A jump comes from nowhere, so it swaps with nothing.
        let in_the_air = State { at: None, ..state.clone() };
        found.extend(self.jumps(state).into_iter().filter_map(|it| self.finish(&in_the_air, it)));
        if !self.stops() && self.is_met(state) {
            found.push((0, State { is_won: true, ..state.clone() }, Vec::new()));
        }
        found
    }

    fn jumps(&self, state: &State) -> Vec<Step> {
        let Some(from) = state.at else { return Vec::new() };
        let glyph = state.cells[self.index(from)];
        let standing = self.begin(state, state.at, None, 2);
        let offers = |part: &Part| part.handler == Jump && self.holds(part, &standing);
        if !self.kind(glyph).parts.iter().any(offers) {
            return Vec::new();
        }
        let pads =
            self.all_cells().filter(|&it| it != from && state.cells[self.index(it)] == glyph);
        pads.map(|pad| Step { state: State { at: Some(pad), ..state.clone() }, ..standing.clone() })
            .collect()
    }

    /// The ride that follows `step`, and then the rest of the turn.
    fn finish(&self, before: &State, mut step: Step) -> Option<Successor> {
        let time = if before.time == 5 { 4 } else { before.time + 1 };
        let is_over = |step: &Step| {
            let state = State { is_on_exit: step.is_exit, time, ..step.state.clone() };
            let is_for_exit = matches!(
                self.puzzle.goal,
                Goal::Exit
                    | Goal::ExitWithFuel
                    | Goal::HighestCost
                    | Goal::MostAtExit { stops: true }
            );
            is_for_exit && self.is_met(&state)
        };
        let mut cost = step.price + step.extra;
        let mut trail = step.trail.clone();
        for length in 0.. {
            let next = match step.forced.filter(|_| !is_over(&step)) {
                Some(Forced::Step(way, price)) => self.walk(&step.state, way, price),
                Some(Forced::Warp(cell)) => self.arrive(&step.state, cell, None, 0),
                None => break,
            };
            let passed = step.state.at;
            step = match next {
                Ok(next) => next,
                Err(Stopped::Refused) => break,
                Err(Stopped::Dead) => return None,
            };
            cost += step.price + step.extra;
            trail.extend(&step.trail);
            if length > 300
                || passed.is_some_and(|it| self.is_deadly(&before.things, before.time, it))
            {
                return None;
            }
        }

        let things = self.advance(&before.things);
        if let Some(to) = step.state.at {
            let swaps = |thing: &Thing| {
                let goes_to = self.moved(*thing).map(|it| it.cell);
                "WG".contains(thing.glyph)
                    && thing.cell == to
                    && before.at.is_some()
                    && goes_to == before.at
            };
            if self.is_deadly(&things, time, to) || before.things.iter().any(swaps) {
                return None;
            }
        }
        let mut state = State { time, things, is_on_exit: step.is_exit, ..step.state };
        state.is_won = self.stops() && self.is_met(&state);
        state.is_on_exit &= !self.stops();
        let is_stranded = state.at.is_none() && !state.is_won && !self.puzzle.starts_outside;
        (!is_stranded).then_some((cost, state, trail))
    }
}
