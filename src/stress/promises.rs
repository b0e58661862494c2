//! What `[limits]` promises of a case's glyphs: the test for it, and the mending of a case that fails it.
//!
//! A *quota* bounds how many cells hold some glyphs. A *pin* is a cell whose glyph is fixed.

use super::case::is_on_border;
use super::palette::{Palette, known_tiles_of, tiles_of};
use crate::model::{Grid, Position, Tile};
use crate::random::Random;
use crate::ruleset::{Anchor, Band, Case, RuleSet, Span, Start};

/// How many cells may hold any of `tiles`.
#[derive(Clone, Debug)]
struct Quota {
    tiles: Vec<Tile>,
    span: Span,
}

#[derive(Clone, Debug)]
pub(super) struct Promises {
    quotas: Vec<Quota>,
    /// For each k, the tiles that come with it.
    series: Vec<Vec<Tile>>,
    /// Groups of tiles that are all equally frequent.
    equal: Vec<Vec<Tile>>,
    pub(super) border: Option<Tile>,
    /// The pins of the whole map, and those of each floor. A later one overrides an earlier one.
    anchors: Vec<(Anchor, Tile)>,
    cells: Vec<(Band, Tile)>,
    /// What the rewrites look for. They are pinned side by side in the middle of the first floor.
    patterns: Vec<Grid>,
    /// The only tiles that the cells of a band may hold, unless they are pins.
    bands: Vec<(Band, Vec<Tile>)>,
    doors_have_keys: bool,
    /// The number of tiles in the rule set.
    kinds: usize,
}

impl Promises {
    pub(super) fn new(rules: &RuleSet, palette: &Palette) -> Self {
        let limits = rules.limits();
        let tile = |glyph: char| rules.tile(&glyph.to_string());
        // A fixed start or goal stands on floor, or on whatever the terrain puts there.
        let ends = rules.anchors().into_iter().flatten().filter(|_| palette.terrain.is_empty());
        let corners = limits.corners().filter_map(|(anchor, glyph)| Some((anchor, tile(glyph)?)));
        let equal = limits.equal.iter().flatten().map(|glyphs| known_tiles_of(glyphs, rules));
        Self {
            quotas: quotas(rules, palette),
            series: series(rules),
            equal: equal.filter(|tiles| !tiles.is_empty()).collect(),
            border: limits.border().and_then(tile),
            anchors: ends.map(|anchor| (anchor, palette.floor)).chain(corners).collect(),
            cells: limits.cells().filter_map(|(band, glyph)| Some((band, tile(glyph)?))).collect(),
            patterns: rules.layout().rewrites.iter().map(|rewrite| rewrite.from.clone()).collect(),
            bands: limits.bands().map(|(band, text)| (band, known_tiles_of(text, rules))).collect(),
            doors_have_keys: limits.doors_have_keys.unwrap_or(false),
            kinds: rules.legend().tiles.len(),
        }
    }

    pub(super) fn has_series(&self) -> bool {
        !self.series.is_empty()
    }

    /// Whether a case cannot do without some cell of `tile`'s kind.
    pub(super) fn requires(&self, tile: Tile) -> bool {
        self.quotas.iter().any(|quota| quota.span.min > 0 && quota.tiles.contains(&tile))
            || self.series.iter().flatten().any(|&member| member == tile)
    }

    /// The tile that `cell` must hold, if any.
    pub(super) fn pin(&self, case: &Case, cell: Position) -> Option<Tile> {
        if let Some(&(_, tile)) = self.cells.iter().find(|(band, _)| band.contains(case, cell)) {
            return Some(tile);
        }
        if let Some(&(_, tile)) = self.anchors.iter().rfind(|(at, _)| at.on(&case.grid) == cell) {
            return Some(tile);
        }
        if self.border.is_some() && is_on_border(case.size(), cell) {
            return self.border;
        }
        self.pattern_cells(case).find(|&(at, _)| at == cell).map(|(_, tile)| tile)
    }

