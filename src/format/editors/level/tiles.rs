//! From the stacks of a scene to the tiles of a level.

use std::collections::BTreeMap;

use super::canvas::VOID;
use super::scene::{Laid, Scene};
use crate::error::Error;
use crate::model::Tile;
use crate::rule::Properties;
use crate::ruleset::{Binding, Bindings, LevelBuilder};

/// All that tells one tile from another.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Recipe<'a> {
    is_void: bool,
    handlers: Vec<usize>,
    /// The wide pieces that are used up with it.
    links: Vec<usize>,
    /// The label by which handlers lead to it.
    target: Option<&'a str>,
}

/// Defines the tile of each stack that is in use. Plain floor needs none.
pub(super) fn define(
    scene: &Scene,
    builder: &mut LevelBuilder,
) -> Result<Vec<Option<Tile>>, Error> {
    let mut is_used = vec![false; scene.canvas.stack_count()];
    scene.canvas.cells.iter().for_each(|&stack| is_used[stack as usize] = true);
    let mut stacks = BTreeMap::<Recipe, Vec<usize>>::new();
    for stack in (0..is_used.len()).filter(|&stack| is_used[stack]) {
        stacks.entry(recipe(scene, stack as u32)).or_default().push(stack);
    }
    stacks.remove(&Recipe::default());

    let mut uses = BTreeMap::new();
    let names: Vec<String> = stacks.keys().map(|recipe| name(scene, recipe, &mut uses)).collect();
    let mut linked = BTreeMap::<usize, Vec<&String>>::new();
    for (recipe, name) in stacks.keys().zip(&names) {
        recipe.links.iter().for_each(|&piece| linked.entry(piece).or_default().push(name));
    }
    let mut tiles = vec![None; is_used.len()];
    for ((recipe, stacks), name) in stacks.iter().zip(&names) {
        let mut bindings: Vec<Binding> = recipe
            .handlers
            .iter()
            .map(|&number| scene.handlers.all[number].binding.clone())
            .collect();
        bindings.extend(
            recipe
                .links
                .iter()
                .map(|piece| Binding::new("linked").with_param("with", &linked[piece])),
        );
        if bindings.is_empty() {
            bindings.push(Binding::new(if recipe.is_void { "wall" } else { "empty" }));
        }
        if loses_a_handler(scene, recipe) {
            builder.warn(format!(
                "`{name}` share a cell, which is plain floor once one of them is taken"
            ));
        }
        let tile = builder.define(name, Bindings::from_iter(bindings))?;
        stacks.iter().for_each(|&stack| tiles[stack] = Some(tile));
    }
    Ok(tiles)
}

fn recipe<'a>(scene: &Scene<'a>, stack: u32) -> Recipe<'a> {
    if stack == VOID {
        return Recipe { is_void: true, ..Recipe::default() };
    }
    let (pieces, handlers) = (scene.pieces(stack), scene.handlers);
    let target =
        |number| if let Laid::Target(label) = scene.laid[number] { Some(label) } else { None };
    let mut recipe =
        Recipe { target: scene.canvas.pieces(stack).find_map(target), ..Recipe::default() };
    for &(number, piece) in &pieces {
        recipe.handlers.extend(&piece.handlers);
        recipe.links.extend(matches!(scene.laid[number], Laid::Piece(_, true)).then_some(number));
    }
    if pieces.is_empty() {
        recipe.handlers.clone_from(&handlers.empty);
    }
    if let Some(&wall) =
        recipe.handlers.iter().find(|&&number| handlers.any(&[number], Properties::WALL))
    {
        (recipe.handlers, recipe.links) = (vec![wall], Vec::new());
    }
    recipe.handlers.retain(|&number| !handlers.any(&[number], Properties::FLOOR));
    // An exit or a kept door that is drawn twice is one, but two keys are two.
    recipe.handlers.dedup_by(|a, b| a == b && handlers.any(&[*a], Properties::SIMPLE));
    recipe
}

/// Whether a handler that is taken would take along one that still matters after the first entry.
fn loses_a_handler(scene: &Scene, recipe: &Recipe) -> bool {
    let properties = || recipe.handlers.iter().map(|&number| scene.handlers.all[number].properties);
    properties().any(|taken| !taken.contains(Properties::STAYS))
        && properties()
            .any(|other| other.contains(Properties::STAYS) && !other.contains(Properties::SIMPLE))
}

/// A name that no earlier tile has.
fn name(scene: &Scene, recipe: &Recipe, uses: &mut BTreeMap<String, usize>) -> String {
    let words: Vec<&str> =
        recipe.handlers.iter().map(|&number| &*scene.handlers.all[number].name).collect();
    let name = match recipe.target {
        Some(label) => label.into(),
        None if recipe.is_void => "void".into(),
        None => words.join(" + "),
    };
    // One character would be a glyph, and `floor` is the rule set's own.
    let first = if name.chars().nth(1).is_none() || name == "floor" { 2 } else { 1 };
    match *uses.entry(name.clone()).and_modify(|count| *count += 1).or_insert(first) {
        1 => name,
        count => format!("{name} #{count}"),
    }
}
