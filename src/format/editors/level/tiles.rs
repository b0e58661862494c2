//! From the stacks of a painting to the tiles of a level.

use std::collections::BTreeMap;

use super::canvas::VOID;
use super::painting::{CanvasPiece, Painting};
use super::puzzle::Puzzle;
use crate::error::Error;
use crate::format::editors::geometry::MapCell;
use crate::model::Tile;
use crate::rule::Properties;
use crate::ruleset::{Binding, Bindings, LevelBuilder};

/// All that tells one tile from another.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
struct TileSpec {
    is_void: bool,
    handlers: Vec<usize>,
    /// The wide pieces that are used up with it.
    wide_pieces: Vec<usize>,
    /// Its one cell, if something leads there.
    target: Option<MapCell>,
    /// Where its link leads, and what the link is called.
    link: Option<(MapCell, String)>,
}

/// Defines the tile of each stack that is in use. Plain floor needs none. `used` has a cell for
/// each of those stacks.
pub(super) fn define(
    painting: &Painting,
    puzzle: &Puzzle,
    used: &[(u32, MapCell)],
    builder: &mut LevelBuilder,
) -> Result<Vec<Option<Tile>>, Error> {
    let mut stacks = BTreeMap::<TileSpec, Vec<(u32, MapCell)>>::new();
    for &(stack, cell) in used {
        stacks.entry(TileSpec::of(painting, stack)).or_default().push((stack, cell));
    }
    stacks.remove(&TileSpec::default());

    let mut uses = BTreeMap::new();
    let names: Vec<String> = stacks.keys().map(|spec| spec.name(painting, &mut uses)).collect();
    let mut names_of_piece = BTreeMap::<usize, Vec<&String>>::new();
    for (spec, name) in stacks.keys().zip(&names) {
        for &piece in &spec.wide_pieces {
            names_of_piece.entry(piece).or_default().push(name);
        }
    }
    let mut tiles = vec![None; painting.canvas.stack_count()];
    for ((spec, stacks), name) in stacks.iter().zip(&names) {
        if spec.loses_a_handler(painting) {
            let words = spec.words(painting);
            let message =
                format!("`{words}` share a cell, which is plain floor once one of them is taken");
            builder.unmatched(message, [puzzle.position(stacks[0].1)]);
        }
        let tile = builder.define(name, spec.bindings(painting, &names_of_piece)?)?;
        for &(stack, _) in stacks {
            tiles[stack as usize] = Some(tile);
        }
    }
    Ok(tiles)
}

impl TileSpec {
    fn of(painting: &Painting, stack: u32) -> Self {
        if stack == VOID {
            return Self { is_void: true, ..Self::default() };
        }
        let applied = painting.applied;
        let target = painting.canvas.pieces(stack).find_map(|piece| match painting.pieces[piece] {
            CanvasPiece::Target(cell) => Some(cell),
            CanvasPiece::Element(_) => None,
        });
        let mut spec = Self { target, ..Self::default() };
        let elements = painting.elements_in(stack);
        if elements.is_empty() {
            spec.handlers.clone_from(&applied.empty);
        }
        for (piece, element) in elements {
            spec.handlers.extend(&element.matched.handlers);
            if element.is_wide {
                spec.wide_pieces.push(piece);
            }
            if let (Some(cell), None) = (element.arrival, &spec.link) {
                let name = element.matched.element.thing.names().next().unwrap_or("link");
                spec.link = Some((cell, name.to_lowercase()));
            }
        }
        let mut handlers = spec.handlers.iter().copied();
        if let Some(wall) = handlers.find(|&number| applied.has(number, Properties::WALL)) {
            return Self { handlers: vec![wall], target, ..Self::default() };
        }
        spec.handlers.retain(|&number| !applied.has(number, Properties::FLOOR));
        // An exit or a kept door that is drawn twice is one, but two keys are two.
        spec.handlers.dedup_by(|a, b| a == b && applied.has(*a, Properties::SIMPLE));
        spec
    }

    /// `names_of_piece` has the names of all the tiles that each wide piece lies on.
    fn bindings(
        &self,
        painting: &Painting,
        names_of_piece: &BTreeMap<usize, Vec<&String>>,
    ) -> Result<Bindings, Error> {
        let mut bindings = Vec::new();
        for &number in &self.handlers {
            let handler = &painting.applied.handlers[number];
            // Of several objects in one cell, only the first gave its label to the tile.
            bindings.push(handler.binding.map_values(&mut |text| {
                let is_target = handler.targets.iter().any(|label| label == text);
                let cell = painting.target_cells.get(text).filter(|_| is_target);
                Ok(cell.map(|cell| painting.target_names[cell].as_str().into()))
            })?);
        }
        for piece in &self.wide_pieces {
            bindings.push(Binding::new("linked").with_param("with", &names_of_piece[piece]));
        }
        if let Some((cell, name)) = &self.link {
            let warp = Binding::new("teleporter").with_param("to", &painting.target_names[cell]);
            // A door or the like keeps its own look.
            bindings.push(match bindings.is_empty() {
                true => warp.with_param("look", BTreeMap::from([("name", name)])),
                false => warp,
            });
        }
        if bindings.is_empty() {
            bindings.push(Binding::new(if self.is_void { "wall" } else { "empty" }));
        }
        Ok(Bindings::from_iter(bindings))
    }

    /// Whether a handler that is taken would take along one that still matters afterwards.
    fn loses_a_handler(&self, painting: &Painting) -> bool {
        let has = |number: usize, properties| painting.applied.has(number, properties);
        let is_taken = |&number: &usize| !has(number, Properties::STAYS);
        let matters =
            |&number: &usize| has(number, Properties::STAYS) && !has(number, Properties::SIMPLE);
        self.handlers.iter().any(is_taken)
            && (self.link.is_some() || self.handlers.iter().any(matters))
    }

    /// "red key + exit".
    fn words(&self, painting: &Painting) -> String {
        let handlers = self.handlers.iter().map(|&number| &*painting.applied.handlers[number].name);
        let link = self.link.iter().map(|(_, name)| &**name);
        handlers.chain(link).collect::<Vec<_>>().join(" + ")
    }

    /// A name that no earlier tile has. `uses` counts the tiles that have each so far.
    fn name(&self, painting: &Painting, uses: &mut BTreeMap<String, usize>) -> String {
        let name = match self.target {
            Some(cell) => painting.target_names[&cell].clone(),
            None if self.is_void => "void".into(),
            None => self.words(painting),
        };
        // One character would be a glyph, and `floor` is the rule set's own.
        let first = if name.chars().nth(1).is_none() || name == "floor" { 2 } else { 1 };
        match *uses.entry(name.clone()).and_modify(|count| *count += 1).or_insert(first) {
            1 => name,
            count => format!("{name} #{count}"),
        }
    }
}
