//! A mapping applied to a map: the entry that each element matches, and the handlers that it gets.
//!
//! Each distinct handler is built once, alone, to learn what it does.

use std::collections::BTreeMap;

use crate::error::Error;
use crate::format::editors::map::{EditorMap, MapElement};
use crate::format::editors::mapping::{Mapping, MatchEntry, placeholder};
use crate::model::{Position, Tile};
use crate::rule::{Legend, Properties, Role};
use crate::ruleset::{Binding, RuleSet};

/// The item of a `key` or `door` that names none, as there is no glyph to name it after.
const PLAIN_KEY: &str = "key";

/// Where a handler stands in the rule file.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct HandlerSource {
    /// The rank of its entry, or none for `empty`.
    rank: Option<usize>,
    /// Its place in that list of handlers.
    index: usize,
}

pub(super) struct ProbedHandler {
    pub(super) binding: Binding,
    source: HandlerSource,
    /// Its word in the name of a tile.
    pub(super) name: String,
    pub(super) properties: Properties,
    pub(super) is_exit: bool,
    /// A plugin's handler may be an exit without saying so.
    pub(super) may_be_exit: bool,
    /// Whether it matters that it is used up once, however many cells it has.
    pub(super) is_used_up: bool,
    /// The labels of the objects that it leads to.
    pub(super) targets: Vec<String>,
    pub(super) gives: Vec<String>,
    /// The items that it needs, but for those held at the start.
    pub(super) needs: Vec<String>,
}

/// An element that an entry matches.
pub(super) struct Matched<'a> {
    pub(super) element: MapElement<'a>,
    pub(super) entry: &'a MatchEntry,
    /// The entry's rank. The handlers of a cell go in this order.
    pub(super) rank: usize,
    /// Indices of [`AppliedMapping::handlers`].
    pub(super) handlers: Vec<usize>,
}

#[derive(Default)]
pub(super) struct AppliedMapping<'a> {
    pub(super) handlers: Vec<ProbedHandler>,
    /// The index of each handler, by its binding written out.
    by_text: BTreeMap<String, usize>,
    /// The handlers that have no placeholders.
    fixed: BTreeMap<HandlerSource, usize>,
    /// Room by room, what becomes of each element, in the order of [`EditorMap::elements_of`].
    pub(super) matches: Vec<Vec<Option<Matched<'a>>>>,
    /// The handlers of a cell that gets no others.
    pub(super) empty: Vec<usize>,
}

impl<'a> AppliedMapping<'a> {
    pub(super) fn new(
        map: &'a EditorMap,
        mapping: &'a Mapping,
        rules: &RuleSet,
    ) -> Result<Self, Error> {
        let mut applied = Self::default();
        applied.add_fixed(mapping);
        for room in 0..map.rooms.len() {
            let mut matches = Vec::new();
            for element in map.elements_of(room) {
                matches.push(applied.apply(element, mapping, rules)?);
            }
            applied.matches.push(matches);
        }
        applied.probe(map, mapping, rules)?;
        Ok(applied)
    }

    /// Adds the handlers that need no map, so that they are checked even if none is used.
    fn add_fixed(&mut self, mapping: &Mapping) {
        for (index, binding) in mapping.empty.iter().flat_map(|empty| empty.iter()).enumerate() {
            let number = self.add(binding.clone(), HandlerSource { rank: None, index });
            self.empty.push(number);
        }
        for (rank, entry) in mapping.entries().enumerate() {
            for (index, binding) in entry.cell.iter().flat_map(|cell| cell.iter()).enumerate() {
                if placeholder::is_fixed(binding) {
                    let source = HandlerSource { rank: Some(rank), index };
                    let number = self.add(binding.clone(), source);
                    self.fixed.insert(source, number);
                }
            }
        }
    }

