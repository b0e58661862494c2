//! Random rule sets that mix every part of the rule language, each with a random level.

use fastrand::Rng;
use keygrid::{Error, Level, Position, RuleSet};

/// An offset in floors, rows and columns. A cell is its offset from the first cell.
pub(crate) type Way = [i32; 3];

pub(crate) const UP: Way = [0, -1, 0];
pub(crate) const DOWN: Way = [0, 1, 0];
pub(crate) const LEFT: Way = [0, 0, -1];
pub(crate) const RIGHT: Way = [0, 0, 1];
pub(crate) const LEAPS: [Way; 3] = [[0, -2, 0], [0, 1, 2], RIGHT];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Handler {
    Wall,
    Floor,
    Exit,
    Pit,
    Coin,
    Key,
    Door,
    SmallKey,
    Lock,
    Switch,
    Gate,
    Ledge,
    Ice,
    Conveyor,
    Pad,
    Jump,
    Block,
    Toll,
    Fee,
    Latch,
    Refuel,
    PlateGate,
    Marker(&'static str),
}

use Handler::*;

/// The handlers that are stacked in pairs, with their fields.
pub(crate) const HANDLERS: [(Handler, &str); 22] = [
    (Wall, "rule = 'wall'"),
    (Floor, "rule = 'empty'"),
    (Exit, "rule = 'exit'"),
    (Pit, "rule = 'pit'"),
    (Coin, "rule = 'document', item = 'coins'"),
    (Key, "rule = 'key', item = 'a'"),
    (Door, "rule = 'door', opened-by = 'a'"),
    (SmallKey, "rule = 'key', item = 'k'"),
    (Lock, "rule = 'door', opened-by = 'k'"),
    (Switch, "rule = 'switch'"),
    (Gate, "rule = 'gate'"),
    (Ledge, "rule = 'one-way', direction = 'right'"),
    (Ice, "rule = 'ice'"),
    (Conveyor, "rule = 'conveyor', direction = 'down', paid = true"),
    (Pad, "rule = 'teleporter'"),
    (Jump, "rule = 'teleporter', jump-cost = 2"),
    (Block, "rule = 'block'"),
    (Toll, "rule = 'when', then.extra-cost = '2 + value'"),
    (Fee, "rule = 'when', leaving = true, then.extra-cost = 1"),
    (Latch, "rule = 'when', leaving = true, if.holds = 'a'"),
    (Refuel, "rule = 'when', then.set.fuel = 'max(fuel, 3)'"),
    (PlateGate, "rule = 'gate', plates = 'o'"),
];

/// The conditions under which a handler may be told to act.
pub(crate) const GUARDS: [&str; 8] = [
    "time % 2 == 0",
    "time < 3",
    "fuel > 1",
    "fuel < 2",
    "not a",
    "direction == right",
    "there > here",
    "heading != down",
];

/// The things that move by themselves. The swapping wind is `w`.
const THINGS: [(char, &str); 8] = [
    ('F', "rule = 'pit', spreads-over = '.'"),
    ('W', "rule = 'pit', drifts = 'right', wraps = true"),
    ('w', "rule = 'pit', drifts = 'left', wraps = true, swaps = true"),
    ('R', "rule = 'wall', drifts = 'down'"),
    ('G', "rule = 'pit', patrols = 'right', watches = 'ahead', sight = 1"),
    ('B', "rule = 'wall', blinks = '10'"),
    ('S', "rule = 'pit', blinks = '01'"),
    ('C', "rule = 'wall', watches = ['up', 'right'], rotates = true"),
];

#[derive(Clone, Copy, Debug)]
pub(crate) struct Part {
    pub(crate) handler: Handler,
    pub(crate) cost: Option<u64>,
    /// Whether it stands on the cell's left and bottom sides only.
    pub(crate) is_sided: bool,
    pub(crate) guard: Option<&'static str>,
}

#[derive(Clone, Debug)]
pub(crate) struct Kind {
    pub(crate) glyph: char,
    pub(crate) parts: Vec<Part>,
    pub(crate) value: i64,
    pub(crate) under: Option<char>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Goal {
    Exit,
    ExitWithFuel,
    CornerFacingUp,
    Outside,
    BlocksOnTargets,
    WalkerOnTarget,
    MostAtExit { stops: bool },
    HighestCost,
    Keys,
    CellsReached,
    CellsChanged,
}

const GOALS: [(Goal, &str); 15] = [
    (Goal::Exit, "reach = 'exit'"),
    (Goal::Exit, "reach = 'exit'"),
    (Goal::Exit, "reach = 'exit'"),
    (Goal::Exit, "reach = 'exit'"),
    (Goal::ExitWithFuel, "reach = 'exit', if = 'fuel >= 2 and time % 2 == 0'"),
    (Goal::CornerFacingUp, "reach = 'bottom-right', heading = 'up'"),
    (Goal::Outside, "reach = 'outside'"),
    (Goal::BlocksOnTargets, "blocks-on = 'T'"),
    (Goal::WalkerOnTarget, "walkers-on = 'T'"),
    (Goal::MostAtExit { stops: true }, "reach = 'exit', most = 'coins'"),
    (Goal::MostAtExit { stops: false }, "reach = 'exit', most = 'coins', stops = false"),
    (Goal::HighestCost, "reach = 'exit', answer = 'max'"),
    (Goal::Keys, "answer = 'keys'"),
    (Goal::CellsReached, "answer = 'cells-reached'"),
    (Goal::CellsChanged, "answer = 'cells-changed'"),
];

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Moves {
    pub(crate) joins_floors: bool,
    pub(crate) climbs_one: bool,
    pub(crate) pays_for_slope: bool,
    pub(crate) burns_fuel: bool,
    pub(crate) runs: bool,
    pub(crate) waits: bool,
    pub(crate) leaps: bool,
    pub(crate) turn_cost: bool,
    pub(crate) turns: bool,
    pub(crate) limits_straight: bool,
    pub(crate) cannot_reverse: bool,
}

#[derive(Debug)]
pub(crate) struct Puzzle {
    /// By floor, row and column.
    pub(crate) cells: Vec<Vec<Vec<char>>>,
    pub(crate) kinds: Vec<Kind>,
    things: String,
    pub(crate) moves: Moves,
    pub(crate) goal: Goal,
    pub(crate) starts_outside: bool,
    pub(crate) starts_facing_right: bool,
    pub(crate) limit: Option<u64>,
    /// Whether the walker enters its first cell.
    pub(crate) enters: bool,
}

fn pick<T: Copy>(random: &mut Rng, choices: &[T]) -> T {
    choices[random.usize(..choices.len())]
}

fn one_in(random: &mut Rng, odds: u32) -> bool {
    random.u32(..odds) == 0
}

fn plain(glyph: char, handler: Handler) -> Kind {
    let part = Part { handler, cost: None, is_sided: false, guard: None };
    Kind { glyph, parts: vec![part], value: 0, under: None }
}

fn random_part(random: &mut Rng, handler: Handler) -> Part {
    Part {
        handler,
        cost: one_in(random, 4).then(|| random.u64(..4)),
        is_sided: one_in(random, 6),
        guard: one_in(random, 7).then(|| pick(random, &GUARDS)),
    }
}

impl Puzzle {
    /// The seeds go through every ordered pair of handlers in turn, stacked under the glyph `X`.
    pub(crate) fn new(seed: u64) -> Self {
        let random = &mut Rng::with_seed(seed);
        let count = HANDLERS.len();
        let pair = [seed as usize % count, seed as usize / count % count].map(|it| HANDLERS[it].0);
        let mut goal = pick(random, &GOALS).0;
        if goal == Goal::BlocksOnTargets && pair.contains(&Block) {
            goal = Goal::Exit;
        }

        let mut kinds =
            vec![plain('.', Floor), plain('#', Wall), plain('!', Exit), plain('@', Floor)];
        kinds.extend([plain('$', Coin), plain('a', Key), plain('%', Block), plain('h', Floor)]);
        kinds.extend([plain('T', Marker("target")), plain('o', Marker("plate"))]);
        kinds.extend([plain('=', Marker("stairs")), plain('m', Floor)]);
        kinds[7].value = 2;
        kinds[11].parts[0].cost = Some(3);
        kinds.push(Kind { under: Some('T'), ..plain('*', Block) });
        let is_taken = |handler: &Handler| matches!(handler, Coin | Key | SmallKey | Lock);
        let has_under = pair.iter().any(is_taken) && !pair.contains(&Block) && one_in(random, 3);
        kinds.push(Kind {
            glyph: 'X',
            parts: pair.map(|handler| random_part(random, handler)).into(),
            value: random.i64(0..2),
            under: has_under.then(|| pick(random, &['m', 'h', 'o'])),
        });
        for glyph in ['Y', 'Z'] {
            let handler = pick(random, &HANDLERS).0;
            let handler = if handler == Block { Door } else { handler };
            kinds.push(Kind { parts: vec![random_part(random, handler)], ..plain(glyph, handler) });
        }
        let starts_outside = one_in(random, 8);
        let enters = !starts_outside && goal != Goal::CellsChanged && one_in(random, 8);
        if enters {
            let handler = pick(random, &[Floor, Coin, Key, Door, Toll, Refuel, Exit]);
            kinds[3].parts = vec![Part { cost: Some(2), ..plain('@', handler).parts[0] }];
        }

        let things: String = match one_in(random, 3) {
            true => (0..random.usize(1..3)).map(|_| pick(random, &THINGS).0).collect(),
            false => String::new(),
        };
        let floors = if one_in(random, 5) { 2 } else { 1 };
        let mut pool = format!("XXYZ#h{}", ".".repeat(random.usize(3..12)));
        pool += pick(random, &["", "", "a", "$", "o%", "a$"]);
        pool += if floors > 1 { "======" } else { "" };
        let pool: Vec<char> = pool.chars().collect();
        let height = random.usize(2..=5 - floors);
        let width = random.usize(3..=6 - floors);
        let mut cells: Vec<char> =
            (0..floors * height * width).map(|_| pick(random, &pool)).collect();
        let placed = match goal {
            Goal::BlocksOnTargets => pick(random, &["%T", "%TT", "*%T"]),
            Goal::WalkerOnTarget => "T",
            Goal::MostAtExit { .. } => "!$$",
            _ => "!",
        };
        let start = if starts_outside { "" } else { "@" };
        for (cell, glyph) in cells.iter_mut().zip(format!("{start}{placed}{things}").chars()) {
            *cell = glyph;
        }
        random.shuffle(&mut cells);
        let rows: Vec<Vec<char>> = cells.chunks(width).map(Vec::from).collect();

        // Half of the rule sets move as simply as can be, so that the fast strategies get their turn.
        let odds = if random.bool() { 6 } else { u32::MAX };
        let moves = Moves {
            joins_floors: random.bool(),
            climbs_one: one_in(random, odds),
            pays_for_slope: one_in(random, odds),
            burns_fuel: one_in(random, odds) && random.bool(),
            runs: one_in(random, odds),
            waits: one_in(random, if things.is_empty() { odds } else { 2 }),
            leaps: one_in(random, odds),
            turn_cost: one_in(random, odds),
            turns: one_in(random, odds),
            limits_straight: one_in(random, odds),
            cannot_reverse: one_in(random, odds),
        };
        Self {
            cells: rows.chunks(height).map(Vec::from).collect(),
            kinds,
            things,
            moves,
            goal,
            starts_outside,
            starts_facing_right: one_in(random, odds),
            limit: one_in(random, 8).then(|| random.u64(1..10)),
            enters,
        }
    }

    pub(crate) fn rules(&self) -> String {
        let Moves { joins_floors, .. } = self.moves;
        let lines = |choices: &[(bool, &str)]| -> String {
            choices.iter().filter(|it| it.0).map(|it| format!("{}\n", it.1)).collect()
        };
        let start = lines(&[
            (self.starts_outside, "start.at = 'outside'"),
            (!self.starts_outside, "start.glyph = '@'"),
            (self.starts_facing_right, "start.heading = 'right'"),
            (self.enters, "start.enters = true"),
        ]);
        let limit = format!("limit = {}", self.limit.unwrap_or(0));
        let leap =
            "[[move]]\nname = 'leap'\ndirections = ['UU', 'DRR', 'R']\ncost = 2\nspend = 'k'";
        let movement = lines(&[
            (joins_floors, "directions = 6"),
            (self.limit.is_some(), &limit),
            (self.moves.climbs_one, "if = 'there <= here + 1'"),
            (self.moves.pays_for_slope, "cost = '1 + abs(there - here)'"),
            (self.moves.burns_fuel, "spend = 'fuel'"),
            (self.moves.runs, "run = 2"),
            (self.moves.waits, "wait = true"),
            (self.moves.turn_cost, "turn-cost = 2"),
            (self.moves.turns, "turn-in-place = true"),
            (self.moves.limits_straight, "straight = [2, 3]"),
            (self.moves.cannot_reverse, "reverses = false"),
            (self.moves.leaps, leap),
        ]);
        let goal = GOALS.iter().find(|it| it.0 == self.goal).unwrap().1;
        let mut cells = String::new();
        for kind in self.kinds.iter().filter(|kind| kind.glyph != '@' || self.enters) {
            cells += &format!("'{}' = [{}]\n", kind.glyph, kind.fields().join(", "));
        }
        for (glyph, fields) in THINGS.iter().filter(|it| self.things.contains(it.0)) {
            cells += &format!("'{glyph}' = {{ {fields} }}\n");
        }
        format!(
            "format = 1\n{start}goal = {{ {goal} }}\n\
             [movement]\n{movement}[inventory]\nfuel = {{ kind = 'counted', start = 2 }}\n\
             coins.max = 3\nk = {{ kind = 'spent', start = 1, max = 2 }}\n[cells]\n{cells}"
        )
    }

    pub(crate) fn level(&self, rules: &RuleSet) -> Result<Level, Error> {
        let rows = self.cells.concat();
        let mut builder = rules.level_builder(rows.len() as u32, rows[0].len() as u32)?;
        for (row, glyphs) in (0..).zip(rows) {
            for (column, glyph) in (0..).zip(glyphs) {
                builder.set(Position::new(row, column), rules.tile(&glyph.to_string()).unwrap());
            }
        }
        builder.floors(self.cells.len() as u32);
        builder.build()
    }

    pub(crate) fn picture(&self) -> String {
        let floor = |rows: &Vec<Vec<char>>| -> String {
            rows.iter().map(|row| row.iter().collect::<String>() + "\n").collect()
        };
        self.cells.iter().map(floor).collect::<Vec<_>>().join("\n")
    }
}

impl Kind {
    /// The table of each of its handlers.
    fn fields(&self) -> Vec<String> {
        let mut tables = Vec::new();
        for part in &self.parts {
            let mut fields = match part.handler {
                Marker(name) => format!("rule = '{name}'"),
                handler => HANDLERS.iter().find(|it| it.0 == handler).unwrap().1.into(),
            };
            fields.extend(part.cost.map(|cost| format!(", cost = {cost}")));
            fields.extend(part.is_sided.then_some(", sides = 'LD'"));
            fields.extend(part.condition().map(|guard| format!(", if = '{guard}'")));
            if tables.is_empty() {
                fields += &format!(", value = {}", self.value);
                fields.extend(self.under.map(|glyph| format!(", under = '{glyph}'")));
            }
            tables.push(format!("{{ {fields} }}"));
        }
        tables
    }
}

impl Part {
    /// Its guard, unless its handler is `when`, whose `if` means something else.
    pub(crate) fn condition(&self) -> Option<&'static str> {
        self.guard.filter(|_| !matches!(self.handler, Toll | Fee | Latch | Refuel))
    }
}
