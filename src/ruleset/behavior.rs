//! The fields that make a cell move, blink or watch.

use toml::Value;

use super::decode::decode;
use super::place::{heading, tiles_of};
use crate::error::Error;
use crate::model::Direction;
use crate::rule::schedule::{Behavior, Gaze, Motion};
use crate::rule::{Directions, Properties, Role, Setup};

/// The most turns that `patrols` or `blinks` may spell out.
const MAX_TURNS: usize = 10_000;

pub(super) const FIELDS: [&str; 10] = [
    "spreads-over",
    "spreads-by",
    "drifts",
    "wraps",
    "patrols",
    "blinks",
    "swaps",
    "watches",
    "rotates",
    "sight",
];

/// Fields that make a `pit` or a `wall` move or blink, and any cell that stays watch.
#[derive(Default, serde::Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "behavior"))]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub(super) struct BehaviorFields {
    /// Makes the cell spread, like fire: each turn it takes the neighbouring cells that have one of
    /// these glyphs.
    spreads_over: Option<String>,
    /// The steps by which it spreads. Default: 4.
    spreads_by: Option<Directions>,
    /// Makes the cell drift: each turn it moves one cell in this direction. At a wall or the edge
    /// it vanishes, unless it wraps.
    #[cfg_attr(test, schemars(with = "Option<Directions>"))]
    drifts: Option<Value>,
    /// Whether a thing that drifts starts again from the other end of its line. Default: false.
    wraps: bool,
    /// Makes the cell patrol a path such as `"RRDWL"`, where `W` waits. Unless the path ends where
    /// it began, the patrol then walks it backwards. With `"up"`, `"down"`, `"left"` or `"right"`
    /// it goes to and fro between the walls.
    patrols: Option<String>,
    /// Makes the cell come and go in a cycle. In `"1100"` it is there for two turns, and then gone
    /// for two.
    blinks: Option<String>,
    /// Whether a walker may swap cells with it, and live. Default: false.
    swaps: bool,
    /// The directions in which it looks, or `"ahead"` on a patrol. A walker who is seen dies.
    #[cfg_attr(test, schemars(with = "Option<Directions>"))]
    watches: Option<Value>,
    /// Whether it looks in one direction of `watches` each turn, in order, and not in all of them
    /// at once. Default: false.
    rotates: bool,
    /// How many cells far it sees. Default: up to the next wall, door, gate or block.
    sight: Option<u32>,
}

impl BehaviorFields {
    /// The behaviour of a handler that has these `properties` and this `role`.
    pub(super) fn build(
        self,
        properties: Properties,
        role: Role,
        setup: &mut Setup,
    ) -> Result<Behavior, Error> {
        let behavior = Behavior {
            is_solid: properties.contains(Properties::WALL),
            swaps: self.swaps,
            motion: self.motion(setup)?,
            blinks: self
                .blinks
                .as_deref()
                .map_or(Ok(vec![true]), blinks)
                .map_err(|it| it.in_field("blinks"))?,
            gaze: self
                .watches
                .as_ref()
                .map(|it| self.gaze(it))
                .transpose()
                .map_err(|it| it.in_field("watches"))?,
        };
        let fault = |message| Err(Error::new(message));
        let is_pit = role == Role::Hazard
            && properties.contains(Properties::SIMPLE)
            && setup.asked_items.is_empty();
        let is_a_crowd = matches!(behavior.motion, Motion::Spreads { .. } | Motion::Drifts { .. });
        let lacks_its_field = self.spreads_by.is_some() && self.spreads_over.is_none()
            || self.wraps && self.drifts.is_none()
            || (self.rotates || self.sight.is_some()) && self.watches.is_none();
        if lacks_its_field {
            fault(
                "`spreads-by` needs `spreads-over`, `wraps` needs `drifts`, and `rotates` and `sight` need `watches`",
            )
        } else if is_a_crowd && (self.blinks.is_some() || self.watches.is_some()) {
            fault("a thing that spreads or drifts cannot blink or watch")
        } else if !behavior.is_fixture() && !behavior.is_solid && !is_pit {
            let help = "any other handler can depend on the time, as in if = \"time % 2\"";
            Err(Error::new("only a `pit` or a `wall` can move or blink").with_help(help))
        } else if !properties.contains(Properties::STAYS) {
            fault("a cell that can be taken cannot watch")
        } else {
            Ok(behavior)
        }
    }

