//! Random rule sets, each with a random level.

const CELLS: [(char, &str); 35] = [
    ('#', r#""wall""#),
    ('.', r#""empty""#),
    ('!', r#""exit""#),
    ('$', r#""document""#),
    ('&', r#"{ rule = "document", amount = 3 }"#),
    ('a', r#""key""#),
    ('b', r#""key""#),
    ('c', r#""key""#),
    ('A', r#""door""#),
    ('B', r#""door""#),
    ('C', r#"{ rule = "when", if = { holds = "c" } }"#),
    ('D', r#"{ rule = "door", opened-by = ["a", "b"], needs = "any" }"#),
    ('E', r#"{ rule = "door", opened-by = ["b", "c"] }"#),
    ('F', r#"{ rule = "when", if = { holds = "b" }, else = { die = true } }"#),
    ('G', r#"{ rule = "when", if = { holds = { documents = 2 } } }"#),
    ('k', r#""key""#),
    ('K', r#""door""#),
    ('W', r#"{ rule = "door", opened-by = "k", stays = true }"#),
    ('N', r#"{ rule = "door", opened-by = "k", needs = 2, spends = false }"#),
    ('S', r#"{ rule = "when", if = { lacks = "a" } }"#),
    ('L', r#"{ rule = "when", then = { lose = "a" } }"#),
    ('f', r#"{ rule = "when", then = { turn-into = "~" } }"#),
    ('?', r#""switch""#),
    ('o', r#"{ rule = "gate", open = true }"#),
    ('x', r#""gate""#),
    ('>', r#""one-way""#),
    ('_', r#"{ rule = "wall", sides = "D" }"#),
    ('|', r#"{ rule = "door", opened-by = "a", sides = "R" }"#),
    ('m', r#"{ rule = "empty", cost = 3 }"#),
    ('z', r#"{ rule = "empty", cost = 0 }"#),
    ('~', r#""pit""#),
    ('%', r#""block""#),
    ('t', r#""teleporter""#),
    ('j', r#"{ rule = "teleporter", jump-cost = 2 }"#),
    ('i', r#""ice""#),
];
const RIDES: [(char, &str); 3] = [
    ('I', r#"{ rule = "ice", paid = true }"#),
    ('v', r#""conveyor""#),
    ('^', r#"{ rule = "conveyor", paid = true }"#),
];
/// Glyphs that make sense together.
const PARTS: [&str; 25] = [
    "aA", "aAbB", "bcCE", "abD", "bF", "$&", "$$G", "kK", "kW", "kkN", "aS", "aAL", "f", "?ox",
    ">", "_", "a|", "m", "z", "~", "%", "tt", "jj", "iiI", "v^",
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Start {
    Glyphs(usize),
    Corner,
    Outside,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Goal {
    Exit,
    ExitHolding,
    Corner,
    EveryKey,
    Most,
    MostThenExit,
}

pub(crate) struct Puzzle {
    pub(crate) rows: Vec<Vec<char>>,
    pub(crate) start: Start,
    pub(crate) goal: Goal,
    pub(crate) yes_no: bool,
    pub(crate) ways: Vec<(i32, i32)>,
    pub(crate) diagonal_cost: u64,
    pub(crate) wrap: bool,
    pub(crate) limit: Option<u64>,
    pub(crate) carry_limit: Option<u32>,
    pub(crate) small_keys: u32,
    /// The glyphs that the rule set binds, a few of which no cell has.
    glyphs: String,
}

impl Puzzle {
    pub(crate) fn random(random: &mut fastrand::Rng) -> Self {
        let start = [
            Start::Glyphs(1),
            Start::Glyphs(1),
            Start::Glyphs(1),
            Start::Glyphs(2),
            Start::Corner,
            Start::Outside,
        ][random.usize(..6)];
        let goal = [
            Goal::Exit,
            Goal::Exit,
            Goal::ExitHolding,
            Goal::Corner,
            Goal::EveryKey,
            Goal::Most,
            Goal::MostThenExit,
        ][random.usize(..7)];
        let counts = matches!(goal, Goal::Most | Goal::MostThenExit);
        let mut parts: String =
            (0..random.usize(1..=4)).map(|_| PARTS[random.usize(..PARTS.len())]).collect();
        parts += if counts {
            "$"
        } else if goal == Goal::ExitHolding || goal == Goal::EveryKey {
            "a"
        } else {
            ""
        };
        let pool: Vec<char> =
            format!("{parts}#{}", ".".repeat(random.usize(1..12))).chars().collect();
        let (height, width) = (random.usize(1..=4), random.usize(3..=6));
        let mut cells: Vec<char> =
            (0..height * width).map(|_| pool[random.usize(..pool.len())]).collect();
        cells[0] = '!';
        if let Start::Glyphs(walkers) = start {
            cells[1..=walkers].fill('@');
        }
        random.shuffle(&mut cells);
        let four = vec![(-1, 0), (1, 0), (0, -1), (0, 1)];
        let ways = match random.u8(..10) {
            0 => [four, vec![(-1, -1), (-1, 1), (1, -1), (1, 1)]].concat(),
            1 => vec![(1, 2), (-1, -2), (2, -1), (-2, 1), (0, 1), (0, -1)],
            2 => vec![(1, 0), (0, 1), (-1, -1)],
            _ => four,
        };
        Self {
            rows: cells.chunks(width).map(Vec::from).collect(),
            start,
            goal,
            yes_no: !counts && random.u8(..3) == 0,
            ways,
            diagonal_cost: random.u64(..3),
            wrap: start != Start::Outside && random.u8(..8) == 0,
            limit: (random.u8(..8) == 0).then(|| random.u64(..10)),
            carry_limit: (random.u8(..10) == 0).then(|| random.u32(1..=2)),
            small_keys: random.u32(..4).saturating_sub(1),
            glyphs: format!("{parts}#.!~a${}", PARTS[random.usize(..PARTS.len())]),
        }
    }

    /// The same rules, perhaps with far leaps, on a map of many patches where some glyphs are rare.
    pub(crate) fn enlarged(self, random: &mut fastrand::Rng) -> Self {
        let mut pool: Vec<char> =
            self.rows.concat().into_iter().filter(|glyph| !"@!".contains(*glyph)).collect();
        pool.extend("....#".chars().cycle().take([5, 20, 300][random.usize(..3)]));
        let (height, width) = (random.usize(1..50), random.usize(2..70));
        let mut cells: Vec<char> =
            (0..height * width).map(|_| pool[random.usize(..pool.len())]).collect();
        cells[..2].copy_from_slice(&[
            '!',
            if matches!(self.start, Start::Glyphs(_)) { '@' } else { '.' },
        ]);
        random.shuffle(&mut cells);
        let mut ways = self.ways;
        if random.u8(..4) == 0 {
            ways.extend([
                (random.i32(3..40), random.i32(-40..40)),
                (-16, 16),
                (random.i32(-15..-2), -32),
            ]);
        }
        let (diagonal_cost, limit) =
            ([0, 1, 1, 1, 2][random.usize(..5)], self.limit.map(|limit| 8 * limit));
        Self {
            rows: cells.chunks(width).map(Vec::from).collect(),
            ways,
            diagonal_cost,
            limit,
            ..self
        }
    }

    pub(crate) fn rules(&self) -> String {
        let start = match self.start {
            Start::Glyphs(_) => r#"{ glyph = "@", several = true }"#,
            Start::Corner => r#""top-left""#,
            Start::Outside => r#""outside""#,
        };
        let goal = match self.goal {
            Goal::Exit => r#"reach = "exit""#,
            Goal::ExitHolding => r#"reach = "exit", holding = "a""#,
            Goal::Corner => r#"reach = "bottom-right""#,
            Goal::EveryKey => "every-key = true",
            Goal::Most => r#"most = "documents""#,
            Goal::MostThenExit => r#"most = "documents", reach = "exit""#,
        };
        let optional = |name: &str, value: Option<u64>| {
            value.map_or(String::new(), |value| format!("{name} = {value}\n"))
        };
        let ways: Vec<[i32; 2]> = self.ways.iter().map(|&way| way.into()).collect();
        let bound = CELLS.iter().chain(&RIDES).filter(|(glyph, _)| self.glyphs.contains(*glyph));
        let cells: String =
            bound.map(|(glyph, handler)| format!("'{glyph}' = {handler}\n")).collect();
        let Self { yes_no, wrap, diagonal_cost, small_keys, .. } = self;
        let (carry_limit, limit) = (
            optional("carry-limit", self.carry_limit.map(u64::from)),
            optional("limit", self.limit),
        );
        format!(
            "format = 1\nstart = {start}\ngoal = {{ {goal}, yes-no = {yes_no} }}\n{carry_limit}\
             [movement]\ndirections = {ways:?}\nwrap = {wrap}\ndiagonal-cost = {diagonal_cost}\n{limit}\
             [inventory]\nk = {{ kind = \"spent\", start = {small_keys} }}\n[cells]\n{cells}"
        )
    }

    pub(crate) fn level(&self) -> String {
        self.rows.iter().map(|row| row.iter().collect::<String>() + "\n").collect()
    }
}
