//! A puzzle with its tiles and objects laid on its cells.

use super::canvas::Canvas;
use super::handlers::{Handlers, Piece};
use super::puzzle::{Part, Puzzle};
use crate::error::Error;
use crate::format::editors::map::{Map, Object, Sheet};
use crate::format::editors::mapping::{Cover, Entry};
use crate::format::editors::shape::{Area, Cell};
use crate::rule::Properties;

/// What a stack is made of.
pub(super) enum Laid<'a> {
    /// A piece, and whether all its cells are used up together.
    Piece(&'a Piece<'a>, bool),
    /// The label of an object that a handler leads to.
    Target(&'a str),
}

pub(super) struct Scene<'a> {
    pub(super) handlers: &'a Handlers<'a>,
    pub(super) canvas: Canvas,
    pub(super) laid: Vec<Laid<'a>>,
    pub(super) starts: Vec<Cell>,
}

impl<'a> Scene<'a> {
    pub(super) fn new(
        map: &'a Map,
        puzzle: &Puzzle,
        handlers: &'a Handlers<'a>,
    ) -> Result<Self, Error> {
        let mut scene = Self {
            handlers,
            canvas: Canvas::new(&puzzle.area)?,
            laid: Vec::new(),
            starts: Vec::new(),
        };
        puzzle.parts.iter().for_each(|part| scene.canvas.open(&part.area.shifted(part.shift)));
        for part in &puzzle.parts {
            let (room, mut pieces) = (&map.rooms[part.room], &handlers.pieces[part.room][..]);
            for sheet in &room.sheets {
                scene.lay_sheet(
                    part,
                    sheet,
                    pieces.split_off(..sheet.kinds.len()).unwrap_or_default(),
                )?;
            }
            for (object, piece) in room.objects.iter().zip(pieces) {
                piece.iter().try_for_each(|piece| scene.lay_object(puzzle, part, object, piece))?;
            }
        }
        let targets: std::collections::BTreeSet<_> =
            handlers.all.iter().flat_map(|handler| &handler.targets).collect();
        for part in &puzzle.parts {
            for object in
                map.rooms[part.room].objects.iter().filter(|object| targets.contains(&object.label))
            {
                let number = scene.add(Laid::Target(&object.label));
                scene.canvas.paint(&Area::new(part.shifted(object.anchor), 1, 1), number)?;
            }
        }
        scene.starts.sort_unstable();
        scene.starts.dedup();
        Ok(scene)
    }

    fn add(&mut self, laid: Laid<'a>) -> usize {
        self.laid.push(laid);
        self.laid.len() - 1
    }

    /// Whether laying `piece` would change nothing, as with floor on floor.
    fn is_idle(&self, piece: &Piece) -> bool {
        let is_floor =
            piece.handlers.iter().all(|&number| self.handlers.any(&[number], Properties::FLOOR));
        let is_ignored = piece.entry.cell.is_none() && !piece.entry.start;
        !piece.entry.replaces
            && (is_ignored || (is_floor && !piece.entry.start && self.handlers.empty.is_empty()))
    }

    fn is_used_up(&self, piece: &Piece) -> bool {
        piece.handlers.iter().any(|&number| self.handlers.all[number].is_used_up)
    }

    fn lay_sheet(
        &mut self,
        part: &Part,
        sheet: &Sheet,
        pieces: &'a [Option<Piece<'a>>],
    ) -> Result<(), Error> {
        let mut kinds = Vec::new();
        for piece in pieces {
            let piece = piece.as_ref().filter(|piece| !self.is_idle(piece));
            kinds.push(piece.map(|piece| (piece, self.add(Laid::Piece(piece, false)))));
        }
        for patch in sheet.patches.iter().filter(|_| kinds.iter().any(Option::is_some)) {
            self.canvas.spend(patch.area(&part.area).size())?;
            patch.each_tile(&part.area, |cell, kind| {
                let Some((piece, number)) = kinds[kind] else { return Ok(()) };
                let cell = part.shifted(cell);
                if piece.entry.start {
                    self.starts.push(cell);
                }
                if piece.entry.grow == [0, 0] && !piece.entry.beside {
                    return self.canvas.put(cell, number);
                }
                let number = if self.is_used_up(piece) {
                    self.add(Laid::Piece(piece, true))
                } else {
                    number
                };
                self.spread(&Area::new(cell, 1, 1), piece.entry, number)
            })?;
        }
        Ok(())
    }

    fn lay_object(
        &mut self,
        puzzle: &Puzzle,
        part: &Part,
        object: &Object,
        piece: &'a Piece<'a>,
    ) -> Result<(), Error> {
        if self.is_idle(piece) {
            return Ok(());
        }
        // An object may reach into the next room.
        let bounds = puzzle.area.shifted((-part.shift.0, -part.shift.1));
        if piece.entry.start && part.area.contains(object.anchor) {
            self.starts.push(part.shifted(object.anchor));
        }
        self.canvas.spend(object.shape.effort(&bounds).saturating_mul(16))?;
        let areas = match piece.entry.cover {
            Cover::Most if piece.entry.cell.is_some() => {
                object.shape.mostly_covered(object.anchor, &bounds)
            }
            Cover::Touched => object.shape.touched(&bounds),
            Cover::Most | Cover::One => vec![Area::new(object.anchor, 1, 1)],
        };
        let is_wide = !matches!(&areas[..], [only] if only.size() == 1)
            || piece.entry.grow != [0, 0]
            || piece.entry.beside;
        let number = self.add(Laid::Piece(piece, is_wide && self.is_used_up(piece)));
        areas
            .iter()
            .try_for_each(|area| self.spread(&area.shifted(part.shift), piece.entry, number))
    }

    fn spread(&mut self, area: &Area, entry: &Entry, number: usize) -> Result<(), Error> {
        let area = area.grown(entry.grow[0].into(), entry.grow[1].into());
        match entry.beside {
            true => [area.grown(1, 0), area.grown(0, 1)]
                .iter()
                .try_for_each(|area| self.canvas.paint(area, number)),
            false => self.canvas.paint(&area, number),
        }
    }

    /// The pieces of a stack that have a say, in the order of their entries, each with its number.
    pub(super) fn pieces(&self, stack: u32) -> Vec<(usize, &'a Piece<'a>)> {
        let piece = |number| {
            if let Laid::Piece(piece, _) = self.laid[number] { Some((number, piece)) } else { None }
        };
        let mut pieces: Vec<(usize, &Piece)> =
            self.canvas.pieces(stack).filter_map(piece).collect();
        if pieces.iter().any(|(_, piece)| piece.entry.replaces) {
            pieces.retain(|(_, piece)| piece.entry.replaces);
        }
        pieces.sort_by_key(|&(number, piece)| (piece.rank, number));
        pieces.dedup_by_key(|&mut (number, _)| number);
        pieces
    }

    /// Every handler of a piece that was laid.
    pub(super) fn handlers_in_use(
        &self,
    ) -> impl Iterator<Item = (&'a Piece<'a>, &'a super::handlers::Handler)> {
        let all = &self.handlers.all;
        let pieces = self
            .laid
            .iter()
            .filter_map(|laid| if let Laid::Piece(piece, _) = *laid { Some(piece) } else { None });
        pieces
            .flat_map(move |piece| piece.handlers.iter().map(move |&number| (piece, &all[number])))
    }
}