    /// The cells of the patterns. In a small grid, some are off it.
    fn pattern_cells(&self, case: &Case) -> impl Iterator<Item = (Position, Tile)> {
        let (height, width) = case.size();
        let mut left = width.saturating_sub(self.patterns.iter().map(Grid::width).sum()) / 2;
        self.patterns.iter().flat_map(move |pattern| {
            let corner = Position::new(height.saturating_sub(pattern.height()) / 2, left);
            left += pattern.width();
            pattern.iter().map(move |(cell, tile)| {
                (Position::new(corner.row + cell.row, corner.column + cell.column), tile)
            })
        })
    }

    /// Each cell that breaks a pin or a band, with a tile that would not.
    fn misplaced(&self, case: &Case, palette: &Palette) -> Vec<(Position, Tile)> {
        let grid = &case.grid;
        let mut suspects: Vec<Position> = self.anchors.iter().map(|(at, _)| at.on(grid)).collect();
        suspects.extend(self.pattern_cells(case).map(|(cell, _)| cell));
        if self.border.is_some() || !self.cells.is_empty() || !self.bands.is_empty() {
            suspects.extend(grid.iter().map(|(cell, _)| cell));
        }
        let mut misplaced = Vec::new();
        for cell in suspects {
            let Some(tile) = grid.get(cell) else { continue };
            let forbids = |(band, tiles): &(Band, Vec<Tile>)| {
                band.contains(case, cell) && !tiles.contains(&tile)
            };
            match self.pin(case, cell) {
                Some(pin) if pin != tile => misplaced.push((cell, pin)),
                None if self.bands.iter().any(forbids) => misplaced.push((cell, palette.floor)),
                _ => {}
            }
        }
        misplaced
    }

    pub(super) fn hold(&self, case: &Case, palette: &Palette) -> bool {
        let counts = case.grid.tile_counts(self.kinds);
        let occur = |tiles: &[Tile], times| tiles.iter().all(|tile| counts[tile.index()] == times);
        let k = self.series.iter().take_while(|tiles| occur(tiles, 1)).count();
        self.quotas.iter().all(|quota| quota.span.contains(total(&counts, &quota.tiles)))
            && (k > 0 || self.series.is_empty())
            && self.series[k..].iter().all(|tiles| occur(tiles, 0))
            && self.equal.windows(2).all(|two| total(&counts, &two[0]) == total(&counts, &two[1]))
            && self.misplaced(case, palette).is_empty()
            && self.pattern_cells(case).all(|(cell, tile)| case.grid.get(cell) == Some(tile))
            && self.keyless_doors(case, palette).is_empty()
    }

    fn keyless_doors(&self, case: &Case, palette: &Palette) -> Vec<Tile> {
        if !self.doors_have_keys {
            return Vec::new();
        }
        let counts = case.grid.tile_counts(self.kinds);
        let mut doors = Vec::new();
        for lock in &palette.locks {
            if total(&counts, &lock.keys) == 0 && !case.keys.contains(&lock.item) {
                doors.extend(lock.doors.iter().filter(|door| counts[door.index()] > 0));
            }
        }
        doors
    }

    /// Changes as few cells as it readily can to keep the promises. A grid may be too small for them.
    pub(super) fn mend(&self, case: &mut Case, palette: &Palette, random: &mut Random) {
        for (cell, tile) in self.misplaced(case, palette) {
            case.grid.set(cell, tile);
        }
        let counts = case.grid.tile_counts(self.kinds);
        let mut quotas = self.series_quotas(&counts);
        quotas.extend_from_slice(&self.quotas);
        for quota in &quotas {
            if let Some(max) = quota.span.max.filter(|&max| total(&counts, &quota.tiles) > max) {
                self.thin_out(case, &quota.tiles, max, palette, random);
            }
        }
        for quota in quotas.iter().filter(|quota| quota.span.min > 0) {
            let present = total(&case.grid.tile_counts(self.kinds), &quota.tiles);
            if present < quota.span.min {
                self.add(case, &quota.tiles, (quota.span.min - present) as usize, palette, random);
            }
        }
        let count = |tiles: &Vec<Tile>| total(&case.grid.tile_counts(self.kinds), tiles);
        if let Some(fewest) = self.equal.iter().map(count).min() {
            for tiles in &self.equal {
                self.thin_out(case, tiles, fewest, palette, random);
            }
        }
        for door in self.keyless_doors(case, palette) {
            for cell in case.grid.find(door) {
                case.grid.set(cell, palette.floor);
            }
        }
    }

