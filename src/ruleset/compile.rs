//! Builds the plugins that a rule file names, and ties them into a rule set.

use std::sync::{Arc, OnceLock};

use super::decode::decode;
use super::document::Document;
use super::file::RuleFile;
use super::goal::Reach;
use super::output::Output;
use super::source::Source;
use super::{Binding, Bindings, GoalSpec, Layout, Registry, RuleSet, Rules, Start, tile};
use crate::error::Error;
use crate::model::{Border, Item, Tile};
use crate::rule::{ItemKind, Legend, Movement, Number, Properties, Setup, TileInfo};

/// The name of the floor that taken things leave where no glyph is plain floor.
const BARE_FLOOR: &str = "floor";

/// A tile to build.
struct Entry<'a> {
    tile: Tile,
    name: String,
    bindings: &'a Bindings,
    /// The key of `[cells]` that binds it, if any.
    key: Option<&'a str>,
}

impl RuleSet {
    pub(super) fn compile(
        registry: &Registry,
        document: Document,
        file: RuleFile,
    ) -> Result<Self, Error> {
        Self::from_source(Arc::new(Source::new(registry, document, file)?), &[])
    }

    /// This rule set with further tiles, numbered on from its own, which keep their numbers.
    pub(super) fn with_tiles(&self, extra: &[(String, Bindings)]) -> Result<Self, Error> {
        Self::from_source(self.0.source.clone(), extra)
    }

    fn from_source(source: Arc<Source>, extra: &[(String, Bindings)]) -> Result<Self, Error> {
        let floor = Bindings::from("empty");
        let entries = entries(&source, &floor, extra).map_err(|error| source.locate(error))?;
        let declared = source
            .items
            .iter()
            .filter_map(|(name, (_, fields))| Some((name.clone(), fields.kind?)));
        let mut kinds = declared.collect();
        loop {
            let mut setup = Setup::new(
                kinds,
                entries.iter().map(|entry| (entry.name.clone(), entry.tile)).collect(),
            );
            let rules =
                build(&source, &entries, &mut setup).map_err(|error| source.locate(error))?;
            if !setup.outdated {
                return Ok(Self(Arc::new(Rules { defined: extra.to_vec(), ..rules })));
            }
            kinds = setup.kinds;
        }
    }
}

/// Numbers the tiles: an ASCII glyph by its code, and the others on from there.
fn entries<'a>(
    source: &'a Source,
    floor: &'a Bindings,
    extra: &'a [(String, Bindings)],
) -> Result<Vec<Entry<'a>>, Error> {
    let bound = source
        .cells
        .iter()
        .map(|(glyph, cell)| (glyph.to_string(), &cell.bindings, Some(&*cell.key)));
    let start = source
        .file
        .start
        .as_ref()
        .and_then(|start| start.glyph)
        .filter(|glyph| !source.cells.contains_key(glyph));
    let implied = start
        .map(String::from)
        .into_iter()
        .chain([BARE_FLOOR.into()])
        .map(|name| (name, floor, None));
    let defined = extra.iter().map(|(name, bindings)| (name.clone(), bindings, None));
    let mut numbers = Tile::ASCII as u16..u16::MAX;
    let number = |(name, bindings, key): (String, _, _)| {
        let tile = if let [ascii] = *name.as_bytes() { Some(ascii.into()) } else { numbers.next() };
        Ok(Entry { tile: Tile(tile.ok_or_else(Tile::too_many)?), name, bindings, key })
    };
    bound.chain(implied).chain(defined).map(number).collect()
}

fn build(source: &Arc<Source>, entries: &[Entry], setup: &mut Setup) -> Result<Rules, Error> {
    let (file, registry) = (&source.file, &source.registry);
    let within = |field: &'static str| move |error: Error| error.in_field(field);
    let layout =
        Layout::new(&file.input, source.cells.contains_key(&' ')).map_err(within("input"))?;
    setup.header_numbers.clone_from(&layout.numbers);
    setup.has_reader = !file.reader.is_empty();
    let tiles = build_tiles(entries, registry, setup)?;
    let start = Start::new(file.start.as_ref(), setup).map_err(within("start"))?;
    let starting_items = declare_items(source, setup).map_err(within("inventory"))?;

    setup.asked_items.clear();
    let (movement, limit) = build_movement(source, setup).map_err(within("movement"))?;
    let border = match (start == Start::Outside, movement.wraps()) {
        (false, false) => Border::Closed,
        (true, false) => Border::Open,
        (false, true) => Border::Wrapping,
        (true, true) => {
            return Err(Error::new("a map that wraps round has no outside").in_field("start"));
        }
    };
    let mut watched = std::mem::take(&mut setup.asked_items);
    let aim = GoalSpec::new(file.goal.as_ref(), registry, setup).map_err(within("goal"))?;
    if aim.reach == Some(Reach::Outside) && movement.wraps() {
        return Err(Error::new("a map that wraps round has no outside").in_field("goal"));
    }
    watched.append(&mut setup.asked_items);
    let reader = (!file.reader.is_empty())
        .then(|| registry.readers.build(Binding::from_table(file.reader.clone(), None)?, setup));
    let reader = reader.transpose().map_err(within("reader"))?;

    setup.check_slots()?;
    let watchers =
        tiles.iter().flatten().filter(|tile| !tile.properties.contains(Properties::PICKUP));
    watched.extend(watchers.flat_map(|tile| &tile.items));
    watched.into_iter().for_each(|item| setup.info(item).watched = true);
    let (mut keys, mut numbered) =
        (std::mem::take(&mut setup.keys), std::mem::take(&mut setup.numbered));
    keys.iter_mut().chain(&mut numbered).for_each(|info| info.watched |= info.is_key);
    let floor = floor(&tiles, start, setup.tile(BARE_FLOOR)?);
    let is_simple = |tile: &TileInfo| {
        tile.properties.contains(Properties::SIMPLE) || tile.properties.contains(Properties::PICKUP)
    };
    let is_simple = file.carry_limit.is_none() && tiles.iter().flatten().all(is_simple);
    let legend = Legend {
        tiles,
        keys,
        numbered,
        floor,
        maxima: std::mem::take(&mut setup.maxima),
        carry_limit: file.carry_limit,
        directions: movement.directions().into(),
        border,
        is_simple,
        memo: OnceLock::new(),
        cache: Default::default(),
    };
    let output = Output::new(&file.output, aim.yes_no).map_err(within("output"))?;
    file.limits.check(source, &layout).map_err(within("limits"))?;
    let (source, legend) = (source.clone(), Arc::new(legend));
    Ok(Rules {
        source,
        defined: Vec::new(),
        legend,
        movement,
        reader,
        start,
        goal: aim,
        limit,
        starting_items,
        layout,
        output,
        takes_unfinished: false,
    })
}

