//! Drafts a rule file from what a map holds.

mod context;
mod guess;

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use context::{MapContext, tile_clues};
use guess::{Clue, Guess, Purpose, plain_properties, words};

use super::map::{EditorMap, MapElement, MapThing};
use crate::words::{counted, printable};

const INTRODUCTION: &str = "\
# Each tile and object follows the first entry that it matches. Check every GUESS.
# A cell that holds nothing is floor; `empty = \"wall\"` here would make it solid.
";
const SPENT_KEYS: &str = "
# GUESS: there are several of each of these keys, so a door uses one up.
[inventory]
";
const UNKNOWN: &str = "
# No guess for the rest. Uncomment an entry to end its warning. Add `cell = \"wall\"` if it blocks
# the way, as furniture may, or another `cell` to give it a part.
";
/// The most properties that a comment lists.
const MAX_PROPERTIES: usize = 16;
/// How many tiles a line of a comment lists.
const TILES_A_LINE: usize = 8;

/// An entry. The fields are in the order by which entries must be sorted: one that asks for more
/// comes first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct DraftEntry {
    /// Entries that name only a layer come last, after those that name a layer and a tile.
    layer_rank: Option<Reverse<usize>>,
    purpose: Purpose,
    clue_count: Reverse<usize>,
    text: String,
}

pub(super) fn rule_file(name: &str, reader: &str, map: &EditorMap) -> String {
    let context = MapContext::new(map);
    let mut entries = BTreeMap::<DraftEntry, Sightings>::new();
    let mut unknown = BTreeMap::<String, Sightings>::new();
    for element in map.elements() {
        match context.guess(element).and_then(|guess| entry(guess, element.thing, &context)) {
            Some(entry) => entries.entry(entry).or_default().add(element),
            None => unknown.entry(loose_conditions(element.thing)).or_default().add(element),
        }
    }

    let mut text = format!("format = 1\nname = {}\ngoal = \"exit\"\n", quoted(name));
    let spent: String =
        context.spent_keys().map(|color| key_name(color) + " = \"spent\"\n").collect();
    if !spent.is_empty() {
        text = text + SPENT_KEYS + &spent;
    }
    text += &format!("\n[reader]\nrule = \"{reader}\"\n{INTRODUCTION}");
    for (purpose, what, flag) in
        [(Purpose::Start, "start = true", "--start"), (Purpose::Exit, "cell = \"exit\"", "--goal")]
    {
        if !entries.keys().any(|entry| entry.purpose == purpose) {
            text += &format!(
                "# TO DO: give an entry `{what}`, or pass {flag} X,Y. \
                 Nothing in the map looks the part.\n"
            );
        }
    }
    for (entry, seen) in entries {
        text += &format!("\n# GUESS, found {}\n", counted(seen.count, "time"));
        text += &format!("{}[[reader.match]]\n{}", seen.tile_comment(), entry.text);
    }
    if !unknown.is_empty() {
        text += UNKNOWN;
    }
    for (conditions, seen) in unknown {
        text += &format!("\n# Found {}\n", counted(seen.count, "time"));
        text = text + &seen.tile_comment() + &seen.property_comment() + "# [[reader.match]]\n";
        for line in conditions.lines() {
            text += &format!("# {line}\n");
        }
    }
    text
}

/// The entry for a guess, unless the thing lacks what its purpose needs.
fn entry(mut guess: Guess, thing: &MapThing, context: &MapContext) -> Option<DraftEntry> {
    let key = key_name(&guess.color);
    let outcome = match guess.purpose {
        Purpose::Gate => "cell = { rule = \"gate\", switch = \"{@self}\" }".into(),
        Purpose::Link => link(&mut guess, thing)?,
        Purpose::Door => {
            let cell = match context.is_locked(&guess) {
                true => format!("cell = {{ rule = \"door\", opened-by = {key} }}"),
                false => "cell = \"empty\" # no key seems to lock it".into(),
            };
            match map_property(thing).and_then(|_| link(&mut guess, thing)) {
                Some(link) => format!("{cell}\n{link}"),
                None => cell,
            }
        }
        Purpose::Key => format!("cell = {{ rule = \"key\", item = {key} }}"),
        Purpose::Button => {
            let switch = placeholder(thing.references().next()?.0, &mut guess)?;
            format!(
                "beside = true\ncell = {{ rule = \"switch\", switch = {switch}, latches = true }}"
            )
        }
        Purpose::Start => "start = true".into(),
        Purpose::Exit => "cell = \"exit\"".into(),
        Purpose::Wall if guess.clues[0] == Clue::Collision => {
            "cover = \"collision\"\ncell = \"wall\"".into()
        }
        Purpose::Wall => "cell = \"wall\"".into(),
        Purpose::Floor if guess.clues.len() > 1 && context.is_ground(thing) => {
            "cell = \"empty\" # the start, the exit or keys stand on it".into()
        }
        Purpose::Floor => "cell = \"empty\"".into(),
    };
    let clue_count = Reverse(guess.clues.len());
    Some(DraftEntry {
        layer_rank: guess.is_by_layer().then_some(clue_count),
        purpose: guess.purpose,
        clue_count,
        text: format!("{}{outcome}\n", conditions(&guess.clues)),
    })
}

fn key_name(color: &str) -> String {
    quoted(format!("{color} key").trim())
}

