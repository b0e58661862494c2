//! Every handler that a mapping gives a map, each built once alone to learn what it does.

use std::collections::BTreeMap;

use crate::error::Error;
use crate::format::editors::map::Map;
use crate::format::editors::mapping::{Entry, Mapping, Subject};
use crate::model::Position;
use crate::rule::{Properties, Role};
use crate::ruleset::{Binding, RuleSet};

/// The item of a `key` or `door` that names none, as there is no glyph to name it after.
const PLAIN_KEY: &str = "key";

pub(super) struct Handler {
    pub(super) binding: Binding,
    /// The entry that it comes from, or none for `empty`, and its place in that list of handlers.
    source: (Option<usize>, usize),
    /// Its word in the name of a tile.
    pub(super) name: String,
    pub(super) properties: Properties,
    pub(super) may_be_exit: bool,
    /// Whether it matters that it is used up once, however many cells it has.
    pub(super) is_used_up: bool,
    /// The labels of the objects that it leads to.
    pub(super) targets: Vec<String>,
    pub(super) gives: Vec<String>,
    pub(super) needs: Vec<String>,
}

/// A tile or an object that an entry matches.
pub(super) struct Piece<'a> {
    pub(super) subject: Subject<'a>,
    pub(super) entry: &'a Entry,
    /// The entry's index. The handlers of a cell go in this order.
    pub(super) rank: usize,
    /// Indices of [`Handlers::all`].
    pub(super) handlers: Vec<usize>,
}

/// A mapping applied to a map.
#[derive(Default)]
pub(super) struct Handlers<'a> {
    pub(super) all: Vec<Handler>,
    by_text: BTreeMap<String, usize>,
    /// What becomes of each of [`Room::things`](crate::format::editors::map::Room::things), room by room.
    pub(super) pieces: Vec<Vec<Option<Piece<'a>>>>,
    /// Those of a cell that gets no others.
    pub(super) empty: Vec<usize>,
}

impl<'a> Handlers<'a> {
    pub(super) fn new(map: &'a Map, mapping: &'a Mapping, rules: &RuleSet) -> Result<Self, Error> {
        let mut handlers = Self::default();
        for (place, binding) in mapping.empty.iter().flat_map(|empty| empty.iter()).enumerate() {
            let number = handlers.add(binding.clone(), (None, place));
            handlers.empty.push(number);
        }
        // What needs no map is checked even if this map has no use for it.
        let mut fixed = BTreeMap::new();
        for (rank, entry) in mapping.entries().enumerate() {
            let bindings = entry.cell.iter().flat_map(|cell| cell.iter()).enumerate();
            for (place, binding) in bindings.filter(|(_, binding)| Subject::is_fixed(binding)) {
                fixed.insert((rank, place), handlers.add(binding.clone(), (Some(rank), place)));
            }
        }
        for room in &map.rooms {
            let mut pieces = Vec::new();
            for (thing, object, _) in room.things() {
                let subject = Subject { map, thing, object };
                let mut piece = mapping.find(subject).map(|(rank, entry)| Piece {
                    subject,
                    entry,
                    rank,
                    handlers: Vec::new(),
                });
                if let Some(Piece {
                    entry: Entry { cell: Some(cell), .. },
                    rank,
                    handlers: own,
                    ..
                }) = &mut piece
                {
                    for (place, binding) in cell.iter().enumerate() {
                        if let Some(&number) = fixed.get(&(*rank, place)) {
                            own.push(number);
                            continue;
                        }
                        let source = (Some(*rank), place);
                        let filled = subject
                            .fill(binding)
                            .map_err(|error| blame(error, source, mapping, rules))?;
                        own.extend(filled.into_iter().map(|binding| handlers.add(binding, source)));
                    }
                }
                pieces.push(piece);
            }
            handlers.pieces.push(pieces);
        }
        handlers.probe(map, mapping, rules)?;
        Ok(handlers)
    }

