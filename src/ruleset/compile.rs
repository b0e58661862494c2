//! Builds the plugins that a rule file names, and ties them into a rule set.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::document::Document;
use super::file::RuleFile;
use super::goal::Reach;
use super::layout::Sample;
use super::moves::Moves;
use super::output::Output;
use super::source::Source;
use super::{Binding, Bindings, GoalSpec, Layout, Registry, RuleSet, Rules, Start, tile};
use crate::error::Error;
use crate::model::{Border, Clock, Item, Tile};
use crate::rule::schedule::Motion;
use crate::rule::{ItemKind, Legend, MoveRules, Number, Properties, Role, Setup, TileInfo};

/// The name of the floor that taken things leave where no glyph is plain floor.
const BARE_FLOOR: &str = "floor";

/// A tile to build.
struct Entry<'a> {
    tile: Tile,
    name: String,
    bindings: &'a Bindings,
    /// The way to its handlers in the rule file, outermost first. Empty if the file has none.
    field: Vec<&'a str>,
}

impl Entry<'_> {
    fn blame(&self, error: Error) -> Error {
        if self.field.is_empty() {
            return error.in_field(&self.name);
        }
        self.field.iter().rev().fold(error, |error, &step| error.in_field(step))
    }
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
        let samples = source.file.input.samples();
        let entries =
            entries(&source, &floor, &samples, extra).map_err(|error| source.locate(error))?;
        let declared = source
            .items
            .iter()
            .filter_map(|(name, (_, fields))| Some((name.clone(), fields.kind?)));
        let mut kinds = declared.collect();
        let mut all_items = None;
        loop {
            let mut setup = Setup::new(
                kinds,
                entries.iter().map(|entry| (entry.name.clone(), entry.tile)).collect(),
            );
            setup.all_items = all_items;
            let rules =
                build(&source, &entries, &mut setup).map_err(|error| source.locate(error))?;
            if !setup.outdated {
                return Ok(Self(Arc::new(Rules { defined: extra.to_vec(), ..rules })));
            }
            all_items = Some(setup.item_names().map(String::from).collect());
            kinds = setup.kinds;
        }
    }
}

/// Numbers the tiles: an ASCII glyph by its code, and the others on from there.
fn entries<'a>(
    source: &'a Source,
    floor: &'a Bindings,
    samples: &'a [Sample],
    extra: &'a [(String, Bindings)],
) -> Result<Vec<Entry<'a>>, Error> {
    let bound = source
        .cells
        .iter()
        .map(|(glyph, cell)| (glyph.to_string(), &cell.bindings, vec!["cells", &*cell.key]));
    let mut starts: Vec<char> = source.file.start.iter().flat_map(|it| it.glyphs()).collect();
    starts.retain(|glyph| !source.cells.contains_key(glyph));
    let implied = starts
        .into_iter()
        .map(String::from)
        .chain([BARE_FLOOR.into()])
        .map(|name| (name, floor, Vec::new()));
    let samples = samples.iter().map(|sample| {
        (sample.name.clone(), &sample.bindings, sample.field.iter().map(String::as_str).collect())
    });
    let defined = extra.iter().map(|(name, bindings)| (name.clone(), bindings, Vec::new()));
    let mut numbers = Tile::ASCII as u16..u16::MAX;
    let number = |(name, bindings, field): (String, _, _)| {
        let tile = if let [ascii] = *name.as_bytes() { Some(ascii.into()) } else { numbers.next() };
        Ok(Entry { tile: Tile(tile.ok_or_else(Tile::too_many)?), name, bindings, field })
    };
    bound.chain(implied).chain(samples).chain(defined).map(number).collect()
}