    fn apply(
        &mut self,
        element: MapElement<'a>,
        mapping: &'a Mapping,
        rules: &RuleSet,
    ) -> Result<Option<Matched<'a>>, Error> {
        let Some((rank, entry)) = mapping.find(element) else { return Ok(None) };
        let mut handlers = Vec::new();
        for (index, binding) in entry.cell.iter().flat_map(|cell| cell.iter()).enumerate() {
            let source = HandlerSource { rank: Some(rank), index };
            if let Some(&number) = self.fixed.get(&source) {
                handlers.push(number);
                continue;
            }
            let filled = placeholder::fill_binding(binding, element)
                .map_err(|error| source.blame(error, mapping, rules))?;
            for binding in filled {
                handlers.push(self.add(binding, source));
            }
        }
        Ok(Some(Matched { element, entry, rank, handlers }))
    }

    /// The index of the handler with this binding, which is added if it is new.
    fn add(&mut self, binding: Binding, source: HandlerSource) -> usize {
        let binding = match binding.rule() {
            "key" => binding.or("item", PLAIN_KEY),
            "door" => binding.or("opened-by", PLAIN_KEY),
            _ => binding,
        };
        *self.by_text.entry(format!("{binding:?}")).or_insert_with(|| {
            self.handlers.push(ProbedHandler {
                name: binding.rule().into(),
                binding,
                source,
                properties: Properties::empty(),
                is_exit: false,
                may_be_exit: false,
                is_used_up: false,
                targets: Vec::new(),
                gives: Vec::new(),
                needs: Vec::new(),
            });
            self.handlers.len() - 1
        })
    }

    /// Builds each handler as a tile of a level of one cell.
    fn probe(&mut self, map: &EditorMap, mapping: &Mapping, rules: &RuleSet) -> Result<(), Error> {
        let mut builder = rules.level_builder(1, 1)?;
        builder.start(Position::default()).goal(Position::default());
        let names: Vec<String> =
            (0..self.handlers.len()).map(|number| format!("handler {number}")).collect();
        let mut tiles = Vec::new();
        for (name, handler) in names.iter().zip(&self.handlers) {
            tiles.push(builder.define(name, handler.binding.clone())?);
        }
        // A handler may name any object that another refers to, as if it were a glyph.
        let mut labels = BTreeMap::new();
        for element in map.elements().filter(|element| element.referrers().next().is_some()) {
            labels.insert(builder.define(&element.label(), "empty")?, element.label());
        }
        let level = builder.build().map_err(|error| {
            match names.iter().position(|name| error.field().0.first() == Some(name)) {
                Some(number) => self.handlers[number].source.blame(error, mapping, rules),
                None => error,
            }
        })?;
        let held = rules.starting_items().iter().map(|held| &*rules.legend().item(held.0).name);
        let held: Vec<&str> = held.collect();
        for (handler, tile) in self.handlers.iter_mut().zip(tiles) {
            handler.learn(level.rules().legend(), tile, &labels);
            handler.needs.retain(|item| !held.contains(&&**item));
        }
        Ok(())
    }

    /// Whether the handler of this `number` promises `properties`.
    pub(super) fn has(&self, number: usize, properties: Properties) -> bool {
        self.handlers[number].properties.contains(properties)
    }

    pub(super) fn is_wall(&self, matched: &Matched) -> bool {
        matched.handlers.iter().any(|&number| self.has(number, Properties::WALL))
    }
}

impl ProbedHandler {
    /// Takes what it does from the `tile` that has only this handler. `labels` are those of the
    /// tiles that stand for objects.
    fn learn(&mut self, legend: &Legend, tile: Tile, labels: &BTreeMap<Tile, String>) {
        let info = legend.tile(tile);
        let name = |item| legend.item(item).name.clone();
        let has = |properties| info.properties.contains(properties);
        let role = info.description.role;
        let is_kept_pickup =
            has(Properties::PICKUP) && info.items.iter().all(|item| item.is_kept_key());
        self.properties = info.properties;
        self.is_exit = self.name == "exit" || (!has(Properties::FLOOR) && role == Role::Exit);
        self.may_be_exit = self.is_exit || (!has(Properties::FLOOR) && role == Role::Other);
        self.is_used_up = has(Properties::LOCAL) && !has(Properties::STAYS) && !is_kept_pickup;
        self.targets = info.tiles.iter().filter_map(|tile| labels.get(tile).cloned()).collect();
        self.gives = info.description.gives.iter().map(|&(item, _)| name(item)).collect();
        self.needs = info.description.needs.iter().map(|&item| name(item)).collect();

        let Some(item) = info.items.first().map(|&item| name(item)) else { return };
        self.name =
            if item.ends_with(&self.name) { item } else { format!("{} ({item})", self.name) };
        // With no glyph to show, reports could not tell one key or door from another.
        if info.description.name.as_deref().is_none_or(|name| name == self.binding.rule()) {
            self.binding = self.binding.clone().or("look", BTreeMap::from([("name", &self.name)]));
        }
    }
}

impl HandlerSource {
    /// Points an error at the handler's line in the rule file.
    fn blame(self, mut error: Error, mapping: &Mapping, rules: &RuleSet) -> Error {
        let list = match self.rank {
            Some(rank) => mapping.entries().nth(rank).and_then(|entry| entry.cell.as_ref()),
            None => mapping.empty.as_ref(),
        };
        if let Some(list) = list {
            error = placeholder::blame(list, self.index, error);
        }
        let error = match self.rank {
            Some(rank) => mapping.blame(rank, error.in_field("cell")),
            None => error.in_field("empty"),
        };
        rules.locate(error.in_field("reader"))
    }
}
