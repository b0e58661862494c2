//! Guesses what a tile or an object is from the words in its names and properties.

use crate::format::editors::map::{Thing, Value};

/// What a thing may be for. Entries are written in this order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Purpose {
    Gate,
    Door,
    Key,
    Button,
    Start,
    Exit,
    Wall,
    Floor,
}

const VOCABULARY: [(Purpose, &[&str]); 7] = [
    (Purpose::Door, &["door", "gate", "lock"]),
    (Purpose::Key, &["key", "keycard"]),
    (Purpose::Button, &["button", "lever", "switch"]),
    (Purpose::Start, &["start", "player", "spawn", "hero", "entrance"]),
    (Purpose::Exit, &["exit", "goal", "finish", "end"]),
    (
        Purpose::Wall,
        &["wall", "collision", "collide", "collider", "solid", "obstacle", "blocked", "pillar"],
    ),
    (Purpose::Floor, &["floor", "ground", "walkable", "passable"]),
];
/// Words that say which way a door faces or that it is locked, and not which key it takes.
const FILLER: [&str; 10] =
    ["left", "right", "up", "down", "north", "south", "east", "west", "locked", "item"];
/// Words that make a spawn point or a wall someone else's.
const FOES: [&str; 4] = ["enemy", "monster", "mob", "npc"];

/// A condition of an entry.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Clue {
    Is(String),
    Layer(String),
    TargetedBy(String),
    Property(String, String),
}

pub(super) struct Guess {
    pub(super) purpose: Purpose,
    pub(super) clues: Vec<Clue>,
    /// What sets its key apart from others, such as a colour; empty for a plain key.
    pub(super) color: String,
    /// Whether a property says that it is locked, or that it is not.
    pub(super) is_locked: Option<bool>,
}

/// "lockedWith" and "locked_with" are both "locked" and "with".
fn words(text: &str) -> Vec<String> {
    let (mut spaced, mut last) = (String::new(), ' ');
    for c in text.chars() {
        spaced.extend((c.is_uppercase() && last.is_lowercase()).then_some(' '));
        spaced.extend(if c.is_alphanumeric() { c } else { ' ' }.to_lowercase());
        last = c;
    }
    spaced.split_whitespace().map(String::from).collect()
}

fn purpose_of_word(word: &str) -> Option<Purpose> {
    let word = word.trim_end_matches(|c: char| c.is_ascii_digit());
    let word = word.strip_suffix('s').unwrap_or(word);
    VOCABULARY.iter().find(|(_, known)| known.contains(&word)).map(|&(purpose, _)| purpose)
}

/// The last word that means something decides: a "door key" is a key.
fn purpose_of(text: &str) -> Option<Purpose> {
    let words = words(text);
    let purpose = words.iter().rev().find_map(|word| purpose_of_word(word));
    purpose.filter(|_| !words.iter().any(|word| FOES.contains(&&**word)))
}

/// What is left of "door_red_left" or "KeyRed" to pair them by.
fn color_of(text: &str) -> String {
    let rest = words(text).into_iter().filter(|word| !FILLER.contains(&&**word)).map(|word| {
        match purpose_of_word(&word) {
            Some(_) => word.trim_start_matches(char::is_alphabetic).to_owned(),
            None => word,
        }
    });
    rest.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}

fn truth(value: &str) -> Option<bool> {
    match &*value.to_lowercase() {
        "true" | "yes" | "1" => Some(true),
        "false" | "no" | "0" => Some(false),
        _ => None,
    }
}

/// The properties that have one plain value.
pub(super) fn plain_properties(thing: &Thing) -> impl Iterator<Item = (&str, &str)> {
    thing.properties().filter_map(|(name, values)| {
        if let [Value::Text(text)] = values { Some((name, &**text)) } else { None }
    })
}

pub(super) fn guess(thing: &Thing) -> Option<Guess> {
    let property = |name: &str, value: &str| Clue::Property(name.into(), value.into());
    let by_name = thing
        .names()
        .find_map(|name| Some((purpose_of(name)?, Clue::Is(name.into()), color_of(name))));
    let by_property = || {
        let found = plain_properties(thing).filter_map(|(name, value)| {
            let (purpose, color) = match (purpose_of(name), truth(value)) {
                (Some(Purpose::Floor), Some(false)) => (Purpose::Wall, String::new()),
                (Some(_), Some(false)) => return None,
                (Some(purpose), Some(true)) => (purpose, String::new()),
                (Some(purpose), None) => (purpose, color_of(value)),
                (None, _) => (purpose_of(value)?, color_of(value)),
            };
            Some((purpose, property(name, value), color))
        });
        found.min_by_key(|found| found.0)
    };
    let by_layer =
        || {
            thing.layer.names.iter().find_map(|name| {
                Some((purpose_of(name)?, Clue::Layer(name.clone()), String::new()))
            })
        };
    let (purpose, clue, color) = by_name.or_else(by_property).or_else(by_layer)?;
    let mut guess = Guess { purpose, clues: vec![clue], color, is_locked: None };
    for (name, value) in
        plain_properties(thing).filter(|_| matches!(purpose, Purpose::Key | Purpose::Door))
    {
        let lower = name.to_lowercase();
        match truth(value) {
            Some(is_locked) if lower.ends_with("locked") && !lower.contains("unlocked") => {
                guess.is_locked = Some(is_locked)
            }
            _ if guess.clues.contains(&property(name, value)) => continue,
            _ if ["color", "colour", "key", "lock"].iter().any(|word| lower.contains(word)) => {
                (guess.color, guess.is_locked) = (color_of(value), guess.is_locked.or(Some(true)));
            }
            _ => continue,
        }
        guess.clues.push(property(name, value));
    }
    Some(guess)
}