    fn motion(&self, setup: &mut Setup) -> Result<Motion, Error> {
        match (&self.spreads_over, &self.drifts, &self.patrols) {
            (None, None, None) => Ok(Motion::Still),
            (Some(glyphs), None, None) => {
                // The cells do not turn into these tiles, so they are not among those asked for.
                let asked = setup.asked_tiles.len();
                let over =
                    tiles_of(glyphs, setup).map_err(|error| error.in_field("spreads-over"))?;
                setup.asked_tiles.truncate(asked);
                let by = self.spreads_by.as_deref().unwrap_or(&Direction::ORTHOGONAL).to_vec();
                Ok(Motion::Spreads { over, by })
            }
            (None, Some(direction), None) => {
                let direction = heading(direction).map_err(|error| error.in_field("drifts"))?;
                Ok(Motion::Drifts { direction, wraps: self.wraps })
            }
            (None, None, Some(path)) => patrol(path).map_err(|error| error.in_field("patrols")),
            _ => Err(Error::new("`spreads-over`, `drifts` and `patrols` rule each other out")),
        }
    }

    fn gaze(&self, watches: &Value) -> Result<Gaze, Error> {
        let directions = match watches.as_str() {
            Some("ahead") if self.patrols.is_some() && !self.rotates => Vec::new(),
            Some("ahead") => {
                return Err(Error::new("`\"ahead\"` needs `patrols`, and cannot rotate"));
            }
            // A way may come up twice in a rotation, so each entry is read by itself.
            _ if self.rotates && watches.is_array() => {
                watches.as_array().into_iter().flatten().map(heading).collect::<Result<_, _>>()?
            }
            _ => decode::<Directions>(watches.clone())?.to_vec(),
        };
        if directions.is_empty() && !watches.is_str() {
            return Err(Error::new("no direction is given"));
        }
        Ok(Gaze { directions, rotates: self.rotates, sight: self.sight.unwrap_or(u32::MAX) })
    }
}

fn patrol(path: &str) -> Result<Motion, Error> {
    if ["up", "down", "left", "right"].contains(&path) {
        return heading(&path.into()).map(Motion::Paces);
    }
    let expected =
        "a patrol is \"up\", \"down\", \"left\", \"right\", or the letters U, D, L, R and W";
    let step = |letter| match letter {
        'W' => Some(None),
        _ => Direction::from_letter(letter).filter(|_| letter.is_ascii_uppercase()).map(Some),
    };
    turns(path, expected, step).map(Motion::Patrols)
}

fn blinks(cycle: &str) -> Result<Vec<bool>, Error> {
    turns(cycle, "`blinks` is made of 1 and 0", |digit| digit.to_digit(2).map(|bit| bit == 1))
}

/// Reads one character for each turn. Blanks are skipped.
fn turns<T>(text: &str, expected: &str, read: impl Fn(char) -> Option<T>) -> Result<Vec<T>, Error> {
    let mut turns = Vec::new();
    for (offset, character) in text.char_indices().filter(|(_, it)| !it.is_whitespace()) {
        turns.push(read(character).ok_or_else(|| Error::new(expected).in_string(text, offset))?);
    }
    match turns.len() {
        0 => Err(Error::new(expected)),
        1..=MAX_TURNS => Ok(turns),
        _ => Err(Error::new(format!("this has more turns than the limit of {MAX_TURNS}"))),
    }
}
