//! The `minigrid` rule set, against a plain simulation of Minigrid's own `step`.

use std::collections::{HashSet, VecDeque};

// The plugin's source, compiled here as an outside crate's would be: `crate::` holds only what
// keygrid exports, so it cannot use anything else.
use keygrid::*;
use serde_json::{Value, json};

#[path = "../src/minigrid/mod.rs"]
mod plugin;

const COLORS: [&str; 2] = ["red", "green"];
const EMPTY: u8 = 1;
const FLOOR: u8 = 3;
const DOOR: u8 = 4;
const KEY: u8 = 5;
const BALL: u8 = 6;
const BOX: u8 = 7;
const GOAL: u8 = 8;
const LAVA: u8 = 9;

fn rules() -> RuleSet {
    plugin::register(Registry::builtin()).load("minigrid").unwrap()
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Thing {
    kind: u8,
    color: u8,
    state: u8,
    /// The colour of the key in a box.
    holds: Option<u8>,
    /// Whether picking it up wins.
    is_target: bool,
}

impl Thing {
    fn new(kind: u8, color: u8) -> Self {
        Self { kind, color, ..Self::default() }
    }

    fn names(self) -> Value {
        let shape = ["key", "ball", "box"][usize::from(self.kind - KEY)];
        json!([shape, COLORS[usize::from(self.color)]])
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct World {
    columns: [[Thing; 2]; 4],
    at: (usize, usize),
    heading: usize,
    hand: Option<Thing>,
}

impl World {
    fn random(random: &mut fastrand::Rng) -> Self {
        let mut thing = || {
            let kinds =
                [EMPTY, EMPTY, EMPTY, EMPTY, 2, FLOOR, DOOR, DOOR, DOOR, KEY, BALL, BOX, LAVA];
            let mut thing = Thing::new(kinds[random.usize(..kinds.len())], random.u8(..2));
            match thing.kind {
                EMPTY => thing.color = 0,
                DOOR => thing.state = random.u8(..4).min(2),
                BOX => thing.holds = random.bool().then(|| random.u8(..2)),
                _ => {}
            }
            thing
        };
        let mut columns = [(); 4].map(|()| [thing(), thing()]);
        let hand = Some(thing()).filter(|thing| (KEY..=BOX).contains(&thing.kind));
        columns[0][0] = Thing::new(EMPTY, 0);
        let kind = [GOAL, GOAL, KEY, BALL, BOX][random.usize(..5)];
        columns[3][1] = Thing { is_target: kind != GOAL, ..Thing::new(kind, 0) };
        Self { columns, at: (0, 0), heading: random.usize(..4), hand }
    }

    fn json(&self) -> String {
        let grid =
            self.columns.map(|column| column.map(|thing| [thing.kind, thing.color, thing.state]));
        let placed =
            (0..8).map(|index| ([index / 2, index % 2], self.columns[index / 2][index % 2]));
        let contents = |(pos, thing): (_, Thing)| {
            Some(json!({"pos": pos, "contains": Thing::new(KEY, thing.holds?).names()}))
        };
        let boxes: Vec<Value> =
            placed.chain(self.hand.map(|thing| ([0, 0], thing))).filter_map(contents).collect();
        let target = Some(self.columns[3][1]).filter(|thing| thing.is_target);
        json!({
            "grid": grid, "agent_pos": [0, 0], "agent_dir": self.heading, "box_contents": boxes,
            "carrying": self.hand.map(Thing::names), "target": target.map(Thing::names), "target_pos": target.map(|_| [3, 1]),
        })
        .to_string()
    }

    /// Whether the episode is won, if it ends.
    fn step(&mut self, action: usize) -> Option<bool> {
        if action < 2 {
            self.heading = (self.heading + [3, 1][action]) % 4;
            return None;
        }
        let (right, down) = [(1, 0), (0, 1), (-1, 0), (0, -1)][self.heading];
        let (x, y) = (self.at.0.checked_add_signed(right)?, self.at.1.checked_add_signed(down)?);
        let ahead = self.columns.get_mut(x)?.get_mut(y)?;
        let has_key = self.hand.is_some_and(|held| (held.kind, held.color) == (KEY, ahead.color));
        match (action, ahead.kind, ahead.state) {
            (2, GOAL | LAVA, _) => return Some(ahead.kind == GOAL),
            (2, EMPTY | FLOOR | DOOR, 0) => self.at = (x, y),
            (3, KEY..=BOX, _) if self.hand.is_none() => {
                self.hand = Some(std::mem::replace(ahead, Thing::new(EMPTY, 0)))
            }
            (4, EMPTY, _) => *ahead = self.hand.take()?,
            (5, DOOR, 0 | 1) => ahead.state ^= 1,
            (5, DOOR, 2) if has_key => ahead.state = 0,
            (5, BOX, _) => {
                *ahead = ahead.holds.map_or(Thing::new(EMPTY, 0), |color| Thing::new(KEY, color))
            }
            _ => {}
        }
        self.hand.is_some_and(|held| held.is_target).then_some(true)
    }

    fn fewest_actions(&self) -> Option<u64> {
        let (mut seen, mut queue) =
            (HashSet::from([self.clone()]), VecDeque::from([(self.clone(), 1)]));
        while let Some((world, count)) = queue.pop_front() {
            for action in 0..6 {
                let mut next = world.clone();
                match next.step(action) {
                    Some(true) => return Some(count),
                    None if seen.insert(next.clone()) => queue.push_back((next, count + 1)),
                    _ => {}
                }
            }
        }
        None
    }
}

#[test]
fn plans_are_as_short_as_a_plain_search_finds_and_win_on_their_last_action() {
    let (rules, mut random, mut solved) = (rules(), fastrand::Rng::with_seed(8), 0);
    let names = ["left", "right", "forward", "pickup", "drop", "toggle"];
    for _ in 0..400 {
        let mut world = World::random(&mut random);
        let text = world.json();
        let solution = Solver::new().with_route(true).solve(&rules.level(&text).unwrap());
        assert_eq!(solution.number(), world.fewest_actions(), "{text}");
        let Some(route) = solution.route else { continue };
        let number =
            |next: &Move| names.iter().position(|&name| next.action == Action::Own(name)).unwrap();
        let mut ends: Vec<_> = route.moves().iter().map(|next| world.step(number(next))).collect();
        assert_eq!(ends.pop(), Some(Some(true)), "{text}");
        assert!(ends.iter().all(Option::is_none), "{text}");
        solved += 1;
    }
    assert!((100..350).contains(&solved), "{solved}");
}

/// A yellow key, the agent facing it, a locked yellow door and `last`, in a row.
fn corridor(last: [u8; 3], fields: &str) -> String {
    format!(
        r#"{{"grid": [[[5,4,0]], [[1,0,0]], [[4,4,2]], [{last:?}]], "agent_pos": [1, 0], "agent_dir": 2{fields}}}"#
    )
}

fn answer(text: &str) -> Option<u64> {
    solve(&rules().level(text).unwrap()).number()
}

#[test]
fn an_unlock_mission_ends_as_the_door_opens() {
    assert_eq!(answer(&corridor([1, 0, 0], r#", "env": "MiniGrid-Unlock-v0""#)), Some(4));
    assert_eq!(answer(&corridor([1, 0, 0], r#", "mission": "open the door""#)), Some(4));
}

#[test]
fn the_last_of_max_steps_can_still_win() {
    assert_eq!(answer(&corridor([8, 1, 0], r#", "max_steps": 6"#)), Some(6));
    assert_eq!(answer(&corridor([8, 1, 0], r#", "max_steps": 5"#)), None);
}

#[test]
fn a_target_can_lie_in_a_box() {
    let fields = r#", "target": ["ball", "red"], "box_contents": [{"pos": [3, 0], "contains": ["ball", "red"]}]"#;
    assert_eq!(answer(&corridor([7, 5, 0], fields)), Some(12));
}

#[test]
fn a_target_can_lie_in_the_box_in_hand() {
    let fields = r#", "target": ["ball", "red"], "carrying": ["box", "grey"],
        "box_contents": [{"pos": [1, 0], "contains": ["ball", "red"]}]"#;
    let hall = |far: [u8; 3], more: &str| {
        format!(
            r#"{{"grid": [[[1,0,0]], [[1,0,0]], [{far:?}]], "agent_pos": [1, 0], "agent_dir": 2{fields}{more}}}"#
        )
    };
    assert_eq!(answer(&hall([1, 0, 0], "")), Some(3));
    let error = rules().level(&hall([6, 0, 0], "")).unwrap_err();
    assert_eq!(error.message(), "there is more than one red ball");
    assert_eq!(answer(&hall([6, 0, 0], r#", "target_pos": [1, 0]"#)), Some(3));
    assert_eq!(answer(&hall([6, 0, 0], r#", "target_pos": [2, 0]"#)), Some(4));
}

#[test]
fn a_refusal_speaks_in_the_terms_of_minigrid() {
    let level = rules().level(&corridor([8, 1, 0], "")).unwrap();
    let mut walk = Walk::new(&level);
    let mut act =
        |name| walk.step(Move::new(0, Action::Own(name))).map_err(|refusal| refusal.reason);
    assert_eq!(act("forward").unwrap_err(), "the yellow key at x 0, y 0 is in the way");
    act("left").and(act("left")).unwrap();
    assert_eq!(act("toggle").unwrap_err(), "the door needs the yellow key");
}

#[test]
fn several_environments_can_follow_each_other_or_be_a_list() {
    let (one, two) =
        (corridor([8, 1, 0], ""), corridor([6, 2, 0], r#", "target": ["ball", "blue"]"#));
    for text in [format!("\u{feff}{one}\r\n{two}\r\n"), format!(" [{one}, {two}]")] {
        let answers: Vec<_> =
            rules().read(Input::text(text)).map(|level| solve(&level.unwrap()).number()).collect();
        assert_eq!(answers, [Some(6), Some(11)]);
    }
    let error = rules().level(&format!("{one}{}", corridor([1, 0, 0], ""))).unwrap_err();
    assert!(error.to_string().contains("<text>, case 2"), "{error}");
}

#[test]
fn a_misspelt_field_and_a_box_that_may_hide_the_key_get_warnings() {
    let text = corridor([8, 1, 0], r#", "box_content": []"#).replace("[5,4,0]", "[7,4,0]");
    let level = rules().level(&text).unwrap();
    assert!(
        matches!(level.warnings(), [one, two] if one.contains("`box_content`") && two.contains("no key"))
    );
    assert!(rules().level(&corridor([8, 1, 0], r#", "seed": 4"#)).unwrap().warnings().is_empty());
}

#[test]
fn a_faulty_file_gets_its_cause() {
    let good = corridor([8, 1, 0], "");
    let with = |fields: &str| corridor([8, 1, 0], &format!(", {fields}"));
    for (text, cause) in [
        (" ".into(), "holds no environment"),
        ("a@A!".into(), "this is not JSON"),
        (good[..30].into(), "ends too early"),
        (format!(r#"{{"note": {}"#, "[".repeat(100_000)), "ends too early"),
        (good.repeat(10_001), "limit of 10000 environments"),
        (good.replace(r#", "agent_dir": 2"#, ""), "missing field `agent_dir`"),
        (good.replace(": 2}", ": 4}"), "no direction 4"),
        (good.replace("[1, 0], ", "[0, 1], "), "x 0, y 1 is off the grid"),
        (good.replace("[1, 0], ", "[2, 0], "), "stands in the locked yellow door at x 2, y 0"),
        (good.replace("[[1,0,0]]", "[]"), "column 1 is 0 high, but column 0 is 1"),
        (good.replace("[1,0,0]", "[1,0]"), "[type, colour, state]"),
        (r#"{"grid": [], "agent_pos": [0, 0], "agent_dir": 0}"#.into(), "cannot have 0 x 0 cells"),
        (corridor([10, 0, 0], ""), "belongs to an observation"),
        (corridor([11, 0, 0], ""), "unknown type 11"),
        (corridor([8, 6, 0], ""), "unknown colour 6"),
        (corridor([4, 0, 3], ""), "type 4 has no state 3"),
        (corridor([1, 0, 0], ""), "nothing wins"),
        (corridor([4, 0, 1], r#", "mission": "open the door""#), "exactly one door"),
        (corridor([5, 4, 0], r#", "target": ["key", "yellow"]"#), "more than one yellow key"),
        (with(r#""target": ["ball", "red"]"#), "no red ball on the grid"),
        (
            with(r#""target": ["ball", "red"], "carrying": ["ball", "red"]"#),
            "already carries the red ball",
        ),
        (with(r#""target_pos": [0, 0]"#), "needs a `target`"),
        (
            with(r#""box_contents": [{"pos": [0, 0], "contains": ["key", "red"]}]"#),
            "yellow key at x 0, y 0 is no box",
        ),
        (with(r#""env": "MiniGrid-Dynamic-Obstacles-5x5-v0""#), "has rules of its own"),
    ] {
        let error = rules().level(&text).unwrap_err();
        assert!(error.message().contains(cause), "{cause}: {error}");
    }
    let too_large = rules().read(Input::text(good).with_max_cells(3)).next().unwrap().unwrap_err();
    assert_eq!(too_large.message(), "the grid of 4 x 1 is over the limit of 3 cells");
}

#[test]
fn the_caret_counts_characters() {
    let error = rules().level("{\n\"mission\": \"éé\", ?}").unwrap_err();
    assert_eq!((error.line(), error.column()), (Some(2), Some(18)));
}
