//! A puzzle with its tiles and objects painted onto its cells.

use std::collections::{BTreeMap, BTreeSet};

use super::canvas::Canvas;
use super::footprint::{Footprint, home_cell};
use super::handlers::{AppliedMapping, Matched, ProbedHandler};
use super::links::{LinkTable, Occurrence, RoomCell};
use super::puzzle::{PlacedRoom, Puzzle};
use crate::error::Error;
use crate::format::editors::geometry::{MapCell, MapRect};
use crate::format::editors::map::{EditorMap, TileLayer};
use crate::rule::Properties;

/// The work of finding an outline's cells in one row, against that of painting one cell.
const EFFORT_WEIGHT: u64 = 16;

/// What a piece of the canvas stands for.
#[derive(Clone, Copy)]
pub(super) enum CanvasPiece<'a> {
    Element(PaintedElement<'a>),
    /// The mark on this cell, which a handler or a link leads to.
    Target(MapCell),
}

#[derive(Clone, Copy)]
pub(super) struct PaintedElement<'a> {
    pub(super) matched: &'a Matched<'a>,
    /// Whether it has several cells, which are all used up together.
    pub(super) is_wide: bool,
    /// The cell of the puzzle that its link leads to.
    pub(super) arrival: Option<MapCell>,
}

pub(super) struct Painting<'a> {
    pub(super) applied: &'a AppliedMapping<'a>,
    pub(super) links: &'a LinkTable,
    pub(super) canvas: Canvas,
    /// By the canvas's numbers for its pieces.
    pub(super) pieces: Vec<CanvasPiece<'a>>,
    pub(super) starts: Vec<MapCell>,
    /// The name of the tile of each cell that a handler or a link leads to.
    pub(super) target_names: BTreeMap<MapCell, String>,
    /// The cell of each object that a handler leads to, by its label.
    pub(super) target_cells: BTreeMap<&'a str, MapCell>,
    /// What takes the cells of each room to the puzzle's.
    shifts: BTreeMap<usize, MapCell>,
}

impl<'a> Painting<'a> {
    pub(super) fn new(
        map: &'a EditorMap,
        puzzle: &Puzzle,
        applied: &'a AppliedMapping<'a>,
        links: &'a LinkTable,
    ) -> Result<Self, Error> {
        let mut painting = Self {
            applied,
            links,
            canvas: Canvas::new(&puzzle.area)?,
            pieces: Vec::new(),
            starts: Vec::new(),
            target_names: BTreeMap::new(),
            target_cells: BTreeMap::new(),
            shifts: puzzle.rooms.iter().map(|placed| (placed.room, placed.shift)).collect(),
        };
        for placed in &puzzle.rooms {
            painting.canvas.open(&placed.area.shifted(placed.shift));
        }
        let mut linked_starts = BTreeSet::new();
        for placed in &puzzle.rooms {
            let earlier_starts = painting.starts.len();
            let mut first = 0;
            for layer in &map.rooms[placed.room].tile_layers {
                painting.paint_layer(placed, layer, first)?;
                first += layer.kinds.len();
            }
            for (index, matched) in applied.matches[placed.room].iter().enumerate().skip(first) {
                if let Some(matched) = matched {
                    painting.paint_object(placed, matched, index)?;
                }
            }
            if map.rooms[placed.room].is_only_linked {
                linked_starts.extend(&painting.starts[earlier_starts..]);
            }
        }
        painting.mark_targets(map, puzzle)?;
        painting.settle_starts(linked_starts);
        Ok(painting)
    }

    fn add(&mut self, paint: CanvasPiece<'a>) -> usize {
        self.pieces.push(paint);
        self.pieces.len() - 1
    }

    /// Whether painting `matched` would change nothing but for its link, as with floor on floor.
    fn is_idle(&self, matched: &Matched) -> bool {
        let is_floor =
            matched.handlers.iter().all(|&number| self.applied.has(number, Properties::FLOOR));
        let adds_nothing =
            matched.entry.cell.is_none() || (is_floor && self.applied.empty.is_empty());
        adds_nothing && !matched.entry.start && !matched.entry.replaces
    }

    /// Whether `matched`, painted on `areas`, has several cells that must be used up together.
    fn is_wide(&self, matched: &Matched, areas: &[MapRect]) -> bool {
        let handlers = &self.applied.handlers;
        let is_one_cell = matches!(areas, [only] if only.size() == 1) && !spreads(matched);
        !is_one_cell && matched.handlers.iter().any(|&number| handlers[number].is_used_up)
    }

    /// The cell of the puzzle that the link of an element at `cell` of a room leads to, if any.
    fn arrival(&self, room: usize, element: usize, cell: MapCell) -> Option<MapCell> {
        let link = self.links.get(&Occurrence { at: RoomCell { room, cell }, element })?;
        let to = link.as_ref().ok()?;
        let shift = self.shifts.get(&to.room)?;
        Some((to.cell.0 + shift.0, to.cell.1 + shift.1))
    }