fn build(source: &Arc<Source>, entries: &[Entry], setup: &mut Setup) -> Result<Rules, Error> {
    let (file, registry) = (&source.file, &source.registry);
    let within = |field: &'static str| move |error: Error| error.in_field(field);
    let layout =
        Layout::new(&file.input, file.leaves_ends_open(), setup).map_err(within("input"))?;
    layout.declare(setup);
    if layout.number_cells.is_some() {
        refuse_negative_keys(source).map_err(within("cells"))?;
    }
    setup.has_reader = !file.reader.is_empty();
    let mut tiles = build_tiles(entries, registry, setup)?;
    let start = Start::new(file.start.as_ref(), setup).map_err(within("start"))?;
    let start_fields = file.start.clone().unwrap_or_default();
    let heading = start_fields.heading().map_err(within("start"))?;
    let start_tiles = start_fields.glyphs().map(|glyph| setup.tile(&glyph.to_string()));
    let start_tiles = start_tiles.collect::<Result<Vec<_>, _>>()?;
    let starting_items = declare_items(source, setup).map_err(within("inventory"))?;

    setup.asked_items.clear();
    let has_stairs = tiles.iter().flatten().any(|tile| tile.role == Role::Stairs);
    let moves = Moves::new(source, has_stairs, setup)?;
    check_declared_items(source, &tiles, setup).map_err(within("inventory"))?;
    let movement = moves.movement.clone();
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
    let floor = floor(&tiles, &start_tiles, setup.tile(BARE_FLOOR)?);
    let unbound =
        start_fields.glyphs().zip(&start_tiles).filter(|it| !source.cells.contains_key(&it.0));
    let unbound: Vec<Tile> = unbound.map(|(_, &tile)| tile).collect();
    spread_over_starts(&mut tiles, floor, &unbound);
    let is_simple = |tile: &TileInfo| {
        tile.properties.contains(Properties::SIMPLE) || tile.properties.contains(Properties::PICKUP)
    };
    let is_simple = file.carry_limit.is_none() && tiles.iter().flatten().all(is_simple);
    let carry_limit = file.carry_limit.as_ref().map(|limit| setup.number(limit));
    let carry_limit = carry_limit.transpose().map_err(within("carry-limit"))?;
    let formulas = setup.take_formulas();
    let steers = moves.steers
        || heading.or(aim.heading).is_some()
        || setup.input_gives_heading
        || formulas.iter().any(|formula| formula.reads_heading());
    if steers && matches!(start, Start::Glyph { several: true, .. }) {
        return Err(Error::new("only a single walker can have a heading").in_field("start"));
    }
    let acting = (0..=u16::MAX)
        .zip(&tiles)
        .filter(|(_, it)| it.as_ref().is_some_and(|it| it.acts_after_moves));
    let limit = moves.limit;
    let legend = Legend {
        reads_both_cells: formulas.iter().any(|formula| formula.reads_both_cells()),
        reads_time: setup.clock != Clock::STOPPED || formulas.iter().any(|it| it.reads_time()),
        formulas,
        clock: setup.clock,
        has_things: tiles.iter().flatten().any(|tile| tile.behavior.is_some()),
        acting_after_moves: acting.map(|(number, _)| Tile(number)).collect(),
        directions: moves.directions(),
        moves: MoveRules {
            kinds: moves.kinds,
            steering: steers.then_some(moves.steering),
            needs_stairs: moves.needs_stairs,
        },
        tiles,
        keys,
        numbered,
        floor,
        carry_limit,
        border,
        is_simple,
        cache: Default::default(),
    };
    if let Some(escapes) = &file.escapes {
        escapes.check(&legend, reader.is_some()).map_err(within("escapes"))?;
    }
    let output = Output::new(&file.output, aim.yes_no).map_err(within("output"))?;
    layout.check_borders(&legend).map_err(within("input"))?;
    file.limits.check(setup, &layout).map_err(within("limits"))?;
    let (source, legend) = (source.clone(), Arc::new(legend));
    Ok(Rules {
        source,
        defined: Vec::new(),
        legend,
        movement,
        reader,
        start,
        start_tiles,
        heading,
        enters_start: start_fields.enters,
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
        let info = tile::build(&entry.name, entry.bindings, registry, setup);
        tiles[entry.tile.index()] = Some(info.map_err(|error| entry.blame(error))?);
    }
    for entry in entries {
        let others = entries.iter().map(|other| (other.tile, other.bindings));
        tile::relate(&mut tiles, entry.tile, entry.bindings, others)
            .map_err(|it| entry.blame(it))?;
    }
    setup.tile_name.clear();
    setup.tile_value = None;
    Ok(tiles)
}

/// Where cells are numbers, a key such as `"-1"` would silently bind `-` and `1`.
fn refuse_negative_keys(source: &Source) -> Result<(), Error> {
    let mut keys = source.cells.values().map(|cell| &*cell.key);
    let Some(key) = keys.find(|key| key.parse::<i64>().is_ok_and(i64::is_negative)) else {
        return Ok(());
    };
    let count = if key.len() == 2 { "two" } else { "several" };
    let help = format!("in [input], write values = {{ rule = \"wall\", if = \"value == {key}\" }}");
    let error = Error::new(format!("`{key}` is {count} glyphs, not a number")).with_help(help);
    Err(error.in_field(key).blaming_name())
}

/// Applies `[inventory]`, and returns what is held at the start.
fn declare_items(source: &Source, setup: &mut Setup) -> Result<Vec<(Item, Number)>, Error> {
    let mut starting = Vec::new();
    for (name, (key, fields)) in &source.items {
        let key = &**key;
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
            setup.info(item).capacity = max;
        }
        if fields.kind == Some(ItemKind::Kept) && setup.kinds.get(name) != Some(&ItemKind::Kept) {
            let error = Error::new(format!("`{name}` is declared kept, but is used as a number"));
            return Err(error.with_help("declare it \"counted\"").in_field(key));
        }
    }
    Ok(starting)
}

