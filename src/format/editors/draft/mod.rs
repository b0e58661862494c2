//! Drafts a rule file from what a map holds.

mod guess;

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use guess::{Clue, Guess, Purpose, guess, plain_properties};

use super::map::{Map, Thing};
use crate::words::{counted, printable};

const INTRODUCTION: &str = "\
# Each tile and object follows the first entry that it matches. Check every GUESS.
# A cell that holds nothing is floor; `empty = \"wall\"` here would make it solid.
";

/// An entry, in the order in which entries must stand: the one that asks for more comes first.
type Drafted = (bool, Purpose, Reverse<usize>, String);

pub(super) fn rule_file(name: &str, reader: &str, map: &Map) -> String {
    let things = || map.rooms.iter().flat_map(|room| room.things());
    let (mut keys, mut buttons) = (BTreeSet::new(), BTreeMap::new());
    for (thing, guess) in things().filter_map(|(thing, ..)| Some((thing, guess(thing)?))) {
        match guess.purpose {
            Purpose::Key => drop(keys.insert(guess.color)),
            Purpose::Button => buttons.extend(
                thing.references().map(|(_, id)| (id, thing.names().next().unwrap_or("*"))),
            ),
            _ => {}
        }
    }
    let (mut entries, mut unknown) =
        (BTreeMap::<Drafted, usize>::new(), BTreeMap::<String, Unknown>::new());
    for (thing, object, count) in things() {
        let gate = object.and_then(|object| buttons.get(&*object.id)).map(|&button| Guess {
            purpose: Purpose::Gate,
            clues: vec![Clue::TargetedBy(button.into())],
            color: String::new(),
            is_locked: None,
        });
        match gate.or_else(|| guess(thing)).and_then(|guess| entry(guess, thing, &keys)) {
            Some(entry) => *entries.entry(entry).or_default() += count,
            None => unknown.entry(loose_conditions(thing)).or_default().add(thing, count),
        }
    }

    let mut text = format!(
        "format = 1\nname = {}\ngoal = \"exit\"\n\n[reader]\nrule = \"{reader}\"\n{INTRODUCTION}",
        quoted(name)
    );
    for (purpose, what, flag) in
        [(Purpose::Start, "start = true", "--start"), (Purpose::Exit, "cell = \"exit\"", "--goal")]
    {
        if !entries.keys().any(|entry| entry.1 == purpose) {
            text += &format!(
                "# TO DO: give an entry `{what}`, or pass {flag} X,Y. Nothing in the map looks the part.\n"
            );
        }
    }
    for ((.., entry), count) in entries {
        text += &format!("\n# GUESS, found {}\n[[reader.match]]\n{entry}", counted(count, "time"));
    }
    if !unknown.is_empty() {
        text += "\n# No guess for the rest. Uncomment an entry to end its warning, and add a `cell` to give it a part.\n";
    }
    unknown.into_iter().for_each(|(conditions, unknown)| text += &unknown.comment(&conditions));
    text
}

fn entry(mut guess: Guess, thing: &Thing, keys: &BTreeSet<String>) -> Option<Drafted> {
    let key = quoted(format!("{} key", guess.color).trim());
    let outcome = match guess.purpose {
        Purpose::Gate => "cell = { rule = \"gate\", switch = \"{@self}\" }".into(),
        Purpose::Door if guess.is_locked.unwrap_or(keys.contains(&guess.color)) => {
            format!("cell = {{ rule = \"door\", opened-by = {key} }}")
        }
        Purpose::Door => "cell = \"empty\" # no key seems to lock it".into(),
        Purpose::Key => format!("cell = {{ rule = \"key\", item = {key} }}"),
        Purpose::Button => {
            let (field, _) = thing
                .references()
                .next()
                .filter(|(field, _)| !field.contains(['{', '}', '|', '@', '#']))?;
            guess.clues.push(Clue::Property(field.into(), "*".into()));
            let switch = quoted(&format!("{{{field}}}"));
            format!(
                "beside = true\ncell = {{ rule = \"switch\", switch = {switch}, latches = true }}"
            )
        }
        Purpose::Start => "start = true".into(),
        Purpose::Exit => "cell = \"exit\"".into(),
        Purpose::Wall => "cell = \"wall\"".into(),
        Purpose::Floor => "cell = \"empty\"".into(),
    };
    let is_by_layer = matches!(guess.clues[0], Clue::Layer(_));
    Some((
        is_by_layer,
        guess.purpose,
        Reverse(guess.clues.len()),
        format!("{}{outcome}\n", conditions(&guess.clues)),
    ))
}

fn conditions(clues: &[Clue]) -> String {
    let (mut text, mut properties) = (String::new(), Vec::new());
    for clue in clues {
        match clue {
            Clue::Is(name) => text += &format!("is = {}\n", quoted(name)),
            Clue::Layer(name) => text += &format!("layer = {}\n", quoted(name)),
            Clue::TargetedBy(name) => text += &format!("targeted-by = {}\n", quoted(name)),
            Clue::Property(name, value) => {
                let is_bare = !name.is_empty()
                    && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
                properties.push(format!(
                    "{} = {}",
                    if is_bare { name.clone() } else { quoted(name) },
                    quoted(value)
                ));
            }
        }
    }
    if properties.is_empty() {
        text
    } else {
        format!("{text}properties = {{ {} }}\n", properties.join(", "))
    }
}

fn loose_conditions(thing: &Thing) -> String {
    let name = thing.names().next().map(|name| Clue::Is(name.into()));
    conditions(&[Clue::Layer(thing.layer.name.clone())].into_iter().chain(name).collect::<Vec<_>>())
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

/// Things of one layer and name that look like nothing.
#[derive(Default)]
struct Unknown {
    count: usize,
    tiles: BTreeSet<u32>,
    properties: BTreeSet<String>,
}

impl Unknown {
    const MAX_SHOWN: usize = 16;

    fn add(&mut self, thing: &Thing, count: usize) {
        self.count += count;
        self.tiles.extend(thing.tile);
        self.properties.extend(
            plain_properties(thing).map(|(name, value)| format!("{name:.40} = {value:.40}")),
        );
    }

    fn comment(self, conditions: &str) -> String {
        let mut text = format!("\n# Found {}\n", counted(self.count, "time"));
        let tiles = self.tiles.iter().map(u32::to_string).collect();
        for (what, mut values) in
            [("tiles", tiles), ("properties", Vec::from_iter(self.properties))]
        {
            if values.len() > Self::MAX_SHOWN {
                values.splice(Self::MAX_SHOWN.., ["...".to_owned()]);
            }
            if !values.is_empty() {
                text += &format!("# with the {what} {}\n", printable(&values.join(", ")));
            }
        }
        format!("[[reader.match]]\n{conditions}")
            .lines()
            .fold(text, |text, line| format!("{text}# {line}\n"))
    }
}