    /// The series as quotas: one of each tile up to the last that is present, and none after it.
    fn series_quotas(&self, counts: &[u32]) -> Vec<Quota> {
        let last = self.series.iter().rposition(|tiles| total(counts, tiles) > 0).unwrap_or(0);
        let mut quotas = Vec::new();
        for (index, tiles) in self.series.iter().enumerate() {
            let span = Span::exactly(u32::from(index <= last));
            quotas.extend(tiles.iter().map(|&tile| Quota { tiles: vec![tile], span }));
        }
        quotas
    }

    /// Clears cells of `tiles` until `most` are left.
    fn thin_out(
        &self,
        case: &mut Case,
        tiles: &[Tile],
        most: u32,
        palette: &Palette,
        random: &mut Random,
    ) {
        let mut cells: Vec<Position> =
            tiles.iter().flat_map(|&tile| case.grid.find(tile)).collect();
        let excess = cells.len().saturating_sub(most as usize);
        cells.retain(|&cell| self.pin(case, cell).is_none());
        random.keep(&mut cells, excess);
        let filler = if tiles.contains(&palette.floor) { palette.wall } else { palette.floor };
        for cell in cells {
            case.grid.set(cell, filler);
        }
    }

    /// Puts `count` of `tiles` on floor if there is enough, or else on anything that can be spared.
    fn add(
        &self,
        case: &mut Case,
        tiles: &[Tile],
        count: usize,
        palette: &Palette,
        random: &mut Random,
    ) {
        let is_free = |cell, tile| !tiles.contains(&tile) && self.pin(case, cell).is_none();
        let mut cells = case.grid.find(palette.floor);
        cells.retain(|&cell| is_free(cell, palette.floor));
        if cells.len() < count {
            let spare = case
                .grid
                .iter()
                .filter(|&(cell, tile)| is_free(cell, tile) && !self.requires(tile));
            cells = spare.map(|(cell, _)| cell).collect();
        }
        random.keep(&mut cells, count);
        for cell in cells {
            case.grid.set(cell, tiles[random.index(tiles.len())]);
        }
    }
}

/// The quotas that the rule file states, and then those for the start and the exits.
fn quotas(rules: &RuleSet, palette: &Palette) -> Vec<Quota> {
    const USUAL_WALKERS: u32 = 4;
    let limits = rules.limits();
    let mut stated = Vec::new();
    for (glyphs, &span) in limits.count.iter().flatten() {
        let mut tiles = known_tiles_of(glyphs, rules);
        tiles.sort_unstable();
        tiles.dedup();
        if !tiles.is_empty() {
            stated.push(Quota { tiles, span });
        }
    }
    for (glyphs, &span) in limits.each.iter().flatten() {
        let tiles = known_tiles_of(glyphs, rules);
        stated.extend(tiles.into_iter().map(|tile| Quota { tiles: vec![tile], span }));
    }
    let is_stated = |tiles: &[Tile]| {
        stated.iter().any(|quota| quota.tiles.iter().all(|tile| tiles.contains(tile)))
    };
    let mut implied = Vec::new();
    if let Start::Glyph { several, .. } = rules.start() {
        let tiles = rules.start_tiles().to_vec();
        let max = if several { (!is_stated(&tiles)).then_some(USUAL_WALKERS) } else { Some(1) };
        implied.push(Quota { tiles, span: Span { min: 1, max } });
    }
    if rules.goal().asks_for_exit() && !palette.exits.is_empty() && !is_stated(&palette.exits) {
        implied.push(Quota { tiles: palette.exits.clone(), span: Span::at_least(1) });
    }
    [stated, implied].concat()
}

/// The k-th tile of each run of the series, for each k up to the first with a glyph that is missing.
fn series(rules: &RuleSet) -> Vec<Vec<Tile>> {
    let runs: Vec<_> =
        rules.limits().series.iter().flatten().map(|run| tiles_of(run, rules)).collect();
    let column = |index: usize| runs.iter().map(|run| *run.get(index)?).collect();
    (0..runs.first().map_or(0, Vec::len)).map_while(column).collect()
}

fn total(counts: &[u32], tiles: &[Tile]) -> u32 {
    tiles.iter().map(|tile| counts[tile.index()]).sum()
}
