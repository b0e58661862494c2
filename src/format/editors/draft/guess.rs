//! Guesses what a tile or an object is from the words in its names and properties.

use crate::format::editors::map::{MapThing, PropertyValue};

/// What a thing may be for. Entries are written in this order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Purpose {
    Gate,
    Link,
    Door,
    Key,
    Button,
    Start,
    Exit,
    Wall,
    Floor,
}

const VOCABULARY: [(Purpose, &[&str]); 8] = [
    (Purpose::Link, &["stair", "staircase", "ladder", "warp", "portal", "teleport", "teleporter"]),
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
/// Words that say which way a door faces or whether it is locked, and not which key it takes.
const FILLER: [&str; 11] =
    ["left", "right", "up", "down", "north", "south", "east", "west", "locked", "unlocked", "item"];
/// Words that make a spawn point or a wall someone else's.
const FOES: [&str; 4] = ["enemy", "monster", "mob", "npc"];

/// A condition of an entry.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Clue {
    Is(String),
    Layer(String),
    Tileset(String),
    Tile(u32),
    TargetedBy(String),
    Collision,
    Property(String, String),
}

pub(super) struct Guess {
    pub(super) purpose: Purpose,
    /// The first is the one that gave the purpose.
    pub(super) clues: Vec<Clue>,
    /// What sets its key apart from others, such as a colour. It is empty for a plain key.
    pub(super) color: String,
    /// Whether its name or a property says that it is locked, or that it is not.
    pub(super) is_locked: Option<bool>,
}

impl Guess {
    pub(super) fn new(purpose: Purpose, clue: Clue) -> Self {
        Self { purpose, clues: vec![clue], color: String::new(), is_locked: None }
    }

    /// Whether nothing but the name of its layer speaks for it.
    pub(super) fn is_by_layer(&self) -> bool {
        matches!(self.clues[0], Clue::Layer(_))
    }

    /// Adds what the properties of a door or a key say of its lock.
    fn read_lock(&mut self, thing: &MapThing) {
        for (name, value) in plain_properties(thing) {
            let clue = Clue::Property(name.into(), value.into());
            let name = name.to_lowercase();
            let names_key =
                ["color", "colour", "key", "lock"].iter().any(|word| name.contains(word));
            match truth(value) {
                Some(is_locked) if name.ends_with("locked") && !name.contains("unlocked") => {
                    self.is_locked = Some(is_locked);
                }
                _ if names_key && !self.clues.contains(&clue) => {
                    self.color = color_of(value);
                    self.is_locked.get_or_insert(true);
                }
                _ => continue,
            }
            self.clues.push(clue);
        }
    }
}

/// "lockedWith" and "locked_with" are both "locked" and "with".
pub(super) fn words(text: &str) -> Vec<String> {
    let mut spaced = String::new();
    let mut last = ' ';
    for c in text.chars() {
        if c.is_uppercase() && last.is_lowercase() {
            spaced.push(' ');
        }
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

/// The last word that means something decides, so a "door key" is a key. But "exit stairs" are an
/// exit.
fn purpose_of(text: &str) -> Option<Purpose> {
    let words = words(text);
    if words.iter().any(|word| FOES.contains(&&**word)) {
        return None;
    }
    let purposes = words.iter().rev().filter_map(|word| purpose_of_word(word));
    purposes.min_by_key(|&purpose| purpose == Purpose::Link)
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

/// Whether a name such as "DoorLocked" says that a door is locked, or that it is not.
fn lock_in(text: &str) -> Option<bool> {
    words(text).iter().find_map(|word| match &**word {
        "locked" => Some(true),
        "unlocked" | "open" => Some(false),
        _ => None,
    })
}

fn truth(value: &str) -> Option<bool> {
    match &*value.to_lowercase() {
        "true" | "yes" | "1" => Some(true),
        "false" | "no" | "0" => Some(false),
        _ => None,
    }
}

/// The properties that have one plain value.
pub(super) fn plain_properties(thing: &MapThing) -> impl Iterator<Item = (&str, &str)> {
    thing.properties().filter_map(|(name, values)| match values {
        [PropertyValue::Text(text)] => Some((name, &**text)),
        _ => None,
    })
}

/// The best guess from the thing alone: by its names, else its properties, else its collision
/// shapes, else its layer.
pub(super) fn guess(thing: &MapThing) -> Option<Guess> {
    let by_collision =
        || thing.has_collision_shapes().then(|| Guess::new(Purpose::Wall, Clue::Collision));
    let mut guess = by_name(thing)
        .or_else(|| by_property(thing))
        .or_else(by_collision)
        .or_else(|| by_layer(thing))?;
    if matches!(guess.purpose, Purpose::Key | Purpose::Door) {
        guess.read_lock(thing);
    }
    Some(guess)
}

fn by_name(thing: &MapThing) -> Option<Guess> {
    thing.names().find_map(|name| {
        let guess = Guess::new(purpose_of(name)?, Clue::Is(name.into()));
        Some(Guess { color: color_of(name), is_locked: lock_in(name), ..guess })
    })
}

fn by_property(thing: &MapThing) -> Option<Guess> {
    let guesses = plain_properties(thing).filter_map(|(name, value)| {
        let (purpose, color) = match (purpose_of(name), truth(value)) {
            (Some(Purpose::Floor), Some(false)) => (Purpose::Wall, String::new()),
            (Some(_), Some(false)) => return None,
            (Some(purpose), Some(true)) => (purpose, String::new()),
            (Some(purpose), None) => (purpose, color_of(value)),
            (None, _) => (purpose_of(value)?, color_of(value)),
        };
        let guess = Guess::new(purpose, Clue::Property(name.into(), value.into()));
        Some(Guess { color, is_locked: lock_in(value), ..guess })
    });
    guesses.min_by_key(|guess| guess.purpose)
}

fn by_layer(thing: &MapThing) -> Option<Guess> {
    let mut names = thing.layer.names.iter();
    names.find_map(|name| Some(Guess::new(purpose_of(name)?, Clue::Layer(name.clone()))))
}