    /// Paints a layer whose kinds are the room's elements from the `first` on.
    fn paint_layer(
        &mut self,
        placed: &PlacedRoom,
        layer: &TileLayer,
        first: usize,
    ) -> Result<(), Error> {
        let applied = self.applied;
        let mut brushes = Vec::new();
        for matched in &applied.matches[placed.room][first..][..layer.kinds.len()] {
            brushes.push(match matched {
                Some(matched) if matched.entry.link.is_some() || !self.is_idle(matched) => {
                    Some(self.brush(placed, matched)?)
                }
                _ => None,
            });
        }
        if brushes.iter().all(Option::is_none) {
            return Ok(());
        }
        for chunk in &layer.chunks {
            self.canvas.spend(chunk.area(&placed.area).size())?;
            chunk.each_tile(&placed.area, |cell, kind| match &brushes[kind] {
                Some(brush) if brush.is_plain => self.canvas.put(placed.shifted(cell), brush.piece),
                Some(brush) => self.paint_tile(placed, brush, first + kind, cell),
                None => Ok(()),
            })?;
        }
        Ok(())
    }

    fn brush(&mut self, placed: &PlacedRoom, matched: &'a Matched<'a>) -> Result<Brush<'a>, Error> {
        // From wherever a tile lies, nothing farther off than this is on its island.
        let reach = MapRect::new((0, 0), 1, 1).grown(placed.island.width(), placed.island.height());
        let areas = self.areas(matched, &reach)?;
        let is_wide = self.is_wide(matched, &areas);
        let element = PaintedElement { matched, is_wide, arrival: None };
        let is_plain = areas == [MapRect::new((0, 0), 1, 1)]
            && !spreads(matched)
            && !matched.entry.start
            && matched.entry.link.is_none();
        let piece = self.add(CanvasPiece::Element(element));
        Ok(Brush { element, piece, areas, home: home_cell(matched), is_plain })
    }

    /// Paints one tile of the room's element of this `index`.
    fn paint_tile(
        &mut self,
        placed: &PlacedRoom,
        brush: &Brush<'a>,
        index: usize,
        own: MapCell,
    ) -> Result<(), Error> {
        let matched = brush.element.matched;
        let arrival = self.arrival(placed.room, index, own);
        if arrival.is_none() && self.is_idle(matched) {
            return Ok(());
        }
        let home = (own.0 + brush.home.0, own.1 + brush.home.1);
        if matched.entry.start && placed.area.contains(home) {
            self.starts.push(placed.shifted(home));
        }
        let piece = match brush.element.is_wide || arrival.is_some() {
            true => self.add(CanvasPiece::Element(PaintedElement { arrival, ..brush.element })),
            false => brush.piece,
        };
        self.canvas.spend(brush.areas.len() as u64)?;
        for area in &brush.areas {
            self.spread(placed, &area.shifted(own), matched, piece)?;
        }
        Ok(())
    }

    /// Paints the room's element of this `index`, which is an object.
    fn paint_object(
        &mut self,
        placed: &PlacedRoom,
        matched: &'a Matched<'a>,
        index: usize,
    ) -> Result<(), Error> {
        let anchor = matched.element.cell;
        let arrival = self.arrival(placed.room, index, anchor);
        if arrival.is_none() && self.is_idle(matched) {
            return Ok(());
        }
        if matched.entry.start && placed.area.contains(anchor) {
            self.starts.push(placed.shifted(anchor));
        }
        // An object may reach into a room that adjoins its own.
        let areas =
            self.areas(matched, &placed.island.shifted((-placed.shift.0, -placed.shift.1)))?;
        let is_wide = self.is_wide(matched, &areas);
        let piece = self.add(CanvasPiece::Element(PaintedElement { matched, is_wide, arrival }));
        for area in &areas {
            self.spread(placed, area, matched, piece)?;
        }
        Ok(())
    }

    fn areas(&mut self, matched: &Matched, bounds: &MapRect) -> Result<Vec<MapRect>, Error> {
        let footprint = Footprint::of(matched);
        self.canvas.spend(footprint.effort(bounds).saturating_mul(EFFORT_WEIGHT))?;
        Ok(footprint.areas(bounds))
    }

    /// Paints `area` of a room, and the cells that the entry's `grow` and `beside` add.
    fn spread(
        &mut self,
        placed: &PlacedRoom,
        area: &MapRect,
        matched: &Matched,
        piece: usize,
    ) -> Result<(), Error> {
        let [across, down] = matched.entry.grow;
        let area = area.shifted(placed.shift).grown(across.into(), down.into());
        if matched.entry.beside {
            self.canvas.paint(&area.grown(1, 0).within(&placed.island), piece)?;
            self.canvas.paint(&area.grown(0, 1).within(&placed.island), piece)
        } else {
            self.canvas.paint(&area.within(&placed.island), piece)
        }
    }

    /// Gives a tile of its own to each cell that something leads to, since handlers name tiles.
    fn mark_targets(&mut self, map: &'a EditorMap, puzzle: &Puzzle) -> Result<(), Error> {
        let applied = self.applied;
        let labels: BTreeSet<&String> =
            applied.handlers.iter().flat_map(|handler| &handler.targets).collect();
        for placed in &puzzle.rooms {
            for object in &map.rooms[placed.room].objects {
                let cell = placed.shifted(object.anchor);
                if labels.contains(&object.label) && placed.island.contains(cell) {
                    self.target_cells.insert(&object.label, cell);
                    self.target_names.entry(cell).or_insert_with(|| object.label.clone());
                }
            }
        }
        for cell in self.arrivals() {
            let name = || format!("arrival at {}", puzzle.describe(cell));
            self.target_names.entry(cell).or_insert_with(name);
        }
        for cell in Vec::from_iter(self.target_names.keys().copied()) {
            let piece = self.add(CanvasPiece::Target(cell));
            self.canvas.paint(&MapRect::new(cell, 1, 1), piece)?;
        }
        Ok(())
    }

    /// The cells that links lead to.
    fn arrivals(&self) -> BTreeSet<MapCell> {
        self.elements().filter_map(|(_, element)| element.arrival).collect()
    }

    /// Maps often mark where the player arrives as they mark the start, so a start that a link
    /// leads to gives way to any other. Then the `linked_starts`, which are those of maps that
    /// were not opened, give way to the rest.
    fn settle_starts(&mut self, linked_starts: BTreeSet<MapCell>) {
        self.starts.sort_unstable();
        self.starts.dedup();
        for lesser in [self.arrivals(), linked_starts] {
            if self.starts.iter().any(|start| !lesser.contains(start)) {
                self.starts.retain(|start| !lesser.contains(start));
            }
        }
    }

    /// Every element that was painted, with the number of its piece.
    pub(super) fn elements(&self) -> impl Iterator<Item = (usize, PaintedElement<'a>)> {
        (0..self.pieces.len()).filter_map(|piece| self.element(piece))
    }

    fn element(&self, piece: usize) -> Option<(usize, PaintedElement<'a>)> {
        match self.pieces[piece] {
            CanvasPiece::Element(element) => Some((piece, element)),
            CanvasPiece::Target(_) => None,
        }
    }

    /// The elements of a stack that are not replaced, in the order of their entries.
    pub(super) fn elements_in(&self, stack: u32) -> Vec<(usize, PaintedElement<'a>)> {
        let pieces = self.canvas.pieces(stack);
        let mut elements: Vec<_> = pieces.filter_map(|piece| self.element(piece)).collect();
        if elements.iter().any(|(_, element)| element.matched.entry.replaces) {
            elements.retain(|(_, element)| element.matched.entry.replaces);
        }
        elements.sort_by_key(|&(piece, element)| (element.matched.rank, piece));
        elements.dedup_by_key(|&mut (piece, _)| piece);
        elements
    }

    /// Whether the cells that have this stack are walls.
    pub(super) fn is_wall(&self, stack: u32) -> bool {
        let elements = self.elements_in(stack);
        if elements.is_empty() {
            return self
                .applied
                .empty
                .iter()
                .any(|&number| self.applied.has(number, Properties::WALL));
        }
        elements.iter().any(|(_, element)| self.applied.is_wall(element.matched))
    }

    /// Every handler of an element that was painted.
    pub(super) fn handlers_in_use(
        &self,
    ) -> impl Iterator<Item = (&'a Matched<'a>, &'a ProbedHandler)> {
        let handlers = &self.applied.handlers;
        self.elements().flat_map(move |(_, PaintedElement { matched, .. })| {
            matched.handlers.iter().map(move |&number| (matched, &handlers[number]))
        })
    }

    pub(super) fn may_have_exit(&self) -> bool {
        let empty = self.applied.empty.iter().map(|&number| &self.applied.handlers[number]);
        let in_use = self.handlers_in_use().map(|(_, handler)| handler);
        in_use.chain(empty).any(|handler| handler.may_be_exit)
    }
}

/// How one kind of tile is painted.
struct Brush<'a> {
    element: PaintedElement<'a>,
    /// The piece that its tiles share, unless they are wide or are links.
    piece: usize,
    /// What a tile covers and the cell that stands for it, counted from its own cell.
    areas: Vec<MapRect>,
    home: MapCell,
    /// Whether there is nothing to do but to put the piece on the tile's own cell.
    is_plain: bool,
}

fn spreads(matched: &Matched) -> bool {
    matched.entry.grow != [0, 0] || matched.entry.beside
}