fn build_tiles(
    entries: &[Entry],
    registry: &Registry,
    setup: &mut Setup,
) -> Result<Vec<Option<TileInfo>>, Error> {
    let mut tiles =
        vec![None; entries.iter().map(|entry| entry.tile.index() + 1).max().unwrap_or(0)];
    for entry in entries {
        let blame = |error: Error| match entry.key {
            Some(key) => error.in_field(key).in_field("cells"),
            None => error.in_field(&entry.name),
        };
        tiles[entry.tile.index()] =
            Some(tile::build(&entry.name, entry.bindings, registry, setup).map_err(blame)?);
    }
    tile::correct_pickups(&mut tiles);
    setup.tile_name.clear();
    Ok(tiles)
}

/// Applies `[inventory]`, and returns what is held at the start.
fn declare_items(source: &Source, setup: &mut Setup) -> Result<Vec<(Item, Number)>, Error> {
    let mut starting = Vec::new();
    for (name, (key, fields)) in &source.items {
        let key = &**key;
        if fields.kind.is_none() && !setup.may_know(name) {
            let error = Error::unknown("item", name, setup.item_names())
                .with_help("no cell uses it; give it a `kind` to declare it");
            return Err(error.in_field(key).blaming_name());
        }
        let item = setup.item(name, fields.kind.unwrap_or(ItemKind::Kept));
        if let Some(start) = &fields.start {
            starting.push(
                setup.amount(name, start).map_err(|error| error.in_field("start").in_field(key))?,
            );
        }
        if let Some(max) = &fields.max {
            let max = setup.number(max).map_err(|error| error.in_field("max").in_field(key))?;
            let is_a_bit = matches!(max.constant(), Some(0 | 1));
            let item = if is_a_bit { item } else { setup.item(name, ItemKind::Counted) };
            setup.info(item).max = max.constant().unwrap_or(u32::MAX);
            setup.info(item).capacity = max;
        }
        if fields.kind == Some(ItemKind::Kept) && setup.kinds.get(name) != Some(&ItemKind::Kept) {
            let error = Error::new(format!("`{name}` is declared kept, but is used as a number"));
            return Err(error.with_help("declare it \"counted\"").in_field(key));
        }
    }
    Ok(starting)
}

fn build_movement(
    source: &Source,
    setup: &mut Setup,
) -> Result<(Arc<dyn Movement>, Option<Number>), Error> {
    let mut binding = Binding::from_table(source.file.movement.clone(), Some("walking"))?;
    let limit = binding.params.remove("limit").map(|limit| setup.number(&decode(limit)?));
    let limit = limit.transpose().map_err(|error| error.in_field("limit"))?;
    let movement = source.registry.movements.build(binding, setup)?;
    let is_word =
        |name: &str| !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || c == '-');
    match movement.actions().iter().find(|name| !is_word(name)) {
        Some(name) => Err(Error::new(format!(
            "the action `{name}` needs a name of letters, digits and hyphens"
        ))),
        None => Ok((movement, limit)),
    }
}

/// The floor that taken things leave: `.` if that is plain, else any plain glyph but the start's.
fn floor(tiles: &[Option<TileInfo>], start: Start, bare: Tile) -> Tile {
    let is_plain = |tile: &Tile| {
        tiles[tile.index()].as_ref().is_some_and(|info| info.properties.contains(Properties::FLOOR))
    };
    let mut candidates = [b'.'.into()].into_iter().chain(0..bare.0).map(Tile);
    candidates.find(|tile| is_plain(tile) && start.glyph() != Some(*tile)).unwrap_or(bare)
}