    fn add(&mut self, binding: Binding, source: (Option<usize>, usize)) -> usize {
        let binding = match binding.rule() {
            "key" => binding.or("item", PLAIN_KEY),
            "door" => binding.or("opened-by", PLAIN_KEY),
            _ => binding,
        };
        *self.by_text.entry(format!("{binding:?}")).or_insert_with(|| {
            self.all.push(Handler {
                name: binding.rule().into(),
                binding,
                source,
                properties: Properties::empty(),
                may_be_exit: false,
                is_used_up: false,
                targets: Vec::new(),
                gives: Vec::new(),
                needs: Vec::new(),
            });
            self.all.len() - 1
        })
    }

    /// Builds each handler as a tile of a level of one cell.
    fn probe(&mut self, map: &Map, mapping: &Mapping, rules: &RuleSet) -> Result<(), Error> {
        let mut builder = rules.level_builder(1, 1)?;
        builder.start(Position::default()).goal(Position::default());
        let names: Vec<String> =
            (0..self.all.len()).map(|number| format!("handler {number}")).collect();
        let tiles = names
            .iter()
            .zip(&self.all)
            .map(|(name, handler)| builder.define(name, handler.binding.clone()));
        let tiles: Vec<_> = tiles.collect::<Result<_, _>>()?;
        let objects = map.rooms.iter().flat_map(|room| &room.objects);
        let mut labels = BTreeMap::new();
        for object in objects.filter(|object| map.referrers(object).next().is_some()) {
            labels.insert(builder.define(&object.label, "empty")?, &object.label);
        }
        let level = builder.build().map_err(|error| {
            match names.iter().position(|name| error.field().0.first() == Some(name)) {
                Some(number) => blame(error, self.all[number].source, mapping, rules),
                None => error,
            }
        })?;
        let legend = level.rules().legend();
        for (handler, tile) in self.all.iter_mut().zip(tiles) {
            let (info, name) = (legend.tile(tile), |item| legend.item(item).name.clone());
            let is_kept_pickup = info.properties.contains(Properties::PICKUP)
                && info.items.iter().all(|item| item.is_kept_key());
            let is_floor = info.properties.contains(Properties::FLOOR);
            handler.properties = info.properties;
            handler.may_be_exit = handler.name == "exit"
                || (!is_floor && matches!(info.description.role, Role::Exit | Role::Other));
            handler.is_used_up = info.properties.contains(Properties::LOCAL)
                && !info.properties.contains(Properties::STAYS)
                && !is_kept_pickup;
            handler.targets = info
                .tiles
                .iter()
                .filter_map(|tile| labels.get(tile).map(|&label| label.clone()))
                .collect();
            handler.gives = info.description.gives.iter().map(|&(item, _)| name(item)).collect();
            let is_held = |item| {
                rules
                    .starting_items()
                    .iter()
                    .any(|&(held, _)| rules.legend().item(held).name == name(item))
            };
            handler.needs = info
                .description
                .needs
                .iter()
                .filter(|&&item| !is_held(item))
                .map(|&item| name(item))
                .collect();
            match info.items.first().map(|&item| name(item)) {
                Some(item) if item.ends_with(&handler.name) => handler.name = item,
                Some(item) => handler.name = format!("{} ({item})", handler.name),
                None => continue,
            }
            // With no glyph to show, reports could not tell one key or door from another.
            if info.description.name.as_deref().is_none_or(|name| name == handler.binding.rule()) {
                handler.binding =
                    handler.binding.clone().or("look", BTreeMap::from([("name", &handler.name)]));
            }
        }
        Ok(())
    }

    /// Whether one of `handlers` promises `properties`.
    pub(super) fn any(&self, handlers: &[usize], properties: Properties) -> bool {
        handlers.iter().any(|&number| self.all[number].properties.contains(properties))
    }
}

/// Points at the handler's line in the rule file.
fn blame(
    error: Error,
    (rank, place): (Option<usize>, usize),
    mapping: &Mapping,
    rules: &RuleSet,
) -> Error {
    let list =
        rank.map_or(mapping.empty.as_ref(), |rank| mapping.entries().nth(rank)?.cell.as_ref());
    let error = if list.is_some_and(|list| list.iter().len() > 1) {
        error.in_field(place.to_string())
    } else {
        error
    };
    let error = match rank {
        Some(rank) => mapping.blame(rank, error),
        None => error.in_field("empty"),
    };
    rules.locate(error.in_field("reader"))
}