/// The `link` of stairs or a door, if it says where it leads.
fn link(guess: &mut Guess, thing: &MapThing) -> Option<String> {
    let is_place = |name: &&str| {
        ["to", "target", "destination", "place"].iter().any(|word| name.eq_ignore_ascii_case(word))
    };
    let map = map_property(thing);
    let references = thing.references().map(|(name, _)| name);
    let named = plain_properties(thing).map(|(name, _)| name).filter(is_place);
    let place = references.chain(named).find(|&name| Some(name) != map);
    let mut fields = Vec::new();
    for (field, property) in [("map", map), ("place", place)] {
        if let Some(property) = property {
            fields.push(format!("{field} = {}", placeholder(property, guess)?));
        }
    }
    if fields.is_empty() {
        let floor = thing.names().flat_map(words).find_map(|word| match &*word {
            "up" => Some(1),
            "down" => Some(-1),
            _ => None,
        });
        fields.push(format!("floor = {}", floor?));
    }
    Some(format!("link = {{ {} }}", fields.join(", ")))
}

/// The name of a property whose value is a Tiled map.
fn map_property(thing: &MapThing) -> Option<&str> {
    let is_map = |value: &str| value.ends_with(".tmx") || value.ends_with(".tmj");
    plain_properties(thing).find(|(_, value)| is_map(value)).map(|(name, _)| name)
}

/// The placeholder for a property, if its name allows one. The guess then asks that it is set.
fn placeholder(property: &str, guess: &mut Guess) -> Option<String> {
    if property.contains(['{', '}', '|', '@', '#']) {
        return None;
    }
    guess.clues.retain(|clue| !matches!(clue, Clue::Property(name, _) if name == property));
    guess.clues.push(Clue::Property(property.into(), "*".into()));
    Some(quoted(&format!("{{{property}}}")))
}

fn conditions(clues: &[Clue]) -> String {
    let mut text = String::new();
    let mut properties = Vec::new();
    for clue in clues {
        match clue {
            Clue::Is(name) => text += &format!("is = {}\n", quoted(name)),
            Clue::Layer(name) => text += &format!("layer = {}\n", quoted(name)),
            Clue::Tileset(name) => text += &format!("tileset = {}\n", quoted(name)),
            Clue::Tile(id) => text += &format!("tile = {id}\n"),
            Clue::TargetedBy(name) => text += &format!("targeted-by = {}\n", quoted(name)),
            Clue::Collision => text += "collision = true\n",
            Clue::Property(name, value) => {
                let is_bare = !name.is_empty()
                    && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
                let name = if is_bare { name.clone() } else { quoted(name) };
                properties.push(format!("{name} = {}", quoted(value)));
            }
        }
    }
    if !properties.is_empty() {
        text += &format!("properties = {{ {} }}\n", properties.join(", "));
    }
    text
}

/// Conditions that match a thing for which there is no guess, and those like it.
fn loose_conditions(thing: &MapThing) -> String {
    let mut clues = vec![Clue::Layer(thing.layer.name.clone())];
    clues.extend(thing.names().next().map(|name| Clue::Is(name.into())));
    if thing.is_int_grid {
        clues.extend(tile_clues(thing));
    }
    conditions(&clues)
}

/// A TOML string that is safe to show, whatever `text` holds.
fn quoted(text: &str) -> String {
    let escaped = text.chars().map(|c| match c {
        '"' | '\\' => format!("\\{c}"),
        c if printable(&c.to_string()).len() != c.len_utf8() => format!("\\u{:04x}", u32::from(c)),
        c => c.into(),
    });
    format!("\"{}\"", escaped.collect::<String>())
}

/// All the tiles and objects that one entry would match.
#[derive(Default)]
struct Sightings {
    count: usize,
    /// How often each tile occurs, tileset by tileset.
    tiles: BTreeMap<String, BTreeMap<u32, usize>>,
    properties: BTreeSet<String>,
}

impl Sightings {
    fn add(&mut self, element: MapElement) {
        let thing = element.thing;
        self.count += element.count;
        if let Some(tile) = thing.tile.filter(|_| !thing.is_int_grid) {
            let counts = self.tiles.entry(thing.tileset.clone()).or_default();
            *counts.entry(tile).or_default() += element.count;
        }
        for (name, value) in plain_properties(thing) {
            // One more than is shown tells that the list goes on.
            if self.properties.len() <= MAX_PROPERTIES {
                self.properties.insert(format!("{name:.40} = {value:.40}"));
            }
        }
    }

    /// Lists every tile, with how often it occurs.
    fn tile_comment(&self) -> String {
        let mut text = String::new();
        for (tileset, counts) in &self.tiles {
            let tiles: Vec<String> =
                counts.iter().map(|(tile, count)| format!("{tile} ({count}x)")).collect();
            for line in tiles.chunks(TILES_A_LINE) {
                text += &format!("# tiles of `{:.40}`: {}\n", printable(tileset), line.join(", "));
            }
        }
        text
    }

    fn property_comment(&self) -> String {
        if self.properties.is_empty() {
            return String::new();
        }
        let mut shown: Vec<&str> = self.properties.iter().map(String::as_str).collect();
        if let Some(last) = shown.get_mut(MAX_PROPERTIES) {
            *last = "...";
        }
        format!("# with the properties {}\n", printable(&shown.join(", ")))
    }
}