/// An item of `[inventory]` that has no `kind` and that nothing uses is most likely misspelt.
/// `setup.asked_items` must hold the items that the moves use.
fn check_declared_items(
    source: &Source,
    tiles: &[Option<TileInfo>],
    setup: &Setup,
) -> Result<(), Error> {
    if setup.has_reader || setup.outdated || source.items.is_empty() {
        return Ok(());
    }
    let items = tiles.iter().flatten().flat_map(|tile| &tile.items).chain(&setup.asked_items);
    let used: BTreeSet<&str> = items.map(|&item| setup.name_of(item)).collect();
    for (name, (key, fields)) in &source.items {
        if fields.kind.is_none() && !used.contains(name.as_str()) {
            let error = Error::unknown("item", name, used)
                .with_help("no cell or move uses it; give it a `kind` to declare it");
            return Err(error.in_field(&**key).blaming_name());
        }
    }
    Ok(())
}

/// A start's glyph that `[cells]` does not bind is floor, so what spreads over floor takes it too.
fn spread_over_starts(tiles: &mut [Option<TileInfo>], floor: Tile, starts: &[Tile]) {
    for behavior in tiles.iter_mut().flatten().filter_map(|tile| tile.behavior.as_mut()) {
        if let Motion::Spreads { over, .. } = &mut Arc::make_mut(behavior).motion
            && over.contains(&floor)
        {
            over.extend(starts);
        }
    }
}

/// The floor that taken things leave: `.` if that is plain, else any plain glyph but the start's.
fn floor(tiles: &[Option<TileInfo>], starts: &[Tile], bare: Tile) -> Tile {
    let is_plain = |tile: &Tile| {
        tiles[tile.index()].as_ref().is_some_and(|info| {
            let has_a_meaning = info.role.is_marked_ground() || info.behavior.is_some();
            info.properties.contains(Properties::FLOOR) && !has_a_meaning
        })
    };
    let mut candidates = [b'.'.into()].into_iter().chain(0..bare.0).map(Tile);
    candidates.find(|tile| is_plain(tile) && !starts.contains(tile)).unwrap_or(bare)
}
